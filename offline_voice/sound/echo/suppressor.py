"""This module turns down the residual echo that subtracting the estimated echo leaves."""

from typing import NamedTuple

import numpy as np

from offline_voice.sound.audio import FRAME, Audio
from offline_voice.sound.echo.adaptive_filter import REVERB_DECAY
from offline_voice.sound.echo.spectra import BINS, FrameSpectra, Power, smoothed, spectrum_of

AVERAGED_FRAMES = 20
# An error with more than this many times the expected power holds a voice, or a wrong estimate.
UNEXPLAINED_RATIO = 4
UNEXPLAINED_SLOWDOWN = 10  # The averages learn this many times more slowly from such an error.
LEAST_POWER_GAIN = 0.04  # No bin is turned down by more than 14 dB.
ENVELOPE_DECAY = 0.6  # The echo's envelope keeps this share of its power from frame to frame.
SPECTRAL_SPREAD = 0.1  # Distortion may spread this share of the echo's mean power to any bin.
LEAST_EARLY_SHARE = 0.25  # At least this share of the error is not put down to late reverberation.
NOISE_MARGIN = 4  # The room's noise may have this many times the energy of its quietest frame.
NEGLIGIBLE_LEVEL = 1e-4


class Cleaned(NamedTuple):
    """This record holds a frame from the microphone with the game's own sound taken out."""

    audio: Audio
    residual_echo: float = 0.0  # This is the level of the game's own sound that may be left in it.


class ResidualEchoSuppressor:
    """The suppressor does spectral residual echo suppression.

    For each bin, it learns what share of the estimated echo usually stays in the error, and takes
    that much out by spectral subtraction. At first it expects all of the echo to stay.
    """

    def __init__(self) -> None:
        self.error_is_unexplained = False  # The latest error was too loud for residual echo.
        self._echo_envelope = np.zeros(BINS, np.float32)
        self._mean_residual_power = np.full(BINS, 1e-6, np.float32)
        self._mean_echo_power = np.full(BINS, 1e-6, np.float32)
        self._previous_frame = np.zeros(FRAME, np.float32)
        self._residual_level = 0.0

    def leakage(self, noise_floor_energy: float) -> float:
        """Returns the share of the echo's power that stays in the error, above the room's noise."""
        noise_power = NOISE_MARGIN * FRAME * noise_floor_energy  # By Parseval's theorem.
        residual_power = self._mean_residual_power.sum() - noise_power
        return float(residual_power / self._mean_echo_power.sum())

    def suppress(self, error: Audio, spectra: FrameSpectra, late_reverb_power: Power) -> Cleaned:
        """Turns down the bins in which the error may be the game's own sound."""
        error_power = smoothed(spectra.error_power)
        late_power = smoothed(late_reverb_power)
        self._follow_envelope(smoothed(spectra.echo_power))
        early_power = self._echo_envelope * self._mean_residual_power / self._mean_echo_power
        expected_power = early_power + late_power

        expected_total = expected_power.sum()
        self.error_is_unexplained = bool(error_power.sum() > UNEXPLAINED_RATIO * expected_total)
        self._residual_level = float(np.sqrt(expected_total)) / FRAME
        self._update_means(error_power, expected_power, late_power)

        power_gain = np.maximum(1 - expected_power / (error_power + 1e-12), LEAST_POWER_GAIN)
        spectrum = spectrum_of(error, self._previous_frame) * np.sqrt(power_gain)
        self._previous_frame = error
        suppressed = np.fft.irfft(spectrum)[FRAME:].astype(np.float32, copy=False)
        return Cleaned(suppressed, self._residual_level)

    def pass_through(self, frame: Audio) -> Cleaned:
        """Returns a frame that has no echo as it is, while the residual echo's level dies away."""
        self._previous_frame = frame
        self.error_is_unexplained = False
        if self._residual_level > NEGLIGIBLE_LEVEL:
            self._residual_level *= REVERB_DECAY**0.5  # A level is the root of a power.
        else:
            self._residual_level = 0.0
        return Cleaned(frame, self._residual_level)

    def _follow_envelope(self, echo_power: Power) -> None:
        """Lets the envelope rise with the echo at once, and fall slowly."""
        spread_power = echo_power + SPECTRAL_SPREAD * echo_power.mean()
        self._echo_envelope = np.maximum(spread_power, ENVELOPE_DECAY * self._echo_envelope)

    def _update_means(self, error_power: Power, expected_power: Power, late_power: Power) -> None:
        """Updates the running means. A faint echo teaches little, and so does a frame of speech."""
        echo_strength = float(min(self._echo_envelope.sum() / self._mean_echo_power.sum(), 1))
        rate = echo_strength / AVERAGED_FRAMES
        if self.error_is_unexplained:
            rate /= UNEXPLAINED_SLOWDOWN
        capped_power = np.minimum(error_power, UNEXPLAINED_RATIO * expected_power + 1e-9)
        early_power = np.maximum(capped_power - late_power, LEAST_EARLY_SHARE * capped_power)
        self._mean_residual_power += rate * (early_power - self._mean_residual_power)
        self._mean_echo_power += rate * (self._echo_envelope - self._mean_echo_power)
