"""This module learns the echo path, which is all that lies between speaker and microphone.

The model has two stages. A memoryless nonlinearity stands for a small speaker that squashes the
peaks, and then a linear filter stands for the room.
"""

import itertools

import numpy as np

from offline_voice.sound.audio import FRAME, Audio
from offline_voice.sound.echo.spectra import (
    BINS,
    FrameSpectra,
    Power,
    Spectrum,
    power_of,
    spectrum_of,
)

PARTITIONS = 12  # Each is a frame long, so the filter covers 384 ms of a room's echoes.
# A living room's reverberation keeps at most this share of its power from one frame to the next.
REVERB_DECAY = 0.75
# Before it has learnt anything, the filter expects this ratio of power between its partitions.
PRIOR_DECAY = 0.6
# The Kalman filter's transition factor is just below one, because a room changes slowly.
TRANSITION = 0.9995
CONSTRAINT_PERIOD = 4  # Each partition is constrained once in this many updates.

TYPICAL_PEAK = 0.2  # The nonlinearity leaves a sample of this size unchanged.
STRONGEST_DISTORTION = 2.0
INITIAL_DISTORTION_VARIANCE = 0.1
DISTORTION_PROCESS_NOISE = 1e-4
# One frame is trusted this many times less than its bins would deserve if they were independent.
DISTORTION_NOISE_INFLATION = 30

# The filter has two inputs, which are stacked so that one FFT serves both.
_LINEAR = 0
_NONLINEAR = 1


class SpeakerDistortion:
    """The speaker's distortion is a memoryless nonlinearity, `x + strength * term(x)`.

    A scalar Kalman filter learns its strength.
    """

    def __init__(self) -> None:
        self.strength = 0.0
        self._variance = INITIAL_DISTORTION_VARIANCE

    @staticmethod
    def term(reference: Audio) -> Audio:
        return np.asarray(reference * (np.abs(reference) - TYPICAL_PEAK), np.float32)

    def adapt(self, echo_of_term: Spectrum, error: Spectrum, noise_power: Power) -> None:
        """Changes the strength by as much of the term's echo as the error still holds."""
        weights = 1 / (DISTORTION_NOISE_INFLATION * noise_power + 1e-9)
        information = float(weights @ power_of(echo_of_term))
        correlation = float(weights @ (echo_of_term.conj() * error).real)
        self._variance = 1 / (1 / self._variance + information) + DISTORTION_PROCESS_NOISE
        strength = self.strength + self._variance * correlation
        self.strength = min(max(strength, -STRONGEST_DISTORTION), STRONGEST_DISTORTION)


class AdaptiveFilter:
    """The adaptive filter estimates the echo of the reference, and learns from its error.

    It is a partitioned-block frequency-domain adaptive Kalman filter. Each partition filters one
    of the latest frames by overlap-save, and the echo is their sum. The Kalman gain falls when the
    error is loud, so the filter needs no double-talk detector to stay right while a child speaks.
    """

    def __init__(self) -> None:
        # The observation noise is all that the filter can't explain, voices included.
        self.noise_power: Power = np.ones(BINS, np.float32)
        # The late reverberation is the echo that arrives after the last partition.
        self.late_reverb_power: Power = np.zeros(BINS, np.float32)
        self._weights = np.zeros((PARTITIONS, BINS), np.complex64)
        self._variance = np.zeros((PARTITIONS, BINS), np.float32)  # Each weight has its own.
        self._input_spectra = np.zeros((2, PARTITIONS, BINS), np.complex64)  # The newest is first.
        self._previous_inputs = np.zeros((2, FRAME), np.float32)
        self._constraint_turns = itertools.cycle(range(CONSTRAINT_PERIOD))
        self._distortion = SpeakerDistortion()
        self._nonlinear_echo = np.zeros(FRAME, np.float32)

    def raise_uncertainty(self, echo_gain: float) -> None:
        """Makes it learn quickly again, for an echo about `echo_gain` times the reference."""
        prior_variance = echo_gain**2 * PRIOR_DECAY ** np.arange(PARTITIONS)[:, None]
        self._variance[:] = np.maximum(self._variance, prior_variance)

    def estimate_echo(self, reference: Audio) -> Audio | None:
        """Takes the reference's next frame, and returns its echo, or None if that has died away."""
        if not (reference.any() or self._holds_sound()):
            self.late_reverb_power *= REVERB_DECAY
            return None
        self._shift_in(reference)
        self._update_late_reverb()
        echo_spectra = (self._input_spectra * self._weights).sum(axis=1)
        echoes = np.fft.irfft(echo_spectra)[:, FRAME:]  # Overlap-save keeps the second half.
        self._nonlinear_echo = echoes[_NONLINEAR]
        echo = echoes[_LINEAR] + self._distortion.strength * self._nonlinear_echo
        return np.asarray(echo, np.float32)

    def adapt(self, spectra: FrameSpectra) -> None:
        """Learns from the error of the latest estimate."""
        self.noise_power = (self.noise_power + spectra.error_power) / 2
        self._update_weights(spectra.error)
        self._distortion.adapt(spectrum_of(self._nonlinear_echo), spectra.error, self.noise_power)

    def _holds_sound(self) -> bool:
        """Tells whether any partition's input has sound in it. One bin is enough to show that."""
        return bool(self._input_spectra[_LINEAR, :, 1].any())

    def _shift_in(self, reference: Audio) -> None:
        """Moves each frame on to the next partition, and gives the first one the new frame."""
        inputs = np.stack([reference, self._distortion.term(reference)])
        self._input_spectra[:, 1:] = self._input_spectra[:, :-1]
        self._input_spectra[:, 0] = np.fft.rfft(np.hstack([self._previous_inputs, inputs]))
        self._previous_inputs = inputs

    def _update_late_reverb(self) -> None:
        """Lets the last partition's echo ring on, with an exponential decay."""
        last_echo = self._weights[-1] * self._input_spectra[_LINEAR, -1]
        frame_power = power_of(last_echo) / 2  # The spectrum spans two frames.
        self.late_reverb_power[:] = REVERB_DECAY * (self.late_reverb_power + frame_power)

    def _update_weights(self, error: Spectrum) -> None:
        """Runs one Kalman step. Its factors of two arise because the error fills half an FFT."""
        strength = np.float32(self._distortion.strength)
        distorted = self._input_spectra[_LINEAR] + strength * self._input_spectra[_NONLINEAR]
        input_power = power_of(distorted)

        # Correct the weights.
        misfit_power = (self._variance * input_power).sum(axis=0)
        step_size = self._variance / (misfit_power + 2 * self.noise_power + 1e-9)
        self._weights += step_size * error * distorted.conj()
        self._constrain_some_partitions()

        # Their variance shrinks by what was learnt, and grows by what the room may change.
        self._variance *= TRANSITION**2 * (1 - step_size * input_power / 2)
        self._variance += (1 - TRANSITION**2) * power_of(self._weights)

    def _constrain_some_partitions(self) -> None:
        """Applies the gradient constraint, which cuts an impulse response back to one frame.

        It costs two FFTs for each partition, so the partitions take turns.
        """
        partitions = self._weights[next(self._constraint_turns) :: CONSTRAINT_PERIOD]
        impulse_responses = np.fft.irfft(partitions)[:, :FRAME]
        partitions[:] = np.fft.rfft(impulse_responses, 2 * FRAME)
