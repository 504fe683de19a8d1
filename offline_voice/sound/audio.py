"""The game holds all sound as mono samples from -1 to 1. This module reads and measures them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import numpy.typing as npt
import soundfile
import soxr
from audiotsm import wsola
from audiotsm.io.array import ArrayReader, ArrayWriter

from offline_voice.sound.mixer import Mixer

HEARING_RATE = 16_000  # The microphone records this many samples a second.
SPEAKING_RATE = 24_000  # The speaker plays this many.
FRAME = 512  # The voice detector takes this many of the microphone's samples at a time.
FRAME_SECONDS = FRAME / HEARING_RATE

# A level is a root mean square.
QUIETEST = 1e-5  # Digital silence counts as this level.
SPEECH_LEVEL = 0.13  # All that the game says is brought to this level.

READ_BLOCK_SAMPLES = 2**16
WSOLA_WINDOW_SAMPLES = 512
LOUDNESS_WINDOW_SAMPLES = SPEAKING_RATE // 50
AUDIBLE_SAMPLE = 0.004

Audio = npt.NDArray[np.float32]


class Frame(NamedTuple):
    """A frame is the microphone's next samples, with what the speaker did since the last frame."""

    audio: Audio
    # Each block that the speaker took comes with a label, which says what it was a part of.
    played: Sequence[tuple[Audio, Any]] = ()
    # A device has stalled or been reopened, so the microphone and the speaker are out of step.
    follows_a_gap: bool = False


class _SequentialFile(soundfile.SoundFile):  # type: ignore[misc]
    """This sound file is read straight through.

    A seekable one seeks after each read, which fails in a file of unknown length.
    """

    def seekable(self) -> bool:
        return False


def stream(source: Path | BinaryIO, rate: int) -> Iterator[Audio]:
    """Yields a sound file of any rate and layout as mono at `rate`, a few seconds at a time."""
    with _SequentialFile(source) as file:
        mix = Mixer(file.channels, FRAME)
        resampler = soxr.ResampleStream(file.samplerate, rate, num_channels=1)
        while len(block := file.read(READ_BLOCK_SAMPLES, "float32", always_2d=True)):
            yield resampler.resample_chunk(mix(block))
        yield resampler.resample_chunk(silence(0, rate), last=True)


def decode(source: Path | BinaryIO, rate: int) -> Audio:
    """Returns a whole sound file as mono at `rate`."""
    return np.concatenate(list(stream(source, rate)))


def in_frames(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


def silence(seconds: float, rate: int) -> Audio:
    return np.zeros(round(seconds * rate), np.float32)


def frames(audio: Audio, size: int = FRAME) -> Audio:
    """Returns one row for each whole frame, and drops what is left over."""
    return audio[: len(audio) // size * size].reshape(-1, size)


def framed(blocks: Iterable[Audio]) -> Iterator[Audio]:
    """Cuts a stream of blocks of any size into frames."""
    pending = silence(0, HEARING_RATE)
    for block in blocks:
        pending = np.concatenate([pending, block])
        whole_frames = frames(pending)
        yield from whole_frames
        pending = pending[whole_frames.size :]


def at_speed(audio: Audio, speed: float) -> Audio:
    """Changes the speed and keeps the pitch, by WSOLA (waveform similarity overlap-add)."""
    # The library drops its last few windows, so they must be silent.
    padded = np.pad(audio, (WSOLA_WINDOW_SAMPLES, 4 * WSOLA_WINDOW_SAMPLES))
    stretched = ArrayWriter(channels=1)
    stretcher = wsola(channels=1, speed=speed, frame_length=WSOLA_WINDOW_SAMPLES)
    stretcher.run(ArrayReader(padded[np.newaxis]), stretched)
    return np.asarray(stretched.data[0], np.float32)


def level(frame: Audio) -> float:
    """Returns the root mean square, which is never quite zero."""
    return max(float(np.sqrt(frame @ frame / len(frame))), QUIETEST)


def loudness(audio: Audio) -> float:
    """Returns the level of the louder half of the sound, so that pauses don't count."""
    windows = frames(np.pad(audio, (0, LOUDNESS_WINDOW_SAMPLES)), LOUDNESS_WINDOW_SAMPLES)
    powers = np.sort((windows**2).mean(axis=1))
    louder_half = powers[len(powers) // 2 :]
    return float(np.sqrt(louder_half.mean()))


def at_speech_level(audio: Audio) -> Audio:
    """Brings a sound to the level of the game's voice. A soft limiter keeps peaks from clipping."""
    scaled = audio * SPEECH_LEVEL / max(loudness(audio), 1e-6)
    return np.tanh(scaled).astype(np.float32)


def trimmed(audio: Audio) -> Audio:
    """Cuts the silence off both ends, where it would delay the reply and the listening."""
    audible = np.flatnonzero(np.abs(audio) > AUDIBLE_SAMPLE)
    if len(audible) == 0:
        return audio[:0]
    return audio[audible[0] : audible[-1] + 1]
