"""Takes out what lies below any voice: a steady offset, mains hum, thumps on the table."""

import numpy as np
import numpy.typing as npt

from offline_voice.sound.audio import FRAME, HEARING_RATE, Audio

BELOW_ANY_VOICE = 90  # Hz. A grown-up's lowest notes help the recogniser in noise.
ABOVE_THE_HUM = 230  # For measuring levels. Hum is strong up to its third harmonic, at 180 Hz.
ORDER = 8


def response(hertz: npt.NDArray[np.floating], cutoff: float) -> npt.NDArray[np.complexfloating]:
    """Butterworth's, which is steep and delays speech by next to nothing."""
    s = 1j * np.tan(np.pi * hertz / HEARING_RATE) / np.tan(np.pi * cutoff / HEARING_RATE)
    poles = 1j * np.exp(1j * np.pi * (np.arange(ORDER) + 0.5) / ORDER)
    return np.asarray(np.prod([s / (s - pole) for pole in poles], axis=0))


class HighPass:
    def __init__(self, cutoff: float = BELOW_ANY_VOICE) -> None:
        taps = np.fft.irfft(response(np.fft.rfftfreq(FRAME, 1 / HEARING_RATE), cutoff))
        self._taps = taps.astype(np.float32)
        self._before: Audio | None = None

    def __call__(self, frame: Audio) -> Audio:
        if self._before is None:  # An offset must not start with a click.
            self._before = 2 * frame[0] - frame[::-1]
        both, self._before = np.concatenate([self._before[1:], frame]), frame
        return np.convolve(both, self._taps, "valid")
