"""This module learns one word from a child's tries at it, by comparing their embeddings.

Distances are by dynamic time warping, from 0 for the same sound to about 1.
"""

import itertools
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from offline_voice.hearing.heard import DropReason, Heard, nothing_heard
from offline_voice.hearing.taught import embedder, word_templates
from offline_voice.hearing.taught.word_templates import WordTemplate
from offline_voice.hearing.thresholds import THRESHOLDS
from offline_voice.home import taught_words
from offline_voice.sound.audio import HEARING_RATE, Audio
from skill import Command, Intent, Outcome, Pupil, UserError, questions

EXAMPLES = 3  # A lesson learns a word from this many tries that are alike.
MOST_EXAMPLES = 6  # Recordings may give more.
MOST_TRIES = 6  # After this many, a lesson gives up on the word.
SHORTEST_WORD_SECONDS = 0.12

# Tries are alike if their mean distance is below these.
MOST_DISTANCE_IN_A_PAIR = 0.34
MOST_DISTANCE_IN_A_GROUP = 0.42
MOST_DISTANCE_RANGE = 0.27  # A group's furthest pair may be this much further than its closest.
SAME_WORD_DISTANCE = 0.2  # Anything closer than this to a taught word is that word.

_NEVER_A_TRY = (DropReason.FAINT, DropReason.UNDER_WAY, DropReason.TOO_LONG)

log = logging.getLogger(__name__)


class RefusedError(UserError):
    """The word is too like one that means something else."""


def as_a_try(heard: Heard, sound: Audio, word: str) -> Heard:
    """Turns an utterance in a lesson into a try, unless it is a grown-up's or no short word."""
    command = heard.command
    if command.figure and not command.maybe_for_a_child:  # "That's the pig" prompts the child.
        return replace(heard, dropped=DropReason.COACHING)
    if heard.dropped in _NEVER_A_TRY or _is_a_grown_ups(heard, word):
        return heard
    found = embedder.find_word(sound)
    if found is None or _spoken_seconds(found.embedding) < SHORTEST_WORD_SECONDS:
        return nothing_heard(DropReason.NO_TRY)
    sound_seconds = len(sound) / HEARING_RATE
    return replace(
        heard,
        command=Command(Intent.OWN_WORD),
        dropped=None,
        embedding=found.embedding,
        began_seconds_ago=sound_seconds - found.start_seconds,
        ended_seconds_ago=sound_seconds - found.end_seconds,
    )


def _is_a_grown_ups(heard: Heard, word: str) -> bool:
    """Whether it is a sentence of coaching, or a request such as "skip this one"."""
    if heard.dropped is DropReason.COACHING and " " in heard.text:
        return True
    command = heard.command
    could_be_a_request = questions.WORD.takes(command.intent) or not command.maybe_for_a_child
    return could_be_a_request and _means_something_else(heard, word)


def _spoken_seconds(embedding: embedder.Embedding) -> float:
    """How long the word itself lasts. The last column says how surely each step is part of it."""
    return float(embedding[:, -1].sum() * embedder.STEP_SECONDS)


def _means_something_else(heard: Heard, word: str) -> bool:
    """Whether the game is sure that it heard one of its usual words, other than that one.

    It needs to be less sure of "stop", since a taught word must never hide that.
    """
    threshold = (
        THRESHOLDS.check_probability if heard.means == "stop" else THRESHOLDS.move_probability
    )
    return heard.probability >= threshold and heard.means.removeprefix("figure:") != word


def _embeddings(tries: Sequence[Heard]) -> list[embedder.Embedding]:
    return [a_try.embedding for a_try in tries if a_try.embedding is not None]


def agreeing(tries: Sequence[Heard]) -> list[Heard]:
    """The largest group of tries that are all alike, and of those the closest, or one try."""
    embeddings = _embeddings(tries)
    distance = np.array([embedder.distances(embedding, embeddings) for embedding in embeddings])

    def pair_distances(group: tuple[int, ...]) -> list[float]:
        return sorted(distance[pair] for pair in itertools.combinations(group, 2))

    for size in range(min(len(tries), MOST_EXAMPLES), 1, -1):
        groups = itertools.combinations(range(len(tries)), size)
        alike = [group for group in groups if _are_alike(pair_distances(group))]
        if alike:
            closest = min(alike, key=lambda group: max(pair_distances(group)))
            return [tries[index] for index in closest]
    return list(tries[:1])


def _are_alike(pair_distances: list[float]) -> bool:
    """Whether tries with these distances between them are one word, with no odd one out."""
    is_a_pair = len(pair_distances) == 1
    most_distance = MOST_DISTANCE_IN_A_PAIR if is_a_pair else MOST_DISTANCE_IN_A_GROUP
    has_no_outlier = max(pair_distances) < min(pair_distances) + MOST_DISTANCE_RANGE
    return bool(np.mean(pair_distances) < most_distance and has_no_outlier)


def learn(word: str, child: str, tries: Sequence[Heard]) -> WordTemplate:
    """Stores the tries as the child's own way of saying `word`, or raises `UserError`.

    It replaces any taught word of that child's that sounds the same. A word that is taught from
    recordings has no child, and replaces nothing.
    """
    _refuse_a_usual_word(word, tries)
    embeddings = _embeddings(tries)
    similar = _taught_words_like(embeddings)
    for other in similar.values():
        if other.means != word:
            raise RefusedError(f"That sounds too like {other.stored}. Teach a different word.")
    learnt = WordTemplate(word, child, embeddings)
    taught_words.add(learnt.stored)
    for path, other in similar.items():
        if child and other.child == child:
            taught_words.drop(path)
    return learnt


def _refuse_a_usual_word(word: str, tries: Sequence[Heard]) -> None:
    """Raises `RefusedError` if most of the tries sound like another word that the game needs."""
    mistaken = [a_try for a_try in tries if _means_something_else(a_try, word)]
    if len(mistaken) > len(tries) / 2:
        raise RefusedError(f'That sounds too like "{mistaken[0].text}". Teach a different word.')


def _taught_words_like(embeddings: Sequence[embedder.Embedding]) -> dict[Path, WordTemplate]:
    """The words already taught that those embeddings would be taken for, by their files."""
    similar = {}
    for path, other in word_templates.by_file().items():
        distances = [word_templates.distances(embedding, [other]) for embedding in embeddings]
        if np.mean(distances) < SAME_WORD_DISTANCE:
            similar[path] = other
    return similar


class WordLearner:
    """The learner collects the sound of one child's tries at one word, in a lesson.

    That is too personal for the saved game, so it is kept here. All else about the lesson belongs
    to the dialogue, which says with each try whose it is and which word it is for.
    """

    def __init__(self) -> None:
        self._tries: list[Heard] = []
        self._try_count = 0  # This also counts the tries of a word that was refused.
        self._learnt: WordTemplate | None = None

    def take(self, a_try: Heard, pupil: Pupil) -> Outcome:
        """Judges one more try. Once enough are alike it stores the word, and the next tests it."""
        if self._learnt:
            return _try_out(a_try, self._learnt)
        alike_before = agreeing(self._tries)
        self._tries.append(a_try)
        self._try_count += 1
        alike = agreeing(self._tries)
        if len(alike) == EXAMPLES:
            outcome = self._store(alike, pupil)
        else:
            outcome = Outcome.GOOD if len(alike) > len(alike_before) else Outcome.UNLIKE
        needs_another_try = outcome not in (Outcome.LEARNT, Outcome.UNSAVED)
        if needs_another_try and self._try_count >= MOST_TRIES:
            return Outcome.GIVEN_UP
        return outcome

    def _store(self, tries: Sequence[Heard], pupil: Pupil) -> Outcome:
        """Learns the word from those tries. If it is refused, the child starts with another."""
        try:
            self._learnt = learn(pupil.word, pupil.name, tries)
        except RefusedError:
            self._tries = []
            return Outcome.REFUSED
        except UserError as error:
            log.warning("%s", error)
            return Outcome.UNSAVED
        return Outcome.LEARNT


def _try_out(a_try: Heard, learnt: WordTemplate) -> Outcome:
    """Whether the word that has just been learnt is recognised in one more try."""
    [embedding] = _embeddings([a_try])
    [distance] = word_templates.distances(embedding, [learnt])
    return Outcome.WORKS if distance < SAME_WORD_DISTANCE else Outcome.MISSED
