"""These are the rooms, noises and cheap microphones through which the trials play a clip."""

import io
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import butter, fftconvolve, sosfilt

from benchmarks import clips
from benchmarks.games import impulse_responses
from offline_voice.sound.audio import HEARING_RATE, Audio, decode, frames, silence

PEAK = 0.3
ACTIVE_RATIO = 15  # A sample this many times smaller than the peak is part of a pause.
SECONDS_BEFORE = 1
SECONDS_AFTER = 0.6
TELEVISION_LEAD_SECONDS = 5
TELEVISION_BLOCK_SAMPLES = HEARING_RATE // 5
TELEPHONE_BAND = butter(4, (300, 3400), "bandpass", fs=HEARING_RATE, output="sos")
FALSE_START_SECONDS = 0.16
FALSE_START_FADE_SECONDS = 0.015
FALSE_START_GAP_SECONDS = 0.12
GATE_DELAY_SECONDS = 0.05
GATE_HOLD_SECONDS = 0.2


class Conditions:
    """Each public method returns what the microphone would get. The draws are seeded."""

    def __init__(self, speech: Path) -> None:
        self._rng = np.random.default_rng(0)
        self._kitchen = clips.kitchen_noise(speech / "test")
        self._rooms = impulse_responses(speech / "wild" / "rooms")
        self._meetings = clips.read(speech / "wild", "talk")

    def near(self, speech: Audio) -> Audio:
        return self._in_the_kitchen(speech, snr_db=35)

    def soft(self, speech: Audio) -> Audio:
        return self._in_the_kitchen(speech, snr_db=25)

    def across_the_table(self, speech: Audio) -> Audio:
        return self._in_the_kitchen(self._in_any_room(speech), snr_db=20)

    def offset(self, speech: Audio) -> Audio:
        """The signal is faint, and isn't centred on zero."""
        return self.near(speech) / 10 + 0.05

    def humming(self, speech: Audio) -> Audio:
        """The mains hum, with its third harmonic, is about as loud as the speech."""
        audio = 0.3 * self.near(speech)
        cycles = self._rng.choice([50, 60]) * np.arange(len(audio)) / HEARING_RATE
        hum = 0.02 * np.sin(2 * np.pi * cycles) + 0.008 * np.sin(6 * np.pi * cycles)
        return (audio + hum).astype(np.float32)

    def clipped(self, speech: Audio) -> Audio:
        return (20 * self.near(speech)).clip(-1, 1)

    def through_a_headset(self, speech: Audio) -> Audio:
        return sosfilt(TELEPHONE_BAND, self.near(speech)).astype(np.float32)

    def gated(self, speech: Audio) -> Audio:
        """A noise gate opens late, and gives exact zeros while it is shut."""
        audio = self.near(speech)
        first, *_, last = _active_samples(audio)
        audio[: first + _samples(GATE_DELAY_SECONDS)] = 0
        audio[last + _samples(GATE_HOLD_SECONDS) :] = 0
        return audio

    def beside_a_hissing_channel(self, speech: Audio) -> Audio:
        """The other channel of a stereo file has hiss that is as loud as the speech."""
        audio = self.near(speech)
        channels = [audio, self._rng.normal(0, _active_level(audio), len(audio))]
        self._rng.shuffle(channels)
        file = io.BytesIO()
        soundfile.write(file, np.column_stack(channels), HEARING_RATE, format="WAV")
        file.seek(0)
        return decode(file, HEARING_RATE)

    def stuttered(self, speech: Audio) -> Audio:
        """Its first sound comes twice more, as in "p- p- pig"."""
        word = speech[_active_samples(speech)[0] :]
        beginning = word[: _samples(FALSE_START_SECONDS)]
        fade = np.arange(len(beginning), 0, -1) / _samples(FALSE_START_FADE_SECONDS)
        gap = silence(FALSE_START_GAP_SECONDS, HEARING_RATE)
        false_start = [beginning * fade.clip(max=1), gap]
        return self.near(np.concatenate([*false_start, *false_start, word]))

    def over_a_television(self, speech: Audio, fainter_db: float) -> Audio:
        """A meeting, with its pauses cut out, comes from across the room and has begun earlier."""
        meeting = self._meetings[self._rng.integers(len(self._meetings))].audio
        blocks = frames(meeting, TELEVISION_BLOCK_SAMPLES)
        unbroken = blocks[blocks.std(axis=1) > meeting.std() / 3].ravel()
        audio = np.pad(self.near(speech), (_samples(TELEVISION_LEAD_SECONDS), HEARING_RATE))
        talk = self._looped(self._in_any_room(unbroken), len(audio))
        gain = _active_level(audio) / _active_level(talk) * 10 ** (-fainter_db / 20)
        return (audio + gain * talk).astype(np.float32)

    def _in_the_kitchen(self, speech: Audio, snr_db: float) -> Audio:
        scaled = speech * PEAK / np.abs(speech).max()
        padded = np.pad(scaled, (_samples(SECONDS_BEFORE), _samples(SECONDS_AFTER)))
        noise_level = _active_level(scaled) * 10 ** (-snr_db / 20)
        return (padded + noise_level * self._looped(self._kitchen, len(padded))).astype(np.float32)

    def _in_any_room(self, audio: Audio) -> Audio:
        return fftconvolve(audio, self._rooms[self._rng.integers(len(self._rooms))])

    def _looped(self, audio: Audio, length: int) -> Audio:
        """Returns that many samples from anywhere in the audio, which repeats as needed."""
        return np.resize(np.roll(audio, self._rng.integers(len(audio))), length)


def _samples(seconds: float) -> int:
    return round(seconds * HEARING_RATE)


def _active_samples(audio: Audio) -> np.ndarray:
    return np.flatnonzero(np.abs(audio) > np.abs(audio).max() / ACTIVE_RATIO)


def _active_level(audio: Audio) -> float:
    return float(audio[_active_samples(audio)].std())
