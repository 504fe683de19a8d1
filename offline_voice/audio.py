"""Sound as the game holds it: mono, floating point, from -1 to 1."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
import numpy.typing as npt
import soundfile
import soxr

HEARING_RATE, SPEAKING_RATE = 16_000, 24_000
FRAME = 512  # The samples that the voice detector takes at a time.
FRAME_SECONDS = FRAME / HEARING_RATE
SPEECH_LEVEL = 0.13

Audio = npt.NDArray[np.float32]


def decode(source: Path | BinaryIO, rate: int) -> Audio:
    samples, native_rate = soundfile.read(source, dtype="float32", always_2d=True)
    return np.asarray(soxr.resample(samples.mean(axis=1), native_rate, rate), dtype=np.float32)


def silence(seconds: float, rate: int) -> Audio:
    return np.zeros(round(seconds * rate), np.float32)


def frames(audio: Audio, size: int = FRAME) -> Audio:
    """One row for each whole frame."""
    return audio[: len(audio) // size * size].reshape(-1, size)


def loudness(audio: Audio) -> float:
    """The level of the louder half, so that pauses don't count."""
    size = SPEAKING_RATE // 50
    power = np.sort((frames(np.pad(audio, (0, size)), size) ** 2).mean(axis=1))
    return float(np.sqrt(power[len(power) // 2 :].mean()))


def at_speech_level(audio: Audio) -> Audio:
    """Peaks are rounded off, and so never clip."""
    return np.tanh(audio * SPEECH_LEVEL / max(loudness(audio), 1e-6)).astype(np.float32)


def trimmed(audio: Audio) -> Audio:
    """Without a synthesiser's padding, which would delay both the reply and the listening."""
    sounding = np.flatnonzero(np.abs(audio) > 0.004)
    return audio[sounding[0] : sounding[-1] + 1] if len(sounding) else audio[:0]
