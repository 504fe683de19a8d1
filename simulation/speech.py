"""Synthetic speech for the microphone, and a way to find a sentence in a recording."""

import contextlib
import sys
from functools import cache
from pathlib import Path

import numpy as np
import soxr

from offline_voice.sound.audio import HEARING_RATE, SPEAKING_RATE, frames
from offline_voice.speaking.synthesiser import Synthesiser


class _Seeded(Synthesiser):
    def _start(self):
        script = Path(__file__).with_name("seeded_engine.py")
        self._command = [sys.executable, script, *self._command[-2:]]
        super()._start()


@cache
def speak(text, voice="en-us+f2", rate=150):
    """Each from a new engine. What one has said before changes its sound a little."""
    with contextlib.closing(_Seeded(voice, rate)) as engine:
        audio = soxr.resample(engine.render(text), SPEAKING_RATE, HEARING_RATE)
    audio.flags.writeable = False
    return audio


def in_a_quiet_room(*parts, hiss=0.001):
    """The parts in order. A number stands for that many seconds of pause."""
    pieces = [np.zeros(int(p * HEARING_RATE)) if np.isscalar(p) else p for p in (0.5, *parts, 0.2)]
    audio = np.concatenate(pieces)
    return (audio + np.random.default_rng(0).normal(0, hiss, len(audio))).astype(np.float32)


def likeness(sentence, recording):
    """How well the sentence's rise and fall in loudness matches anywhere, from -1 to 1."""
    wanted, heard = (frames(audio, 320).std(axis=1) for audio in (sentence, recording))
    places = np.lib.stride_tricks.sliding_window_view(heard, len(wanted))
    places = (places - places.mean(1, keepdims=True)) / (places.std(1, keepdims=True) + 1e-9)
    return (places @ (wanted - wanted.mean())).max() / (wanted.std() * len(wanted))
