"""This module tracks the clock drift between the speaker and the microphone."""

import numpy as np

from offline_voice.sound.audio import FRAME
from offline_voice.sound.echo.reference import RATE_RATIO
from offline_voice.sound.echo.spectra import BIN_FREQUENCIES, FrameSpectra, Power

LARGEST_CLOCK_ERROR = 150e-6  # Two devices' clocks differ by up to 150 parts in a million.

# The variances are in the speaker's samples, squared.
INITIAL_DRIFT_VARIANCE = (LARGEST_CLOCK_ERROR * FRAME * RATE_RATIO) ** 2
DRIFT_VARIANCE_AFTER_A_JUMP = (LARGEST_CLOCK_ERROR * FRAME / 5) ** 2
POSITION_VARIANCE_AFTER_A_JUMP = 1.0
POSITION_PROCESS_NOISE = 1e-5
DRIFT_PROCESS_NOISE = 1e-10
LEAST_MEASUREMENT_VARIANCE = 1e-3
# One frame is trusted this many times less than its bins would deserve if they were independent.
MEASUREMENT_NOISE_INFLATION = 30


class DriftTracker:
    """The drift tracker follows the position in the reference whose echo is arriving now.

    It is a Kalman filter with two states, the position and the drift.
    """

    def __init__(self) -> None:
        self.position = 0.0
        self._drift = 0.0  # The speaker gains this many samples on the microphone in each frame.
        self._covariance = np.diag([0.0, INITIAL_DRIFT_VARIANCE])

    def jump_to(self, position: float) -> None:
        """Takes a newly measured position. It keeps the drift, but is less sure of it."""
        self.position = position
        drift_variance = max(self._covariance[1, 1], DRIFT_VARIANCE_AFTER_A_JUMP)
        self._covariance = np.diag([POSITION_VARIANCE_AFTER_A_JUMP, drift_variance])

    def advance(self) -> None:
        """Moves on by one frame, which is the Kalman filter's prediction step."""
        self.position += FRAME * RATE_RATIO + self._drift
        position_variance = self._covariance.item(0, 0)
        drift_variance = self._covariance.item(1, 1)
        cross = self._covariance.item(0, 1) + drift_variance
        position_variance = position_variance + 2 * cross - drift_variance
        self._covariance[:] = [
            [position_variance + POSITION_PROCESS_NOISE, cross],
            [cross, drift_variance + DRIFT_PROCESS_NOISE],
        ]

    def adapt(self, spectra: FrameSpectra, noise_power: Power) -> None:
        """Corrects the position and the drift by the timing error that one frame shows."""
        samples_early, information = _timing_error(spectra, noise_power)
        innovation_variance = (
            self._covariance[0, 0]
            + MEASUREMENT_NOISE_INFLATION / information
            + LEAST_MEASUREMENT_VARIANCE
        )
        kalman_gain = self._covariance[0] / innovation_variance
        self.position += kalman_gain[0] * samples_early
        self._drift += kalman_gain[1] * samples_early
        self._covariance -= np.outer(kalman_gain, self._covariance[0])


def _timing_error(spectra: FrameSpectra, noise_power: Power) -> tuple[float, float]:
    """Returns by how many of the speaker's samples the echo came early, and how sure that is.

    An echo that comes a little early leaves its own derivative in the error. This is the weighted
    least-squares fit of that derivative, and the Fisher information of the fit.
    """
    weights = BIN_FREQUENCIES / (noise_power + 1e-9)
    information = float((weights * BIN_FREQUENCIES) @ spectra.echo_power) + 1e-9
    correlation = float(weights @ (spectra.echo.conj() * spectra.error).imag)
    return RATE_RATIO * correlation / information, information
