"""The game's sounds, made from arithmetic."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import numpy.typing as npt

from offline_voice.audio import SPEAKING_RATE, Audio, frames

SPEECH_LEVEL = 0.13
Signal = npt.NDArray[Any]


def loudness(audio: Signal) -> float:
    """The level of the louder half, so that pauses don't count."""
    power = np.sort((frames(np.pad(audio, (0, 441)), 441) ** 2).mean(axis=1))
    return float(np.sqrt(power[len(power) // 2 :].mean()))


def at_speech_level(audio: Signal) -> Audio:
    return np.tanh(audio * SPEECH_LEVEL / loudness(audio)).astype(np.float32)  # Never clips.


def _time(seconds: float) -> Signal:
    return np.arange(round(seconds * SPEAKING_RATE)) / SPEAKING_RATE


def _glide(time: Signal, *values: float) -> Signal:
    return np.asarray(np.interp(time, np.linspace(0, time[-1], len(values)), values))


def _faded(sound: Signal, seconds: float = 0.015) -> Signal:
    from_edge = np.minimum(np.arange(len(sound)), np.arange(len(sound))[::-1])
    return np.asarray(sound * np.minimum(from_edge / (seconds * SPEAKING_RATE), 1))


def _mixed(*entries: tuple[float, Signal]) -> Signal:
    """Each sound, starting at its time."""
    starts = [round(at * SPEAKING_RATE) for at, _ in entries]
    mix = np.zeros(max(s + len(sound) for s, (_, sound) in zip(starts, entries, strict=True)))
    for start, (_, sound) in zip(starts, entries, strict=True):
        mix[start : start + len(sound)] += sound
    return mix


def _wood(pitch: float, ring: float = 0.02) -> Signal:
    time = _time(5 * ring)
    modes = np.sin(2 * np.pi * pitch * time) + 0.5 * np.sin(2 * np.pi * 2.76 * pitch * time)
    return np.asarray(modes * np.exp(-time / ring))


def _brass(pitch: float, seconds: float) -> Signal:
    phase = 2 * np.pi * pitch * _time(seconds)
    return _faded(np.sum([np.sin(n * phase) / n**1.3 for n in range(1, 8)], axis=0))


def _throat(pitch: Signal, formants: Sequence[Signal]) -> Signal:
    """A voice: the harmonics of a moving pitch, shaped by moving resonances."""
    phase = 2 * np.pi * np.cumsum(pitch) / SPEAKING_RATE
    voice = np.zeros_like(pitch)
    for n in range(1, int(4500 / pitch.max())):
        resonance = sum(1 / (1 + ((n * pitch - formant) / 110) ** 2) for formant in formants)
        voice += resonance * np.sin(n * phase + n * n) / n**0.5
    return voice


def _die() -> Signal:
    bounces = zip((0, 0.11, 0.2, 0.27, 0.33, 0.37), (9, 12, 10, 13, 11, 14), strict=True)
    return _mixed(*((at, _wood(95 * pitch, 0.012) * (1 - at)) for at, pitch in bounces))


def _step() -> Signal:
    return _mixed((0, _wood(520)), (0.12, _wood(700)))


def _horn() -> Signal:
    toot = _brass(349, 0.15) + _brass(440, 0.15)
    return _mixed((0, toot), (0.21, toot))


def _fanfare() -> Signal:
    call = [(0.15 * beat, _brass(pitch, 0.13)) for beat, pitch in enumerate((392, 523, 659, 784))]
    chord = sum(_brass(pitch, 0.9) for pitch in (523, 659, 784)) * _glide(_time(0.9), 0.6, 0.6, 0)
    return _mixed(*call, (0.75, _brass(659, 0.13)), (0.9, chord))


def _engine() -> Signal:
    """An old two-cylinder tractor that starts, speeds up and slows down."""
    time = _time(3.2)
    stroke = np.cumsum(_glide(time, 4, 7, 10, 12, 12, 9, 6)) / SPEAKING_RATE
    # Small speakers have no bass, so the thump needs its overtones.
    thump = _throat(_glide(time, 55, 70, 85, 85, 60), [time * 0 + 180, time * 0 + 430])
    exhaust = np.convolve(np.random.default_rng(0).normal(size=len(time)), np.hanning(16), "same")
    beats = (np.exp(-4 * (stroke % 1)) + 0.12) * np.where(stroke % 2 < 1, 1, 0.7)
    return _faded((thump / thump.std() + 0.6 * exhaust / exhaust.std()) * beats, 0.2)


def _sheep() -> Signal:
    time = _time(0.75)
    bleat = np.sin(2 * np.pi * 9 * time) * _glide(time, 0.2, 1, 1, 1)
    pitch = _glide(time, 290, 340, 330, 320, 290) * (1 + 0.05 * bleat)
    vowel = [_glide(time, 300, *[850] * 9), _glide(time, 1100, *[1750] * 9), time * 0 + 2700]
    return _faded(_throat(pitch, vowel) * (1 + 0.6 * bleat) * _glide(time, 1, 1, 1, 0.4), 0.04)


def _pig() -> Signal:
    time = _time(0.24)
    rough = _glide(time, *np.random.default_rng(0).uniform(0.8, 1.2, 40))
    snout = [_glide(time, 450, 520, 400, 280), _glide(time, 800, 950, 1900, 2100)]
    grunt = _throat(_glide(time, 85, 150, 190, 110) * rough, snout)
    grunt = _faded(grunt * (1 + 0.5 * np.sin(2 * np.pi * 42 * time)), 0.03)
    return _mixed((0, grunt), (0.33, grunt))


RECIPES = {
    "die": _die,
    "step": _step,
    "horn": _horn,
    "fanfare": _fanfare,
    "engine": _engine,
    "sheep": _sheep,
    "pig": _pig,
}


@cache
def sound(name: str) -> Audio:
    return at_speech_level(RECIPES[name]())
