"""Simulated rooms, and the sounds of a kitchen, made from scratch."""

from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt
import pyroomacoustics
import scipy.signal
import soxr
from numpy.random import Generator

from training.corpus import RATE, Audio

Signal = npt.NDArray[Any]


def level(audio: Signal) -> Audio:
    return np.asarray(audio / (audio.std() + 1e-9), dtype=np.float32)


def excerpt(rng: Generator, audio: Signal, length: int) -> Signal:
    start = rng.integers(len(audio) - length)
    return audio[start : start + length]


def room(rng: Generator) -> Audio:
    """The echo of a family room, from a mouth to a microphone on the table."""
    size = rng.uniform((3, 3, 2.3), (6, 6, 3))
    absorption, order = pyroomacoustics.inverse_sabine(rng.uniform(0.15, 0.65), size)
    walls = pyroomacoustics.Material(absorption)
    box = pyroomacoustics.ShoeBox(size, fs=RATE, materials=walls, max_order=min(order, 20))
    table = size * (0.5, 0.5, 0.3)
    box.add_microphone(table)
    box.add_source(table + rng.uniform((-1.2, -1.2, 0.1), (1.2, 1.2, 0.7)))
    box.compute_rir()
    echo = box.rir[0][0]
    direct = np.argmax(np.abs(echo) > 0.5 * np.abs(echo).max())
    echo = echo[max(direct - 8, 0) :][:6000]
    return np.asarray(echo / np.linalg.norm(echo), dtype=np.float32)


def at_a_distance(room: Audio, echo_db: float) -> Audio:
    """A recorded room's echo, that much stronger than the direct sound."""
    echo = room[np.abs(room).argmax() :][:9000].copy()
    echo[:24] = 0
    echo *= 10 ** (echo_db / 20) / np.linalg.norm(echo)
    echo[0] = 1
    return np.asarray(echo / np.linalg.norm(echo), dtype=np.float32)


def _coloured(rng: Generator, audio: Signal, swing_db: float) -> Signal:
    spectrum = np.fft.rfft(audio)
    octaves = np.log2(np.linspace(40, 8000, len(spectrum)))
    knots = np.linspace(octaves[0], octaves[-1], 10)
    decibels = np.interp(octaves, knots, rng.normal(0, swing_db, 10) - rng.uniform(0, 3) * knots)
    return np.fft.irfft(spectrum * 10 ** (decibels / 20), len(audio))


def _seconds(rng: Generator, shortest: float, longest: float) -> Signal:
    return np.arange(int(rng.uniform(shortest, longest) * 25) * RATE // 25) / RATE


def _wobble(rng: Generator, time: Signal, per_second: float) -> Signal:
    knots = np.linspace(0, time[-1], int(time[-1] * per_second) + 3)
    return np.asarray(np.interp(time, knots, rng.random(len(knots))))


def _knock(rng: Generator) -> Signal:
    time = _seconds(rng, 0.3, 0.4)
    decay = np.exp(-time / rng.uniform(0.003, 0.06))
    return _coloured(rng, rng.normal(size=len(time)) * decay, 8)


def _clink(rng: Generator) -> Signal:
    """A struck plate, glass or pan: a few unrelated partials that ring and bounce."""
    time, partials = _seconds(rng, 0.6, 0.8), rng.integers(2, 14)
    pitches = rng.uniform(rng.choice([200, 700, 1800]), rng.choice([3000, 7800]), (partials, 1))
    decays = rng.uniform(0.2, 1, (partials, 1)) * rng.uniform(0.01, 0.2)
    ring = rng.random(partials) @ (np.sin(2 * np.pi * pitches * time) * np.exp(-time / decays))
    ring += rng.normal(0, rng.random(), len(time)) * np.exp(-time / 0.004)
    bounces = np.cumsum(rng.integers(200, 2000, rng.integers(0, 4)))
    return np.asarray(ring + sum(np.pad(ring, (at, 0))[:-at] * rng.random() for at in bounces))


def _rustle(rng: Generator) -> Signal:
    time = _seconds(rng, 0.1, 1.5)
    envelope = _wobble(rng, time, rng.uniform(4, 80)) ** 3 * np.hanning(len(time)) ** 0.5
    return np.asarray(_coloured(rng, rng.normal(size=len(time)), 9) * envelope)


def _drips(rng: Generator) -> Signal:
    water = np.zeros_like(_seconds(rng, 0.3, 2))
    time = np.arange(800) / RATE
    for start in rng.integers(len(water) - 800, size=rng.integers(2, 80)):
        bubble = np.sin(2 * np.pi * rng.uniform(350, 3500) * time * (1 + 5 * time))
        water[start : start + 800] += rng.random() ** 2 * bubble * np.exp(-time * 110)
    return water


def _whine(rng: Generator) -> Signal:
    """A beep, a squeaking hinge or a motor."""
    time = _seconds(rng, 0.1, 2)
    pitch = rng.choice([50, 130, 600, 1500]) * rng.uniform(1, 2)
    phase = np.cumsum(pitch * (1 + rng.choice([0, 0.3]) * _wobble(rng, time, 5))) / RATE
    buzz = _coloured(rng, scipy.signal.sawtooth(2 * np.pi * phase), 8)
    return np.asarray(0.4 * buzz / np.abs(buzz).max() * scipy.signal.windows.tukey(len(time), 0.1))


EVENTS: list[Callable[[Generator], Signal]] = [
    *(_clink, _clink, _clink, _knock, _knock, _knock, _rustle, _rustle, _drips, _whine)
]


def crowd(rng: Generator, length: int, talk: list[Audio]) -> Audio:
    """A few people, or many, chatting at the far end of an echoing room."""
    voices = np.zeros(length)
    for _ in range(rng.integers(2, 12)):
        speech = np.concatenate([talk[i] for i in rng.integers(len(talk), size=12)])
        voices += excerpt(rng, speech, length) * rng.uniform(0.3, 1)
    tail = rng.normal(size=12_000) * np.exp(-np.arange(12_000) / rng.uniform(400, 2500))
    return level(_coloured(rng, scipy.signal.fftconvolve(voices, tail)[:length], 3))


def television(rng: Generator, length: int, talk: list[Audio], echoes: list[Audio]) -> Audio:
    """One clear voice after another, across the room."""
    speech = np.concatenate([talk[i] for i in rng.integers(len(talk), size=12)])
    heard = scipy.signal.fftconvolve(
        excerpt(rng, speech, length), echoes[rng.integers(len(echoes))]
    )
    return level(_coloured(rng, heard[:length], 3))


def evened(recording: Audio) -> Audio:
    """The recorded noise comes as one-second clips of very different levels."""
    clips = recording[: len(recording) // RATE * RATE].reshape(-1, RATE)
    return np.concatenate([level(clip) for clip in clips if clip.std() > 1e-4])


def kitchen(rng: Generator, length: int, background: Audio, things: list[Audio]) -> Audio:
    """Clatter, simulated and recorded, over a bed of recorded household noise or hiss."""
    recorded = soxr.resample(excerpt(rng, background, 2 * length), rng.uniform(0.7, 1.4), 1)
    bed = recorded[:length] if rng.random() < 0.6 else rng.normal(size=length)
    clatter = np.zeros(length)
    for start in rng.integers(length, size=int(length / RATE * rng.uniform(0.6, 5))):
        is_real = rng.random() < 0.25
        made = things[rng.integers(len(things))] if is_real else rng.choice(EVENTS)(rng)
        event = made[: length - start]
        loudness = 10 ** rng.uniform(-1.1, 0) / (np.abs(event).max() + 1e-9)
        clatter[start : start + len(event)] += event * loudness
    tail = rng.normal(size=4000) * np.exp(-np.arange(4000) / rng.uniform(300, 1200))
    clatter = level(clatter) + rng.random() * level(
        scipy.signal.fftconvolve(clatter, tail)[:length]
    )
    return level(level(_coloured(rng, bed, 4)) + level(clatter) * 10 ** rng.uniform(-0.8, 0.75))
