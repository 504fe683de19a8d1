"""The echo canceller keeps the last few seconds that the speaker played, as its reference."""

import numpy as np

from offline_voice.sound.audio import HEARING_RATE, SPEAKING_RATE, Audio

KEPT_SAMPLES = 5 * SPEAKING_RATE
# The speaker plays three samples for every two that the microphone records.
RATE_RATIO = SPEAKING_RATE / HEARING_RATE
KERNEL_HALF_WIDTH = 16  # The resampling kernel has this many taps on each side of its centre.
_TAPS = np.arange(-KERNEL_HALF_WIDTH, KERNEL_HALF_WIDTH + 1)
_WINDOW_WIDTH = (
    2 * KERNEL_HALF_WIDTH + 5
)  # It leaves room for the kernel's centre to shift between samples.


class ReferenceSignal:
    """The reference signal holds what was played lately, and can be read from between two samples.

    A position counts the samples that the speaker has taken since the game began.
    """

    def __init__(self) -> None:
        self.end = 0  # This is the position after the newest sample.
        self.last_sound = -KEPT_SAMPLES  # This is where the newest block that wasn't silent ended.
        # The buffer is twice as long as it need be, so that its contents seldom have to move.
        self._buffer = np.zeros(2 * KEPT_SAMPLES, np.float32)
        self._buffer_start = -KEPT_SAMPLES

    def add(self, audio: Audio) -> None:
        if self.end + len(audio) > self._buffer_start + len(self._buffer):
            self._drop_the_oldest()
        offset = self.end - self._buffer_start
        self._buffer[offset : offset + len(audio)] = audio
        self.end += len(audio)
        if audio.any():
            self.last_sound = self.end

    def erase(self) -> None:
        """Silences all that it holds. The positions stay as they are."""
        self._buffer[:] = 0

    def between(self, start: int, end: int) -> Audio:
        """Returns the samples between two positions. Those to come, or long gone, are silent."""
        audio = np.zeros(end - start, np.float32)
        first = max(start, self._buffer_start)
        last = min(end, self.end)
        if first < last and start < self.last_sound:
            kept = self._buffer[first - self._buffer_start : last - self._buffer_start]
            audio[first - start : last - start] = kept
        return audio

    def resampled(self, end: float, count: int) -> Audio:
        """Returns `count` samples at the microphone's rate, which finish at the position `end`.

        The method is polyphase windowed-sinc resampling with a fractional delay. A resampling
        library can't seek to a fraction of a sample, which following the clocks' drift needs.
        """
        start = end - count * RATE_RATIO
        whole_start = int(np.floor(start))
        whole_end = whole_start + int(count * RATE_RATIO) + 3
        source = self.between(whole_start - KERNEL_HALF_WIDTH, whole_end + KERNEL_HALF_WIDTH)
        resampled = np.zeros(count, np.float32)
        if not source.any():
            return resampled
        # The even samples share one fractional delay, and the odd samples share another. In each
        # of these two phases, a sample lies three of the speaker's samples after the last.
        for phase in (0, 1):
            kernel = _windowed_sinc(centre=start - whole_start + phase * RATE_RATIO)
            resampled[phase::2] = np.correlate(source, kernel)[::3][: count // 2]
        return resampled

    def _drop_the_oldest(self) -> None:
        self._buffer[:KEPT_SAMPLES] = self.between(self.end - KEPT_SAMPLES, self.end)
        self._buffer_start = self.end - KEPT_SAMPLES


def _windowed_sinc(centre: float) -> Audio:
    """Returns a low-pass kernel for the microphone's rate, shifted by `centre` samples."""
    distance = _TAPS - centre
    sinc = np.sinc(distance / RATE_RATIO) / RATE_RATIO
    hann_window = np.cos(distance * np.pi / _WINDOW_WIDTH) ** 2
    kernel: Audio = (sinc * hann_window).astype(np.float32)
    return kernel
