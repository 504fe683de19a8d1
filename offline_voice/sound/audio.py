"""Sound as the game holds it: mono, floating point, from -1 to 1."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
import numpy.typing as npt
import soundfile
import soxr
from audiotsm import wsola
from audiotsm.io.array import ArrayReader, ArrayWriter

HEARING_RATE, SPEAKING_RATE = 16_000, 24_000
FRAME = 512  # The samples that the voice detector takes at a time.
FRAME_SECONDS = FRAME / HEARING_RATE
SPEECH_LEVEL = 0.13
STRETCH_WINDOW = 512

Audio = npt.NDArray[np.float32]


class Mixer:
    """Makes a stream mono. A channel that is wired the wrong way round would cancel the others."""

    def __init__(self, channels: int) -> None:
        self._together = np.zeros((channels, channels))

    def __call__(self, block: Audio) -> Audio:
        """`block` has a column for each channel."""
        swings = block - block.mean(axis=0)
        self._together += swings.T @ swings
        powers = self._together.diagonal()
        inverted = self._together[0] < -np.sqrt(powers[0] * powers) / 2
        return block @ np.where(inverted, -1, 1).astype(np.float32) / np.float32(len(powers))


def stream(source: Path | BinaryIO, rate: int) -> Iterator[Audio]:
    """A recording of any rate and layout, a few seconds at a time."""
    with soundfile.SoundFile(source) as file:
        mix, resampler = Mixer(file.channels), soxr.ResampleStream(file.samplerate, rate, 1)
        while len(block := file.read(2**16, "float32", always_2d=True)):
            yield resampler.resample_chunk(mix(np.nan_to_num(block).clip(-100, 100)))
        yield resampler.resample_chunk(silence(0, rate), last=True)


def decode(source: Path | BinaryIO, rate: int) -> Audio:
    return np.concatenate(list(stream(source, rate)))


def silence(seconds: float, rate: int) -> Audio:
    return np.zeros(round(seconds * rate), np.float32)


def frames(audio: Audio, size: int = FRAME) -> Audio:
    """One row for each whole frame."""
    return audio[: len(audio) // size * size].reshape(-1, size)


def framed(blocks: Iterable[Audio]) -> Iterator[Audio]:
    waiting = silence(0, HEARING_RATE)
    for block in blocks:
        waiting = np.concatenate([waiting, block])
        yield from frames(waiting)
        waiting = waiting[len(waiting) // FRAME * FRAME :]


def at_speed(audio: Audio, speed: float) -> Audio:
    """At the same pitch."""
    stretched = ArrayWriter(channels=1)  # It drops its last few windows, hence the padding.
    padded = np.pad(audio, (STRETCH_WINDOW, 4 * STRETCH_WINDOW))
    wsola(1, speed, STRETCH_WINDOW).run(ArrayReader(padded[None]), stretched)
    return np.asarray(stretched.data[0], np.float32)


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
