"""This module measures the features that show whether an utterance was meant for the game.

A logistic regression weighs them into a probability.
"""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from offline_voice.hearing.recogniser import Hypothesis, Word
from offline_voice.hearing.thresholds import Thresholds
from offline_voice.sound.audio import FRAME_SECONDS, Audio

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")  # training/weighing.py writes this file.
USUAL_SECONDS_PER_LETTER = 0.075
FEWEST_LETTERS = 3  # A shorter word takes about as long to say.
WORD_TAIL_FRAMES = 4  # A word's sound dies away for so long after its end.
MOST_SIGNAL_TO_NOISE = 20  # A clearer voice is no more likely to be a player's.
MOST_TALK_SECONDS = 12  # The weights were fitted on no more than this.


def logistic_regression(features: Sequence[float], weights: Sequence[float]) -> float:
    """Returns the probability whose log odds are the weighted sum of the features."""
    log_odds = np.dot(features, weights)
    return (1 + math.tanh(log_odds / 2)) / 2  # This form of the sigmoid can't overflow.


class Features(NamedTuple):
    """These are the regression's inputs for one meaning. The same record holds their weights."""

    # This is the log of the posterior of all other meanings, in the constrained decoding.
    constrained_rivals: float
    # This is the same in the open-vocabulary decoding.
    open_rivals: float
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
    # The next five are described in `AcousticFeatures`.
    mean_voice_probability: float
    energy_share: float
    log_signal_to_noise: float
    talk: float
    far_talk: float
    bias: float = 1

    @property
    def probability(self) -> float:
        """The probability that somebody said this meaning to the game."""
        return logistic_regression(self, WEIGHTS)


WEIGHTS = Features(**tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))


class AcousticFeatures(NamedTuple):
    """These features come from the sound of some words, whatever the words are."""

    # This is the VAD's output, averaged over the words.
    mean_voice_probability: float
    # This is the share of the utterance's voiced energy that the words account for.
    energy_share: float
    # This compares their level with the noise floor, background speech and residual echo together.
    log_signal_to_noise: float
    # This is the log of 1 plus the seconds of other talk since the last command.
    talk: float
    # This is `talk`, times the log of how much fainter the words are than any player has been.
    far_talk: float


@dataclass(frozen=True)
class Evidence:
    """The evidence is what was measured in an utterance's frames, and in the room around it."""

    # These three arrays have a value for each frame.
    levels: Audio
    residual_echoes: Audio
    voice_probabilities: Audio

    thresholds: Thresholds
    noise_floor: float = 1
    background_level: float = 0  # The utterance stands out from other speech at this level.
    quietest_player_level: float = 0  # It is 0 until a player has given a command.
    talk_seconds: float = 0  # So much talk, about as loud, has come since the last command.
    follows_a_gap: bool = False  # The game wasn't listening just before the first frame.

    @property
    def duration_seconds(self) -> float:
        return len(self.levels) * FRAME_SECONDS

    @property
    def is_amid_much_talk(self) -> bool:
        return self.talk_seconds > self.thresholds.much_talk_seconds

    def spoken_words(self, hypothesis: Hypothesis) -> list[Word]:
        """Returns its words, but none made out of a breath, a clink, a fainter voice or echo."""
        return [word for word in hypothesis.words if self._is_spoken(word)]

    def slowness(self, hypothesis: Hypothesis) -> float:
        """Returns how many times longer the voice sounded than these words usually take."""
        pause_level = self.thresholds.pause_level(self.levels.max(), self.background_level)
        sounding_seconds = np.count_nonzero(self.levels > pause_level) * FRAME_SECONDS
        letters = sum(len(word.text) for word in self.spoken_words(hypothesis))
        usual_seconds = USUAL_SECONDS_PER_LETTER * max(letters, FEWEST_LETTERS)
        return float(sounding_seconds / usual_seconds)

    def peak_level(self, words: list[Word]) -> float:
        """Returns the level of the words' loudest frame, or the noise floor if that is higher."""
        return float(self.levels[_frames_of(words)].max(initial=self.noise_floor))

    def signal_to_echo(self, words: list[Word]) -> float:
        """Returns the words' level as a multiple of the residual echo in the same frames."""
        span = _frames_of(words)
        signal = np.linalg.norm(self.levels[span])
        echo = np.linalg.norm(self.residual_echoes[span])
        return float(signal / (echo + 1e-9))

    def acoustic_features(self, words: list[Word]) -> AcousticFeatures:
        talk = math.log1p(min(self.talk_seconds, MOST_TALK_SECONDS))
        return AcousticFeatures(
            mean_voice_probability=float(self._voice_probabilities_of(words).mean()),
            energy_share=self._energy_share(words),
            log_signal_to_noise=math.log(min(self._signal_to_noise(words), MOST_SIGNAL_TO_NOISE)),
            talk=talk,
            far_talk=talk * math.log(self._faintness(words)),
        )

    def _energy_share(self, words: list[Word]) -> float:
        """Returns the share of the utterance's voiced energy that lies within the words.

        It is low where the recogniser has made a word out of the beginning of a long cry.
        """
        pause_level = self.thresholds.pause_level(self.peak_level(words), self.background_level)
        is_sounding = self.levels > pause_level
        energy = np.where(is_sounding, self.levels**2 * self.voice_probabilities, 0)
        span = _frames_of(words)
        within_the_words = energy[span.start : span.stop + WORD_TAIL_FRAMES].sum()
        return float(within_the_words / (energy.sum() + 1e-20))

    def _signal_to_noise(self, words: list[Word]) -> float:
        """Returns the words' level over the sum of noise floor, background speech and echo."""
        noise_to_signal = (self.noise_floor + self.background_level) / self.peak_level(words)
        echo_to_signal = 1 / self.signal_to_echo(words)
        return 1 / (noise_to_signal + echo_to_signal)

    def _faintness(self, words: list[Word]) -> float:
        """Returns how far the words are below the quietest player, or 1 if not noticeably."""
        player_to_words = self.quietest_player_level / self.peak_level(words)
        return max(player_to_words / self.thresholds.noticeable_ratio, 1)

    def _voice_probabilities_of(self, words: list[Word]) -> Audio:
        """Returns the VAD's output for the words. The VAD is late by one or two frames."""
        span = _frames_of(words)
        padded = np.append(self.voice_probabilities, self.voice_probabilities[-1])
        return padded[span.start + 1 : span.stop + 2]

    def _is_spoken(self, word: Word) -> bool:
        """Whether a word is loud enough, voiced, and well above the game's own sound."""
        thresholds = self.thresholds
        utterance_peak = self.levels.max()
        pause_level = thresholds.pause_level(utterance_peak, self.background_level)
        # Even in a noisy room, the louder half of an utterance is not taken for noise.
        noise_level = min(thresholds.audible_ratio * self.noise_floor, utterance_peak / 2)
        return (
            self.peak_level([word]) > max(pause_level, noise_level)
            and self._voice_probabilities_of([word]).max(initial=0) > thresholds.voiced_probability
            and self.signal_to_echo([word]) > thresholds.signal_to_echo_ratio
        )


def _frames_of(words: list[Word]) -> slice:
    """Returns the frames from the start of the first word to the end of the last."""
    first = int(words[0].start_seconds / FRAME_SECONDS)
    last = int(words[-1].end_seconds / FRAME_SECONDS)
    return slice(first, last + 1)
