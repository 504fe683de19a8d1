"""`python -m training.own_words DATA` fits the weights by which a taught word is recognised.

It teaches a few of a speaker's words, and matches later takes, other words and noises against them.
Then it fits a logistic regression to the features of those matches.
"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.optimize
import scipy.special
from numpy.random import Generator

from offline_voice.hearing import models
from offline_voice.hearing.evidence import WEIGHTS, Evidence
from offline_voice.hearing.heard import DropReason, Heard, nothing_heard
from offline_voice.hearing.listener import Listener
from offline_voice.hearing.taught import embedder
from offline_voice.hearing.taught.lesson import EXAMPLES
from offline_voice.hearing.taught.word_templates import (
    WEIGHTS_FILE,
    TaughtFeatures,
    WordTemplate,
    nearest,
)
from offline_voice.hearing.thresholds import THRESHOLDS
from offline_voice.sound.audio import Audio
from skill import questions
from training.corpus import TakesByWord
from training.regression import Floats, logistic_regression, write_weights
from training.repeats import SimulatedHome, Trial, WordTake, speakers
from training.speech_sets import KITCHEN_FILE, ROOMS_FOLDER, WILD_SET, read_set

ROUNDS_PER_TRIAL = 12
WORDS_TAUGHT_PER_ROUND = 3
DISTRACTORS_PER_ROUND = 12
FALSE_ACCEPT_RATE = 0.03  # This share of a speaker's other words passes the threshold for a move.
UNCERTAINTY_WEIGHT_RANGE = (0, 100)
# Scaling makes the L2 penalty bear on all features alike. A scale of 0 leaves a feature out.
FEATURE_SCALES = np.array(
    TaughtFeatures(
        distance=10,
        distance_margin=10,
        boundary_uncertainty=10,
        log_word_steps=1,
        mean_voice_probability=1,
        talk=0,
        far_talk=0,
        bias=1,
    )
)

_speech_model = cache(models.load)  # Each process loads it once.


class EmbeddedUtterance(NamedTuple):
    """This record holds what the game knows of an utterance when it looks for a taught word."""

    word: embedder.EmbeddedWord
    evidence: Evidence


class EmbeddedTake(NamedTuple):
    """This record is a `Take` after the listener and the word embedder have processed it."""

    in_a_lesson: EmbeddedUtterance
    in_play: EmbeddedUtterance


class JudgedMatch(NamedTuple):
    """A judged match, of an utterance to its nearest taught word, is one row of the regression."""

    features: TaughtFeatures
    was_meant: bool  # The utterance really was that word.
    trial: Trial | None  # It is None for a distractor.


class _UtteranceCatcher(Listener):
    """This listener finds utterances as the game does, and keeps the loudest without decoding."""

    loudest: tuple[Audio, Evidence] | None = None

    def _verdict(self, utterance: Any, *, early: bool = False) -> Heard:
        audio, evidence = self._evidence(utterance)
        if self._is_loudest_so_far(evidence):
            self.loudest = (audio, evidence)
        return nothing_heard(DropReason.TABLE_TALK)

    def _is_loudest_so_far(self, evidence: Evidence) -> bool:
        if self.loudest is None:
            return True
        _, loudest_evidence = self.loudest
        return bool(evidence.levels.max() >= loudest_evidence.levels.max())


def _embed(audio: Audio) -> EmbeddedUtterance | None:
    """Embeds the loudest utterance in the audio. It returns None if that holds no word."""
    catcher = _UtteranceCatcher(_speech_model(models.BUILT_IN))
    catcher.expect(questions.FACE)
    list(catcher.hear_all([audio]))  # It only listens as its results are drawn.
    if catcher.loudest is None:
        return None
    utterance, evidence = catcher.loudest
    word = embedder.find_word(utterance)
    return EmbeddedUtterance(word, evidence) if word else None


def _embed_takes(takes: list[WordTake], trial: Trial) -> list[EmbeddedTake]:
    """Embeds the takes, and leaves out those in which no word is found."""
    embedded = []
    for take in takes:
        in_a_lesson = _embed(take.in_a_lesson)
        # Only a toddler's trial sounds different in play.
        in_play = _embed(take.in_play) if trial.toddler else in_a_lesson
        if in_a_lesson and in_play:
            embedded.append(EmbeddedTake(in_a_lesson, in_play))
    return embedded


def embed_distractors(home: SimulatedHome, work: Path) -> list[EmbeddedUtterance]:
    """Embeds other people's lone words and household sounds, half of them across the table."""
    rng = np.random.default_rng(0)
    distractors = []
    for clip in read_set(work / WILD_SET):
        if clip.group in ("word", "sound"):
            place = home.across_the_table if rng.random() < 0.5 else home.close_by
            utterance = _embed(place(clip.audio, rng))
            if utterance:
                distractors.append(utterance)
    return distractors


def judge_speaker(
    said: TakesByWord, home: SimulatedHome, distractors: list[EmbeddedUtterance]
) -> list[JudgedMatch]:
    """Runs every round of every trial with one speaker's words."""
    matches: list[JudgedMatch] = []
    for trial, takes_by_word in home.trials(said):
        words = [_embed_takes(takes, trial) for takes in takes_by_word.values()]
        rng = np.random.default_rng(len(words))
        for _ in range(ROUNDS_PER_TRIAL):
            matches += _judge_round(trial, _shuffled(words, rng), distractors, rng)
    return matches


def _shuffled(words: list[list[EmbeddedTake]], rng: Generator) -> list[list[EmbeddedTake]]:
    """Shuffles each word's takes, and then the words."""
    shuffled = [[takes[index] for index in rng.permutation(len(takes))] for takes in words]
    rng.shuffle(shuffled)
    return shuffled


def _judge_round(
    trial: Trial,
    words: list[list[EmbeddedTake]],
    distractors: list[EmbeddedUtterance],
    rng: Generator,
) -> Iterator[JudgedMatch]:
    """Teaches the first few words from their first takes, and matches the rest against them.

    The rest are those words' later takes, one take of each other word, and some distractors.
    A word's index serves as its meaning.
    """
    teachable = [index for index, takes in enumerate(words) if len(takes) > EXAMPLES]
    taught = teachable[:WORDS_TAUGHT_PER_ROUND]
    known = []
    for index in taught:
        embeddings = [take.in_a_lesson.word.embedding for take in words[index][:EXAMPLES]]
        known.append(WordTemplate(str(index), "", embeddings))

    for index, takes in enumerate(words):
        to_match = takes[EXAMPLES:] if index in taught else takes[:1]
        for take in to_match:
            match = nearest(take.in_play.word, known, take.in_play.evidence)
            was_meant = match.word.text == str(index)
            yield JudgedMatch(match.features, was_meant, trial)

    for chosen in rng.integers(len(distractors), size=DISTRACTORS_PER_ROUND):
        distractor = distractors[chosen]
        match = nearest(distractor.word, known, distractor.evidence)
        yield JudgedMatch(match.features, was_meant=False, trial=None)


def fit_weights(matches: list[JudgedMatch]) -> TaughtFeatures:
    """Returns a weight for each feature, by logistic regression and then calibration."""
    features = np.array([match.features for match in matches])
    was_meant = np.array([match.was_meant for match in matches])
    scaled_weights = logistic_regression(features * FEATURE_SCALES, was_meant)
    weights = _calibrated(TaughtFeatures(*scaled_weights * FEATURE_SCALES), matches)
    # No match here has talk before it, so talk weighs as it does against a plain word.
    return weights._replace(talk=WEIGHTS.talk, far_talk=WEIGHTS.far_talk)


def _calibrated(weights: TaughtFeatures, matches: list[JudgedMatch]) -> TaughtFeatures:
    """Sets two weights so that `FALSE_ACCEPT_RATE` holds both in quiet and across the table.

    Brent's method finds the weight for the boundary's uncertainty at which both places need the
    same threshold. The bias then moves that threshold to the game's own.
    """
    in_quiet = _wrong_matches(matches, toddler=False)
    across_the_table = _wrong_matches(matches, toddler=True)

    def needed_log_odds(wrong_matches: Floats, weight: float) -> float:
        log_odds = wrong_matches @ np.array(weights._replace(boundary_uncertainty=weight))
        return float(np.quantile(log_odds, 1 - FALSE_ACCEPT_RATE))

    def difference(weight: float) -> float:
        return needed_log_odds(in_quiet, weight) - needed_log_odds(across_the_table, weight)

    weight = scipy.optimize.brentq(difference, *UNCERTAINTY_WEIGHT_RANGE)
    bias = (
        weights.bias
        + scipy.special.logit(THRESHOLDS.move_probability)
        - needed_log_odds(in_quiet, weight)
    )
    return weights._replace(boundary_uncertainty=weight, bias=bias)


def _wrong_matches(matches: list[JudgedMatch], *, toddler: bool) -> Floats:
    """Returns the features of a speaker's own words that were matched to another of their words."""
    in_those_trials = [match for match in matches if match.trial and match.trial.toddler == toddler]
    return np.array([match.features for match in in_those_trials if not match.was_meant])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `python -m corpora` builds")
    parser.add_argument("--work", type=Path, default="build/training", help="has the held-out sets")
    options = parser.parse_args()
    home = SimulatedHome.load(options.work / KITCHEN_FILE, options.work / ROOMS_FOLDER)
    judge = partial(judge_speaker, home=home, distractors=embed_distractors(home, options.work))
    with ProcessPoolExecutor() as workers:
        by_speaker = workers.map(judge, speakers(options.data, held_out=False))
    weights = fit_weights([match for matches in by_speaker for match in matches])
    write_weights(weights._asdict(), WEIGHTS_FILE, written_by="training/own_words.py")


if __name__ == "__main__":
    main()
