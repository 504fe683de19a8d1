"""Learning one word from a child's tries."""

import itertools
import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from offline_voice.hearing.heard import Heard, Why, nothing
from offline_voice.hearing.limits import LIMITS
from offline_voice.hearing.taught import embedder, known
from offline_voice.hearing.taught.known import Known
from offline_voice.home import taught_words
from offline_voice.sound.audio import HEARING_RATE, Audio
from skill import Command, Intent, Outcome, UserError, questions

EXAMPLES, MOST_EXAMPLES, MOST_TRIES = 3, 6, 6
ALIKE = {2: 0.34, 3: 0.42}  # The mean distance in a pair of tries, and in a larger group.
WIDER, SAME_WORD = 0.27, 0.2  # A group's widest pair over its closest; the distance to a word.
SHORTEST = 0.12  # Seconds.
_NO_TRY = (Why.FAINT, Why.UNDER_WAY, Why.TOO_LONG)

log = logging.getLogger(__name__)


class RefusedError(UserError):
    """The word is too like one that means something else."""


def as_a_try(verdict: Heard, sound: Audio, word: str) -> Heard:
    """Any short word is one, unless it is plainly a grown-up's."""
    if (
        verdict.command.figure and not verdict.command.maybe_for_a_child
    ):  # "That's the pig" is a prompt here.
        return replace(verdict, dropped=Why.COACHING)
    request = questions.WORD.takes(verdict.command.intent) or not verdict.command.maybe_for_a_child
    coaching = verdict.dropped is Why.COACHING and " " in verdict.text
    if verdict.dropped in _NO_TRY or coaching or (request and _means_another(verdict, word)):
        return verdict
    found, length = embedder.find_word(sound), len(sound) / HEARING_RATE
    if not found or found.shape[:, -1].sum() * embedder.STEP_SECONDS < SHORTEST:
        return nothing(Why.NO_TRY)
    a_try = replace(verdict, command=Command(Intent.OWN_WORD), dropped=None, shape=found.shape)
    return replace(a_try, began_ago=length - found.start, ended_ago=length - found.end)


def _means_another(heard: Heard, word: str) -> bool:
    """In doubt, a taught word wins over a plain one, which must never be "stop"."""
    sure = heard.chance >= (LIMITS.check if heard.means == "stop" else LIMITS.move)
    return sure and heard.means.removeprefix("figure:") != word


def _shapes(tries: Sequence[Heard]) -> list[embedder.Shape]:
    return [one.shape for one in tries if one.shape is not None]


def agreeing(tries: Sequence[Heard]) -> list[Heard]:
    """The most that are all like one another, and of those the closest."""
    shapes = _shapes(tries)
    apart = np.array([embedder.distances(one, shapes) for one in shapes])
    for count in range(min(len(tries), MOST_EXAMPLES), 1, -1):
        groups = {
            group: sorted(apart[pair] for pair in itertools.combinations(group, 2))
            for group in itertools.combinations(range(len(tries)), count)
        }
        alike = ALIKE[min(count, EXAMPLES)]
        fitting = [one for one, d in groups.items() if np.mean(d) < alike and d[-1] < d[0] + WIDER]
        if fitting:
            return [tries[place] for place in min(fitting, key=lambda one: groups[one][-1])]
    return [*tries[:1]]


def learn(word: str, child: str, tries: Sequence[Heard]) -> Known:
    """Keeps it, or raises `UserError`."""
    plain = [f'"{one.text}"' for one in tries if _means_another(one, word)]
    if 2 * len(plain) > len(tries):
        raise RefusedError(f"That sounds too like {plain[0]}. Teach a different word.")
    alike = {
        path: other
        for path, other in known.by_file().items()
        if np.mean([known.distances(shape, [other]) for shape in _shapes(tries)]) < SAME_WORD
    }
    if rival := next((other for other in alike.values() if other.means != word), None):
        raise RefusedError(f"That sounds too like {rival.stored}. Teach a different word.")
    learnt = Known(word, child, _shapes(tries))
    taught_words.add(learnt.stored)
    for path, other in alike.items():
        if child and other.child == child:  # It has been taught again.
            taught_words.drop(path)
    return learnt


class WordLearner:
    def __init__(self, word: str, child: str) -> None:
        self._subject = word, child
        self._tries: list[Heard] = []
        self._count = 0
        self._learnt: Known | None = None

    def take(self, a_try: Heard) -> Outcome:
        if self._learnt:
            [distance] = known.distances(_shapes([a_try])[0], [self._learnt])
            return Outcome.WORKS if distance < SAME_WORD else Outcome.MISSED
        before, self._count = len(agreeing(self._tries)), self._count + 1
        self._tries.append(a_try)
        alike = agreeing(self._tries)
        outcome = Outcome.GOOD if len(alike) > before else Outcome.UNLIKE
        try:
            if len(alike) == EXAMPLES:
                self._learnt = learn(*self._subject, alike)
                return Outcome.LEARNT
        except RefusedError:
            self._tries, outcome = [], Outcome.REFUSED
        except UserError as error:
            log.warning("%s", error)
            return Outcome.UNSAVED
        return outcome if self._count < MOST_TRIES else Outcome.GIVEN_UP
