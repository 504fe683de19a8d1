"""This module simulates a child's own words, from words that one person said several times.

The weights for taught words are fitted on these, and a benchmark measures them on other speakers.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.signal import fftconvolve

from offline_voice.sound.audio import Audio
from training import manners
from training.corpus import TakesByWord, real_speech, repeated_words
from training.draws import looped_excerpt, pick
from training.rooms import at_a_distance
from training.signals import RATE, at_unit_active_level, at_unit_level, gain_from_db, read

# These are signal-to-noise ratios.
CLOSE_BY_SNR_DB = 35
ACROSS_THE_TABLE_SNR_DB = 20
MICROPHONE_LEVEL = 0.03
PADDING_SAMPLES = RATE // 2
MOST_TAKES = 5


class Trial(NamedTuple):
    """A trial is one condition under which words are taught and then said again."""

    toddler: bool  # The voice is a toddler's, and in play it comes across a noisy table.
    backwards: bool  # The words are reversed, which stands in for words that a child makes up.

    def __str__(self) -> str:
        words = "made-up words" if self.backwards else "real words"
        return f"{words}, toddler" if self.toddler else words


TRIALS = [Trial(toddler, backwards) for toddler in (False, True) for backwards in (False, True)]


class WordTake(NamedTuple):
    """A take is one saying of a word, as the microphone would get it at two different times."""

    in_a_lesson: Audio
    in_play: Audio


@dataclass(frozen=True)
class SimulatedHome:
    """A home is the kitchen noise and the rooms in which the words are said."""

    kitchen: Audio  # It is at unit level.
    rooms: list[Audio]  # These are room impulse responses.

    @classmethod
    def load(cls, kitchen: Path, rooms: Path) -> "SimulatedHome":
        """Reads a file of noise, and a folder of impulse responses."""
        responses = [read(path) for path in sorted(rooms.glob("*.flac"))]
        return cls(at_unit_level(read(kitchen)), responses)

    def close_by(self, speech: Audio, rng: Generator) -> Audio:
        """Returns speech without reverberation, in a quiet kitchen."""
        return self._with_kitchen(speech, CLOSE_BY_SNR_DB, rng)

    def across_the_table(self, speech: Audio, rng: Generator) -> Audio:
        """Returns speech in a noisy kitchen, with reverberation as strong as the direct sound."""
        response = at_a_distance(pick(rng, self.rooms), reverberation_db=0)
        return self._with_kitchen(fftconvolve(speech, response), ACROSS_THE_TABLE_SNR_DB, rng)

    def trials(self, said: TakesByWord) -> Iterator[tuple[Trial, dict[str, list[WordTake]]]]:
        """Yields each trial with one speaker's takes of each word, in the order they were said."""
        any_recording = next(iter(said.values()))[0]
        seed = zlib.crc32(any_recording.speaker.encode())
        plain = {}
        toddler = {}
        for word, recordings in said.items():
            plain[word] = [read(recording.path) for recording in recordings[:MOST_TAKES]]
            # Each conversion starts from the same seed, so that all takes get the same voice.
            toddler[word] = [
                manners.as_a_toddler(audio, np.random.default_rng(seed)) for audio in plain[word]
            ]

        rng = np.random.default_rng(seed)
        for trial in TRIALS:
            clean = toddler if trial.toddler else plain
            takes = {word: [self._take(one, trial, rng) for one in clean[word]] for word in clean}
            yield trial, takes

    def _take(self, speech: Audio, trial: Trial, rng: Generator) -> WordTake:
        if trial.backwards:
            speech = speech[::-1]
        in_a_lesson = self.close_by(speech, rng)
        in_play = self.across_the_table(speech, rng) if trial.toddler else in_a_lesson
        return WordTake(in_a_lesson, in_play)

    def _with_kitchen(self, speech: Audio, snr_db: float, rng: Generator) -> Audio:
        padded = np.pad(at_unit_active_level(speech), PADDING_SAMPLES)
        kitchen = gain_from_db(-snr_db) * looped_excerpt(rng, self.kitchen, len(padded))
        return np.asarray(MICROPHONE_LEVEL * (padded + kitchen), np.float32)


def speakers(data: Path, *, held_out: bool) -> list[TakesByWord]:
    """Returns the takes of each speaker who repeats words, among the held-out ones or the rest.

    The word embedder has learnt from none of them. The speech model has, unless they are held out.
    """
    recordings = [recording for recording in real_speech(data) if recording.held_out == held_out]
    return list(repeated_words(recordings).values())
