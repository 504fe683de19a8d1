"""A simulated speaker, room and microphone, each with a clock of its own."""

from dataclasses import dataclass

import numpy as np
import soxr

from offline_voice.sound.audio import FRAME, HEARING_RATE, SPEAKING_RATE, SPEECH_LEVEL, Audio

BLOCK = FRAME * SPEAKING_RATE // HEARING_RATE
CLIPS_AT = 2.5 * SPEECH_LEVEL
CHILD_LEVEL, HISS_LEVEL = 0.03, 0.0005


@dataclass(frozen=True)
class Acoustics:
    louder_db: float = 0  # The echo, over the child.
    late_ms: int = 80
    drift_ppm: float = 0
    distorted: bool = False


def reverberant(response: Audio) -> Audio:
    """A real room's echoes, as strong together as the direct sound. Speech keeps its level."""
    echoes = np.concatenate([np.zeros(40), response[40:]])
    echoes /= np.linalg.norm(echoes)
    echoes[0] = 1
    speech = 1 / (1 + (np.fft.rfftfreq(len(echoes), 1 / HEARING_RATE) / 700) ** 2)
    speech[: 150 * len(echoes) // HEARING_RATE] = 0
    gain = np.sqrt(np.average(np.abs(np.fft.rfft(echoes)) ** 2, weights=speech))
    return (echoes / gain).astype(np.float32)


class SimulatedRoom:
    """Takes a block of the speaker's sound at a time, and gives a frame of the microphone's."""

    def __init__(self, setting: Acoustics, response: Audio, seed: int = 0) -> None:
        self._distorted, self._rng = setting.distorted, np.random.default_rng(seed)
        self.gain = CHILD_LEVEL / SPEECH_LEVEL * 10 ** (setting.louder_db / 20)
        rate = HEARING_RATE * (1 + setting.drift_ppm * 1e-6)
        self._clock = soxr.ResampleStream(SPEAKING_RATE, rate, 1)
        self._in_flight = np.zeros(setting.late_ms * HEARING_RATE // 1000, np.float32)
        self._voices = np.zeros(0, np.float32)
        self.move_speaker(response)

    def move_speaker(self, response: Audio) -> None:
        parts = np.pad(response, (0, -len(response) % FRAME)).reshape(-1, FRAME)
        self._response = np.fft.rfft(parts, 2 * FRAME)
        self._recent, self._previous = np.zeros_like(self._response), np.zeros(FRAME, np.float32)

    def drop_out(self, seconds: float) -> None:
        """The speaker's sound comes that much later from now on, or sooner."""
        gap = round(seconds * HEARING_RATE)
        self._in_flight = np.pad(self._in_flight, (max(gap, 0), 0))[max(-gap, 0) :]

    def speak(self, audio: Audio) -> None:
        """From now on, at the child's level, and over anybody who is still speaking."""
        voice = audio * CHILD_LEVEL / audio[np.abs(audio) > np.abs(audio).max() / 20].std()
        self._voices = np.pad(self._voices, (0, max(len(voice) - len(self._voices), 0)))
        self._voices[: len(voice)] += voice

    def frame(self, played: Audio) -> Audio:
        if self._distorted:  # Lopsided soft clipping, with about 12% distortion.
            played = (np.tanh(played / CLIPS_AT + 0.05) - np.tanh(0.05)) * CLIPS_AT
            played = played.astype(np.float32)
        self._in_flight = np.concatenate([self._in_flight, self._clock.resample_chunk(played)])
        if len(self._in_flight) < FRAME:
            self.drop_out(FRAME / HEARING_RATE)
        now, self._in_flight = np.split(self._in_flight, [FRAME])
        self._recent = np.roll(self._recent, 1, axis=0)
        self._recent[0], self._previous = np.fft.rfft(np.concatenate([self._previous, now])), now
        heard = self.gain * np.fft.irfft((self._recent * self._response).sum(axis=0))[FRAME:]
        voice, self._voices = np.split(self._voices, [FRAME])
        heard[: len(voice)] += voice
        return (heard + self._rng.normal(0, HISS_LEVEL, FRAME)).astype(np.float32)
