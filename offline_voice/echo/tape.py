"""The last few seconds that the speaker played, readable from between two samples."""

import numpy as np

from offline_voice.audio import HEARING_RATE, SPEAKING_RATE, Audio

KEPT = 5 * SPEAKING_RATE
STEP = SPEAKING_RATE / HEARING_RATE  # Of the speaker's samples, for each of the microphone's.
REACH = 16
_TAPS = np.arange(-REACH, REACH + 1)


class Tape:
    """Places count the speaker's samples since it was opened."""

    def __init__(self) -> None:
        self.end = 0
        self.last_sound = -KEPT
        self._ring = np.zeros(KEPT, np.float32)

    def add(self, audio: Audio) -> None:
        self._ring.put(np.arange(self.end, self.end + len(audio)), audio, mode="wrap")
        self.end += len(audio)
        if audio.any():
            self.last_sound = self.end

    def between(self, start: int, end: int) -> Audio:
        """Silence for what is yet to come, or long gone."""
        places = np.arange(start, end)
        known = (places < self.end) & (places >= self.end - KEPT)
        return self._ring.take(places % KEPT) * known

    def as_heard(self, end: float, count: int) -> Audio:
        """The `count` samples before `end`, at the microphone's rate.

        A resampling library can't seek to a fraction of a sample, which following a drift needs.
        """
        start = end - count * STEP
        first = int(np.floor(start))
        source = self.between(first - REACH, first + int(count * STEP) + REACH + 3)
        heard = np.zeros(count, np.float32)
        if source.any():
            for phase in (0, 1):  # Two samples out for every three in.
                away = _TAPS - (start - first + phase * STEP)
                kernel = np.sinc(away / STEP) / STEP * np.cos(away * np.pi / (2 * REACH + 5)) ** 2
                heard[phase::2] = np.correlate(source, kernel.astype(np.float32))[::3][: count // 2]
        return heard
