"""python -m training.own_words SHARED: fits the weights by which a taught word is recognised."""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.optimize
import scipy.special

from offline_voice.hearing import evidence, models
from offline_voice.hearing.heard import Heard, Why, nothing
from offline_voice.hearing.limits import LIMITS
from offline_voice.hearing.listener import Listener
from offline_voice.hearing.taught import embedder
from offline_voice.hearing.taught.known import WEIGHTS_FILE, Known, TaughtFeatures, nearest
from offline_voice.hearing.taught.lesson import EXAMPLES
from skill import questions
from training import weighing
from training.corpus import Audio, Recording
from training.heldout import read_set
from training.repeats import Home, Trial, speakers

ROUNDS, TAUGHT, STRANGERS = 12, 3, 12  # For each speaker and trial.
OTHER_WORDS_TAKEN = 0.03  # At the limit for a move.
SCALES = np.array([10, 10, 10, 1, 1, 0, 0, 1])  # So that all are shrunk alike.
_model = cache(models.load)

Utterance = tuple[embedder.Found, evidence.Evidence]


class Case(NamedTuple):
    features: TaughtFeatures
    was_meant: bool
    trial: Trial | None  # None for a stranger.


class _Overhearing(Listener):
    """It finds the utterances as the game does, and spares itself the recogniser."""

    last: tuple[Audio, evidence.Evidence] | None = None

    def _verdict(self, utterance: Any, *, early: bool = False) -> Heard:
        heard = self._evidence(utterance)
        if not self.last or heard[1].levels.max() >= self.last[1].levels.max():
            self.last = heard
        return nothing(Why.TABLE_TALK)


def _utterance(audio: Audio) -> Utterance | None:
    listener = _Overhearing(_model(models.BUILT_IN))
    listener.expect(questions.FACE)
    list(listener.hear_all([audio]))
    found = listener.last and embedder.find_word(listener.last[0])
    return (found, listener.last[1]) if found and listener.last else None


def _strangers(home: Home, work: Path) -> list[Utterance]:
    rng = np.random.default_rng(0)
    clips = [clip for clip in read_set(work / "heldout-wild") if clip.group in ("word", "sound")]
    heard = (_utterance(home.hears(c.audio, rng, across=rng.random() < 0.5)) for c in clips)
    return [*filter(None, heard)]


def _rounds(
    trial: Trial, said: list[list[tuple[Utterance, Utterance]]], strangers: list[Utterance]
) -> Iterator[Case]:
    """Each time a few of the words are taught, and the rest are other words."""
    rng = np.random.default_rng(len(said))
    for _ in range(ROUNDS):
        words = [[takes[n] for n in rng.permutation(len(takes))] for takes in said]
        rng.shuffle(words)
        taught = [takes for takes in words if len(takes) > EXAMPLES][:TAUGHT]
        known = [
            Known(str(number), "", [lesson[0].shape for lesson, _ in takes[:EXAMPLES]])
            for number, takes in enumerate(taught)
        ]
        for takes in words:
            means = next((str(n) for n, one in enumerate(taught) if one is takes), None)
            for _, (found, around) in takes[EXAMPLES:] if means else takes[:1]:
                own = nearest(found, known, around)
                yield Case(own.features, own.word.text == means, trial)
        for found, around in (strangers[n] for n in rng.integers(len(strangers), size=STRANGERS)):
            yield Case(nearest(found, known, around).features, False, None)


def cases(said: dict[str, list[Recording]], home: Home, strangers: list[Utterance]) -> list[Case]:
    found = []
    for trial, words in home.trials(said):
        heard = [[] for _ in words]
        for takes, kept in zip(words.values(), heard, strict=True):
            for take in takes:
                lesson = _utterance(take.in_a_lesson)
                play = _utterance(take.in_play) if trial.toddler else lesson
                kept += [(lesson, play)] * bool(lesson and play)
        found += _rounds(trial, heard, strangers)
    return found


def fit(found: list[Case]) -> TaughtFeatures:
    """A regression, in which blur and bias are then set so that as few other words are taken across
    the table as in quiet. No case has talk before it, so that weighs as against a plain word."""
    features, meant = (
        np.array([case.features for case in found]),
        np.array([c.was_meant for c in found]),
    )
    fitted = TaughtFeatures(*weighing.regression(features * SCALES, meant) * SCALES)
    rooms = [[c.trial and c.trial.toddler == one for c in found] for one in (False, True)]
    others = [features[np.array(room, bool) & ~meant] for room in rooms]

    def limits(blur: float) -> list[float]:
        weights = fitted._replace(blur=blur)
        return [np.quantile(some @ weights, 1 - OTHER_WORDS_TAKEN) for some in others]

    blur = scipy.optimize.brentq(lambda blur: np.subtract(*limits(blur)), 0, 100)
    bias = fitted.bias + scipy.special.logit(LIMITS.move) - limits(blur)[0]
    plain = evidence.WEIGHTS
    return fitted._replace(blur=blur, bias=bias, talk=plain.talk, far_talk=plain.far_talk)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds speech/train")
    parser.add_argument("--work", type=Path, default="build/training", help="has the held-out sets")
    options = parser.parse_args()
    home = Home.load(options.work / "heldout/kitchen.flac", options.work / "heldout-wild/rooms")
    of_one = partial(cases, home=home, strangers=_strangers(home, options.work))
    with ProcessPoolExecutor() as pool:
        each = pool.map(of_one, speakers(options.shared, held_out=False))
    weighing.write(fit([case for some in each for case in some]), WEIGHTS_FILE, __spec__.name)


if __name__ == "__main__":
    main()
