"""These helpers give every step of the echo canceller the same view of a frame's spectrum."""

from typing import NamedTuple, Self

import numpy as np
import numpy.typing as npt

from offline_voice.sound.audio import FRAME, Audio

BINS = FRAME + 1  # Each FFT is two frames long, as the overlap-save method needs.
BIN_FREQUENCIES = np.linspace(0, np.pi, BINS, dtype=np.float32)  # They are in radians per sample.
_SILENT_FRAME = np.zeros(FRAME, np.float32)
_SMOOTHING_KERNEL = np.hanning(11).astype(np.float32) / 5  # It adds up to one.

Spectrum = npt.NDArray[np.complex64]
Power = npt.NDArray[np.float32]  # A power spectrum has one value for each bin.


def spectrum_of(frame: Audio, previous: Audio = _SILENT_FRAME) -> Spectrum:
    """Returns the FFT of the previous frame followed by this one."""
    return np.fft.rfft(np.concatenate([previous, frame])).astype(np.complex64, copy=False)


def power_of(spectrum: Spectrum) -> Power:
    return spectrum.real**2 + spectrum.imag**2


def smoothed(bins: Power | Spectrum) -> Power:
    """Averages each bin with its neighbours."""
    return np.asarray(np.convolve(bins, _SMOOTHING_KERNEL, "same"))


class FrameSpectra(NamedTuple):
    """This record holds the spectra of one frame's estimated echo and of its error."""

    echo: Spectrum
    error: Spectrum
    echo_power: Power
    error_power: Power

    @classmethod
    def of(cls, echo: Audio, error: Audio) -> Self:
        echo_spectrum = spectrum_of(echo)
        error_spectrum = spectrum_of(error)
        return cls(echo_spectrum, error_spectrum, power_of(echo_spectrum), power_of(error_spectrum))
