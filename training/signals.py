"""These helpers read audio, and measure and set its level."""

from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import soundfile
import soxr

from offline_voice.sound.audio import HEARING_RATE, Audio

RATE = HEARING_RATE  # The whole recipe works at this many samples a second.
NYQUIST_HZ = RATE // 2
EPSILON = 1e-9  # It is added to a level, so that silence can be divided by.
ACTIVE_SAMPLE_RATIO = 15  # A sample this many times smaller than the peak is part of a pause.

Signal = npt.NDArray[Any]  # These are samples of any precision, where `Audio` is float32.


def read(path: Path) -> Audio:
    """Returns a mono file's samples, resampled to `RATE`."""
    audio, rate = soundfile.read(path, dtype="float32")
    return np.asarray(soxr.resample(audio, rate, RATE), dtype=np.float32)


def gain_from_db(decibels: float) -> float:
    """Returns the factor that changes an amplitude by that many decibels."""
    return 10 ** (decibels / 20)


def at_unit_level(audio: Signal) -> Audio:
    """Scales the audio to a standard deviation of 1, pauses included."""
    return np.asarray(audio / (audio.std() + EPSILON), dtype=np.float32)


def at_unit_active_level(audio: Signal) -> Signal:
    """Scales the audio to an active speech level of 1, which leaves the pauses out."""
    magnitudes = np.abs(audio)
    is_active = magnitudes > magnitudes.max() / ACTIVE_SAMPLE_RATIO
    return audio / audio[is_active].std()
