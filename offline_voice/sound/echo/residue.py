"""What subtracting the echo leaves: how much to expect, and whether it shows a wrong echo."""

from typing import NamedTuple

import numpy as np

from offline_voice.sound.audio import FRAME, Audio
from offline_voice.sound.echo.path import ANGLES, BINS, RINGING, Spectrum, power_of, spectrum_of

LEARNING_FRAMES, CHECKED_FRAMES = 20, 10
SURPRISE = 4  # Times the expected power. Beyond it lies a voice, or a wrong echo.
SOFTEST = 0.04
MOST_IN_COMMON = 0.35
_SMOOTHING = np.hanning(11).astype(np.float32) / 5
_WHITENING = np.minimum(ANGLES + 0.1, 1) ** 2  # Chance agrees less often on a flat spectrum.


class Cleaned(NamedTuple):
    audio: Audio
    residual_echo: float = 0.0  # The level of the game's own sound that may be left in it.


def _smooth(bins: Audio | Spectrum) -> Audio:
    return np.asarray(np.convolve(bins, _SMOOTHING, "same"))


class Residue:
    """It starts by expecting that nothing is taken out."""

    def __init__(self) -> None:
        self.is_surprised = False
        self._ringing = np.zeros(BINS, np.float32)
        self._left, self._echo = np.full((2, BINS), 1e-6, np.float32)  # Usual powers.
        self._lately = np.zeros((3, BINS), np.complex64)
        self._previous = np.zeros(FRAME, np.float32)
        self._residual_echo = 0.0

    def leak(self, quiet: float) -> float:
        """The share of the echo that is left, above a quiet frame's energy."""
        return float((self._left.sum() - 4 * FRAME * quiet) / self._echo.sum())

    def shows_a_wrong_echo(self) -> bool:
        """What is left of a right echo has nothing in common with it, whoever else is talking.

        After a dropout, a change of volume or a moved speaker, it has.
        """
        if not self.is_surprised:
            return False
        common, echo, left = self._lately * _WHITENING
        explained = np.sum(np.abs(_smooth(common)) ** 2 / (_smooth(echo.real) + 1e-12))
        missing = -common.real.sum() / (echo.real.sum() + 1e-12)
        by_chance = np.sqrt(left.real.sum() / (echo.real.sum() + 1e-12)) / 3
        return bool(explained > MOST_IN_COMMON * left.real.sum() or missing > max(0.5, by_chance))

    def soften(self, left_over: Audio, echo: Spectrum, left: Spectrum, late: Audio) -> Cleaned:
        """Turns down the pitches at which what is left may be the game's own."""
        powers = power_of(echo), power_of(left)
        self._lately *= 1 - 1 / CHECKED_FRAMES
        self._lately += (left * echo.conj(), *powers)
        fresh, power, late = map(_smooth, (*powers, late))
        self._ringing = np.maximum(fresh + 0.1 * fresh.mean(), 0.6 * self._ringing)
        expected = self._ringing * self._left / self._echo + late
        self._learn(power, expected, late)

        mask = np.sqrt(np.maximum(1 - expected / (power + 1e-12), SOFTEST))
        softened = np.fft.irfft(spectrum_of(self._previous, left_over) * mask)[FRAME:]
        self._previous, self._residual_echo = left_over, float(np.sqrt(expected.sum())) / FRAME
        return Cleaned(softened.astype(np.float32, copy=False), self._residual_echo)

    def fade(self, frame: Audio) -> Cleaned:
        """For a frame with no echo."""
        self._previous, self.is_surprised = frame, False
        self._residual_echo = (
            self._residual_echo * RINGING**0.5 if self._residual_echo > 1e-4 else 0.0
        )
        return Cleaned(frame, self._residual_echo)

    def _learn(self, power: Audio, expected: Audio, late: Audio) -> None:
        self.is_surprised = bool(power.sum() > SURPRISE * expected.sum())
        weight = float(min(self._ringing.sum() / self._echo.sum(), 1)) / LEARNING_FRAMES
        weight /= 10 if self.is_surprised else 1
        left = np.minimum(power, SURPRISE * expected + 1e-9)
        self._left += weight * (np.maximum(left - late, left / 4) - self._left)
        self._echo += weight * (self._ringing - self._echo)
