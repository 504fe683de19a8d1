"""This module measures the features that show whether a meaning was meant for the game.

A logistic regression weighs them into a probability.
"""

import math
import tomllib
from collections.abc import Sequence
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

import numpy as np

from offline_voice.hearing.evidence import Evidence
from offline_voice.hearing.grammar import UNKNOWN, USUAL_WORDINGS
from offline_voice.hearing.interpreter import Decodings, Interpreter, posterior
from offline_voice.hearing.moonshine.second_opinion import SecondOpinion
from offline_voice.hearing.recogniser import LATTICE_BEAM, Word, text_of
from skill import Chance, Command, Question

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")  # training/weighing.py writes this file.

# These bounds keep any one feature from outweighing all the others.
WIDEST_SCORE_MARGIN = 10
POSTERIOR_FLOOR = 0.005  # It is added to a posterior before the log is taken.
MOST_LETTERS = 20
MOST_DISAGREEMENT = 16
LEAST_LOG_LIKELIHOOD = -12


class Basis(StrEnum):
    """A meaning rests on one recogniser or on both. Each basis has weights of its own."""

    VOSK_ALONE = auto()  # Moonshine is missing, or has no say in this answer.
    DISPUTED = auto()  # Vosk heard this meaning, and Moonshine didn't.
    TRANSCRIBED = auto()  # Moonshine heard this meaning, whether or not Vosk did.


class Features(NamedTuple):
    """These are the regression's inputs for one meaning. The same record holds their weights."""

    # This is the log of the posterior of all other meanings, in the constrained decoding.
    constrained_rivals: float
    # This is the log of its own open-vocabulary posterior, times `log_letters`. That decoding
    # should find a long phrase, so it counts for more if it doesn't.
    open_posterior: float
    # This is its best score, less that of its best rival in the open-vocabulary decoding.
    score_margin: float
    # This is the log of its weight at this question, relative to that of an expected answer.
    log_prior: float
    # This is 1 for one of the usual wordings of matching.toml, and otherwise 0.
    is_usual_wording: float
    # This is 1 if the words match no listed phrase, or match one only loosely, and otherwise 0.
    is_loose_match: float
    # This grows with the words that the phrase leaves over.
    log_match_cost: float
    # This is the log of the number of characters in its words.
    log_letters: float
    # This is the log of the number of words.
    log_words: float
    # The next four are described in `AcousticFeatures`.
    mean_voice_probability: float
    energy_share: float
    talk: float
    far_talk: float

    # The rest are 0 unless Moonshine was asked.
    # This is the log likelihood of Moonshine's transcript.
    transcript_confidence: float = 0
    # This is how much likelier Moonshine finds its transcript than these words, as a log.
    disagreement: float = 0
    # This rises with the pitch, from 0 for a grown-up to 1 for a toddler.
    high_voice: float = 0
    # This is those two multiplied, since Moonshine often disagrees with a toddler who is right.
    high_voice_disagreement: float = 0
    bias: float = 1


class Guess(NamedTuple):
    """A guess is one meaning that an utterance may have, with all that speaks for and against."""

    meaning: str
    command: Command
    text: str
    words: list[Word]  # These are always Vosk's, since Moonshine gives no times.
    basis: Basis
    features: Features

    @property
    def probability(self) -> float:
        """The probability that somebody said this meaning to the game."""
        return logistic_regression(self.features, WEIGHTS[self.basis])


WEIGHTS = {
    Basis(basis): Features(**weights)
    for basis, weights in tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8")).items()
}


def logistic_regression(features: Sequence[float], weights: Sequence[float]) -> float:
    """Returns the probability whose log odds are the weighted sum of the features."""
    log_odds = np.dot(features, weights)
    return (1 + math.tanh(log_odds / 2)) / 2  # This form of the sigmoid can't overflow.


class Guesser:
    """A guesser makes the guesses for one utterance, and measures their features."""

    def __init__(
        self, question: Question, interpreter: Interpreter, decodings: Decodings, evidence: Evidence
    ) -> None:
        self._question = question
        self._interpreter = interpreter
        self._decodings = decodings
        self._evidence = evidence

    def by_vosk(self) -> Guess | None:
        """Returns Vosk's likeliest meaning, or None if it found none that is for the game."""
        meaning = self._decodings.likeliest_meaning()
        if meaning is None:
            return None
        candidates = self._decodings.candidates_for(meaning)
        best = max(candidates, key=lambda candidate: candidate.posterior)
        text = text_of(best.words)
        features = self._features(meaning, best.command, text, best.words)
        return Guess(meaning, best.command, text, best.words, Basis.VOSK_ALONE, features)

    def with_moonshine(self, by_vosk: Guess | None, opinion: SecondOpinion) -> list[Guess]:
        """Returns a guess from each recogniser, or only one if they agree."""
        transcribed = self._from_the_transcript(opinion)
        if by_vosk is None:
            return [transcribed] if transcribed else []
        if transcribed is None:
            return [_disputed(by_vosk, opinion)]
        if transcribed.meaning != by_vosk.meaning:
            return [_disputed(by_vosk, opinion), transcribed]
        if by_vosk.features.is_loose_match:
            return [transcribed]
        # Vosk spells a phrase as it is listed, where Moonshine may write "2" or "Um, the pig".
        return [_with_the_opinion(by_vosk, opinion, Basis.TRANSCRIBED)]

    def _from_the_transcript(self, opinion: SecondOpinion) -> Guess | None:
        if not self._interpreter.is_for_the_game(opinion.text):
            return None
        command, meaning = self._interpreter.interpret(opinion.text)
        features = self._features(meaning, command, opinion.text, opinion.words)
        guess = Guess(meaning, command, opinion.text, opinion.words, Basis.TRANSCRIBED, features)
        return _with_the_opinion(guess, opinion, Basis.TRANSCRIBED)

    def _features(self, meaning: str, command: Command, text: str, words: list[Word]) -> Features:
        """Measures the features that need no Moonshine."""
        matches = self._interpreter.matches(text)
        constrained_posterior = posterior(self._decodings.constrained, meaning)
        open_posterior = posterior(self._decodings.open_vocabulary, meaning)
        log_letters = math.log(min(len(text.replace(UNKNOWN, "")), MOST_LETTERS))
        prior = self._question[command.intent].chance / Chance.EXPECTED
        return Features(
            constrained_rivals=math.log(POSTERIOR_FLOOR + 1 - constrained_posterior),
            open_posterior=math.log(POSTERIOR_FLOOR + open_posterior) * log_letters,
            score_margin=_score_margin(meaning, self._decodings),
            log_prior=math.log(prior),
            is_usual_wording=float(text in USUAL_WORDINGS),
            is_loose_match=float(not matches or matches[0].is_loose),
            log_match_cost=math.log1p(matches[0].cost) if matches else 0,
            log_letters=log_letters,
            log_words=math.log(len(text.split())),
            **self._evidence.acoustic_features(words)._asdict(),
        )


def _disputed(guess: Guess, opinion: SecondOpinion) -> Guess:
    """Returns Vosk's guess, with how strongly Moonshine prefers its own, different words."""
    known_words = [word for word in guess.words if word.text != UNKNOWN]
    log_likelihood = opinion.log_likelihood_of(text_of(known_words))
    preference = opinion.transcript.log_likelihood - log_likelihood
    disagreement = _bounded(preference, 0, MOST_DISAGREEMENT)
    features = guess.features._replace(
        disagreement=disagreement, high_voice_disagreement=opinion.high_voice * disagreement
    )
    return _with_the_opinion(guess._replace(features=features), opinion, Basis.DISPUTED)


def _with_the_opinion(guess: Guess, opinion: SecondOpinion, basis: Basis) -> Guess:
    features = guess.features._replace(
        transcript_confidence=max(opinion.transcript.log_likelihood, LEAST_LOG_LIKELIHOOD),
        high_voice=opinion.high_voice,
    )
    return guess._replace(basis=basis, features=features)


def _score_margin(meaning: str, decodings: Decodings) -> float:
    """Returns a meaning's best score, less its best open-vocabulary rival's, within bounds."""
    own_scores = [candidate.score for candidate in decodings.candidates_for(meaning)]
    if not own_scores:
        return -LATTICE_BEAM
    rival_score = max(
        rival.score
        for rival_meaning, rival in decodings.open_vocabulary.items()
        if rival_meaning != meaning
    )
    return _bounded(max(own_scores) - rival_score, -WIDEST_SCORE_MARGIN, WIDEST_SCORE_MARGIN)


def _bounded(value: float, lowest: float, highest: float) -> float:
    return max(lowest, min(value, highest))
