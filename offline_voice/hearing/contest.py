"""Judges one child's tractor noise: longer, deeper and more chugging is better."""

from collections.abc import Callable

import numpy as np

from offline_voice.sound.audio import FRAME_SECONDS, HEARING_RATE, Audio, frames, level
from skill import Command, Intent

FAINTEST = 0.002
WAIT, PAUSE, SHORTEST, LONGEST = 6, 0.8, 0.2, 8  # Of a go, in seconds.
LONGEST_WORDS = 2  # Anything longer is no command, whatever it sounds like.
RUMBLE_HZ, CHUG_HZ = 500, (3, 30)
BANDS_HZ, STRETCH_FRAMES = np.array([120, 480, 800, 1200, 1800, 2600, 3800, 5400]), 6
TALK_DB = 4.5  # Nine in ten spoken sentences change by more than this.


def score(noise: Audio) -> int:
    """A hundred for each second, up to doubled by rumble and chug. Loudness earns nothing."""
    power = np.abs(np.fft.rfft(noise - noise.mean())) ** 2
    low = np.fft.rfftfreq(len(noise), 1 / HEARING_RATE) < RUMBLE_HZ
    rumble = power[low].sum() / max(power.sum(), 1e-12)

    envelope = frames(noise, HEARING_RATE // 100).std(axis=1) + 1e-9
    swings = np.abs(np.fft.rfft(envelope / envelope.mean())) / len(envelope)
    rates = np.fft.rfftfreq(len(envelope), 1 / 100)
    chug = min(2 * np.linalg.norm(swings[(rates >= CHUG_HZ[0]) & (rates <= CHUG_HZ[1])]), 1)
    return round(100 * len(noise) / HEARING_RATE * float(1 + (rumble + chug) / 2))


def keeps_changing(noise: Audio) -> bool:
    """An engine is one sound, held or repeated. In talk, most stretches are like no other."""
    pieces = frames(noise, HEARING_RATE // 40)
    pieces = pieces[pieces.std(axis=1) > pieces.std(axis=1).max() / 12]
    count = len(pieces) - STRETCH_FRAMES + 1
    if count <= 2 * STRETCH_FRAMES:
        return False
    power = np.abs(np.fft.rfft(pieces * np.hanning(pieces.shape[1]))) ** 2
    bands = np.add.reduceat(power, BANDS_HZ // 40, axis=1)
    shapes = 10 * np.log10(bands / bands.sum(axis=1, keepdims=True) + 1e-4)
    apart = np.sqrt(((shapes[:, None] - shapes) ** 2).mean(axis=2))
    stretches = np.mean(
        [apart[n : n + count, n : n + count] for n in range(STRETCH_FRAMES)], axis=0
    )
    places = np.arange(count)
    stretches[np.abs(places[:, None] - places) < STRETCH_FRAMES] = np.inf
    return bool(np.median(stretches.min(axis=1)) > TALK_DB)


class NoiseTurn:
    """One child's go. An engine noise is no speech, so this listens for loudness alone."""

    def __init__(self, loud: float, is_talk: Callable[[Audio], bool]) -> None:
        self._is_talk = is_talk
        self._threshold = max(loud, FAINTEST)
        self._noise: list[Audio] = []
        self._waited = self._pause = self._sounding = 0

    @property
    def seconds(self) -> float:
        return (len(self._noise) - self._pause) * FRAME_SECONDS

    def may_be(self, command: Command) -> bool:
        """Whether the go so far may really have been those words."""
        noisy = command.intent in (Intent.UNCLEAR, Intent.ENGINE_NOISE)
        return self.seconds < LONGEST_WORDS and not noisy

    def hear(self, frame: Audio) -> int | None:
        """The score once the go is over. A child who stays silent scores 0."""
        loud = level(frame) > self._threshold
        self._waited += 1
        if not (loud or self._noise):
            return 0 if self._waited * FRAME_SECONDS > WAIT else None
        self._noise.append(frame)
        self._sounding += loud
        self._pause = 0 if loud else self._pause + 1
        if self._pause * FRAME_SECONDS < PAUSE and self.seconds < LONGEST:
            return None
        if self._sounding * FRAME_SECONDS >= SHORTEST:
            noise = np.concatenate(self._noise[: len(self._noise) - self._pause])
            if not (keeps_changing(noise) and self._is_talk(noise)):
                return score(noise)
            self._waited = 0
        self._noise, self._pause, self._sounding = [], 0, 0  # Only talk, or a spoon.
        return None
