"""This module tells a change in the echo path from a voice. Both make the error loud."""

import numpy as np

from offline_voice.sound.echo.spectra import BIN_FREQUENCIES, BINS, FrameSpectra, smoothed

AVERAGED_FRAMES = 10
# The path has changed if the estimated echo explains more than this share of the error.
COHERENCE_THRESHOLD = 0.35
# It has also changed if more than this share of the estimated echo never arrived.
MISSING_ECHO_THRESHOLD = 0.5
# A voice correlates with the echo by accident, by up to its relative amplitude divided by this.
ACCIDENTAL_CORRELATION_DIVISOR = 3
# Pre-emphasis turns the strong low bins down, since flat spectra agree less often by accident.
_PRE_EMPHASIS = np.minimum(BIN_FREQUENCIES + 0.1, 1) ** 2


class CoherenceTest:
    """The coherence test compares the error with the estimated echo, over the last few frames.

    While the estimate is right they have nothing in common, whoever else is talking. After a
    dropout, a change of volume or a moved speaker, they have.
    """

    def __init__(self) -> None:
        self._cross_spectrum = np.zeros(BINS, np.complex64)
        self._echo_power = np.zeros(BINS, np.float32)
        self._error_power = np.zeros(BINS, np.float32)

    def add(self, spectra: FrameSpectra) -> None:
        kept = 1 - 1 / AVERAGED_FRAMES
        self._cross_spectrum = kept * self._cross_spectrum + spectra.error * spectra.echo.conj()
        self._echo_power = kept * self._echo_power + spectra.echo_power
        self._error_power = kept * self._error_power + spectra.error_power

    def shows_a_changed_path(self) -> bool:
        cross_spectrum = self._cross_spectrum * _PRE_EMPHASIS
        echo_power = self._echo_power * _PRE_EMPHASIS
        echo_energy = echo_power.sum() + 1e-12
        error_energy = (self._error_power * _PRE_EMPHASIS).sum()

        coherent_power = np.abs(smoothed(cross_spectrum)) ** 2 / (smoothed(echo_power) + 1e-12)
        if coherent_power.sum() > COHERENCE_THRESHOLD * error_energy:
            return True

        # Subtracting an echo that never arrived leaves that echo in the error, upside down.
        missing_share = -cross_spectrum.real.sum() / echo_energy
        accidental_share = np.sqrt(error_energy / echo_energy) / ACCIDENTAL_CORRELATION_DIVISOR
        return bool(missing_share > max(MISSING_ECHO_THRESHOLD, accidental_share))
