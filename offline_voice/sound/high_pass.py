"""A Butterworth high-pass filter takes out what lies below any voice: an offset, hum and thumps."""

import numpy as np
import numpy.typing as npt

from offline_voice.sound.audio import FRAME, HEARING_RATE, Audio

# The cut-off frequencies are in hertz.
BELOW_ANY_VOICE = 90  # This keeps a grown-up's lowest notes, which help the recogniser in noise.
ABOVE_THE_HUM = 230  # Levels are measured above this. Hum is strong up to its harmonic at 180 Hz.
ORDER = 8


def response(hertz: npt.NDArray[np.floating], cutoff: float) -> npt.NDArray[np.complexfloating]:
    """Returns the filter's complex gain at each frequency.

    A Butterworth filter is steep, and delays speech by next to nothing.
    """
    # The bilinear transform maps each frequency to the analogue filter's variable, s.
    s = 1j * np.tan(np.pi * hertz / HEARING_RATE) / np.tan(np.pi * cutoff / HEARING_RATE)
    # The poles are evenly spaced on the left half of the unit circle.
    poles = 1j * np.exp(1j * np.pi * (np.arange(ORDER) + 0.5) / ORDER)
    return np.asarray(np.prod([s / (s - pole) for pole in poles], axis=0))


class HighPass:
    """This filter is called with each frame of a stream in turn.

    It convolves them with one frame of the Butterworth filter's impulse response.
    """

    def __init__(self, cutoff: float = BELOW_ANY_VOICE) -> None:
        hertz = np.fft.rfftfreq(FRAME, 1 / HEARING_RATE)
        self._impulse_response = np.fft.irfft(response(hertz, cutoff)).astype(np.float32)
        self._previous_frame: Audio | None = None

    def __call__(self, frame: Audio) -> Audio:
        if self._previous_frame is None:
            # An odd reflection stands in for the past, so that an offset doesn't start as a click.
            self._previous_frame = 2 * frame[0] - frame[::-1]
        with_history = np.concatenate([self._previous_frame[1:], frame])
        self._previous_frame = frame
        return np.convolve(with_history, self._impulse_response, "valid")
