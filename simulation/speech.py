"""These helpers make synthetic speech for the microphone, and find a sentence in a recording."""

import contextlib
import sys
from functools import cache
from pathlib import Path

import numpy as np
import soxr

from offline_voice.sound.audio import HEARING_RATE, SPEAKING_RATE, Audio, frames
from offline_voice.speaking.synthesiser import Synthesiser

PAUSE_BEFORE_SECONDS = 0.5
PAUSE_AFTER_SECONDS = 0.2
ENVELOPE_STEP = HEARING_RATE // 50  # A loudness envelope has one value for each 20 ms.


class _SeededSynthesiser(Synthesiser):
    """This synthesiser runs `seeded_engine.py` in place of the game's own engine."""

    def _start(self) -> None:
        script = Path(__file__).with_name("seeded_engine.py")
        voice_and_rate = self._command[-2:]
        self._command = [sys.executable, str(script), *voice_and_rate]
        super()._start()


@cache
def speak(text: str, voice: str = "en-us+f2", rate: int = 150) -> Audio:
    """Returns the text in an eSpeak voice, at the microphone's sample rate. It is read-only.

    `rate` is in words a minute. Each text gets a new engine, because what an engine has said before
    changes its sound a little.
    """
    with contextlib.closing(_SeededSynthesiser(voice, rate)) as synthesiser:
        audio = soxr.resample(synthesiser.render(text), SPEAKING_RATE, HEARING_RATE)
    audio.flags.writeable = False
    return audio


def in_a_quiet_room(*parts: Audio | float, hiss: float = 0.001) -> Audio:
    """Joins the parts, pads them and adds hiss. A number is a pause of that many seconds."""
    pieces: list[np.ndarray] = []
    for part in (PAUSE_BEFORE_SECONDS, *parts, PAUSE_AFTER_SECONDS):
        if isinstance(part, np.ndarray):
            pieces.append(part)
        else:
            pieces.append(np.zeros(int(part * HEARING_RATE)))
    audio = np.concatenate(pieces)
    noise = np.random.default_rng(0).normal(0, hiss, len(audio))
    return (audio + noise).astype(np.float32)


def envelope_correlation(sentence: Audio, recording: Audio) -> float:
    """Returns how well the sentence matches its best place in the recording, from -1 to 1.

    That is the peak of the normalised cross-correlation of their loudness envelopes.
    """
    wanted = _loudness_envelope(sentence)
    windows = np.lib.stride_tricks.sliding_window_view(_loudness_envelope(recording), len(wanted))
    means = windows.mean(axis=1, keepdims=True)
    deviations = windows.std(axis=1, keepdims=True) + 1e-9  # A window may be digitally silent.
    standardised = (windows - means) / deviations
    correlations = standardised @ (wanted - wanted.mean()) / (wanted.std() * len(wanted))
    return correlations.max()


def _loudness_envelope(audio: Audio) -> Audio:
    return frames(audio, ENVELOPE_STEP).std(axis=1)
