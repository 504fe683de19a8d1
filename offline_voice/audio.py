"""Sound as the game holds it: mono, floating point, from -1 to 1."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
import numpy.typing as npt
import soundfile
import soxr

HEARING_RATE, SPEAKING_RATE = 16_000, 22_050
FRAME = 512  # The samples that the voice detector takes at a time.
FRAME_SECONDS = FRAME / HEARING_RATE

Audio = npt.NDArray[np.float32]


def decode(source: Path | BinaryIO, rate: int) -> Audio:
    samples, native_rate = soundfile.read(source, dtype="float32", always_2d=True)
    return np.asarray(soxr.resample(samples.mean(axis=1), native_rate, rate), dtype=np.float32)


def silence(seconds: float, rate: int) -> Audio:
    return np.zeros(round(seconds * rate), np.float32)


def frames(audio: Audio, size: int = FRAME) -> Audio:
    """One row for each whole frame."""
    return audio[: len(audio) // size * size].reshape(-1, size)
