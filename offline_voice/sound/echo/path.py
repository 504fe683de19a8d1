"""The way from speaker to microphone, learnt by Kalman filters: its shape and its timing."""

import itertools

import numpy as np
import numpy.typing as npt

from offline_voice.sound.audio import FRAME, Audio
from offline_voice.sound.echo.tape import STEP

PARTS = 12  # Frames of a room's echoes.
RINGING = 0.75  # Of its power, the most that a living room keeps from one frame to the next.
MEMORY, TRIM_EVERY = 0.9995, 4
BINS = FRAME + 1
ANGLES = np.linspace(0, np.pi, BINS, dtype=np.float32)
USUAL_PEAK, MOST_SQUASH = 0.2, 2.0
MOST_DRIFT = 150e-6  # Between two devices' clocks.

Spectrum = npt.NDArray[np.complex64]


def spectrum_of(*frames: Audio) -> Spectrum:
    """Of two frames, of which a missing first one is silent."""
    both = np.concatenate([np.zeros(FRAME, np.float32), *frames][-2:])
    return np.fft.rfft(both).astype(np.complex64, copy=False)


def power_of(spectrum: Spectrum) -> Audio:
    return spectrum.real**2 + spectrum.imag**2


class Shape:
    """Turns what was played into its echo: a small speaker squashes the peaks, and then a filter,
    in parts that are each a frame long, stands for the room."""

    def __init__(self) -> None:
        self.other = np.ones(BINS, np.float32)  # The power of all that isn't echo.
        self.late = np.zeros(BINS, np.float32)  # The power of echoes too late for the filter.
        self._recent = np.zeros((2, PARTS, BINS), np.complex64)  # The sound, and its peaks.
        self._previous = np.zeros((2, FRAME), np.float32)
        self._filter = np.zeros((PARTS, BINS), np.complex64)
        self._doubt = np.zeros((PARTS, BINS), np.float32)
        self._turns = itertools.cycle(range(TRIM_EVERY))
        self._squash, self._squash_doubt = 0.0, 0.1

    def doubt(self, gain: float) -> None:
        """Makes it learn quickly again, for an echo about `gain` times as strong as the sound."""
        self._doubt[:] = np.maximum(self._doubt, gain**2 * 0.6 ** np.arange(PARTS)[:, None])

    def echo_of(self, played: Audio) -> Audio | None:
        """None once the room has fallen silent."""
        if not (played.any() or self._recent[0, :, 1].any()):
            self.late *= RINGING
            return None
        now = np.stack([played, played * (np.abs(played) - USUAL_PEAK)])
        self._recent[:, 1:] = self._recent[:, :-1]
        self._recent[:, 0], self._previous = np.fft.rfft(np.hstack([self._previous, now])), now
        self.late[:] = RINGING * (self.late + power_of(self._filter[-1] * self._recent[0, -1]) / 2)
        plain, self._peaks = np.fft.irfft((self._recent * self._filter).sum(axis=1))[:, FRAME:]
        return np.asarray(plain + self._squash * self._peaks, np.float32)

    def learn(self, left_over: Spectrum) -> None:
        sound = self._recent[0] + np.float32(self._squash) * self._recent[1]
        power = power_of(sound)
        self.other = (self.other + power_of(left_over)) / 2
        gain = self._doubt / ((self._doubt * power).sum(axis=0) + 2 * self.other + 1e-9)
        self._filter += gain * left_over * sound.conj()
        # A part must stay a frame long. Trimming is costly, so they take turns.
        turn = self._filter[next(self._turns) :: TRIM_EVERY]
        turn[:] = np.fft.rfft(np.fft.irfft(turn)[:, :FRAME], 2 * FRAME)
        self._doubt *= MEMORY**2 * (1 - gain * power / 2)
        self._doubt += (1 - MEMORY**2) * power_of(self._filter)

        peaks, weights = spectrum_of(self._peaks), 1 / (30 * self.other + 1e-9)
        self._squash_doubt = 1 / (1 / self._squash_doubt + float(weights @ power_of(peaks))) + 1e-4
        self._squash += self._squash_doubt * float(weights @ (peaks.conj() * left_over).real)
        self._squash = min(max(self._squash, -MOST_SQUASH), MOST_SQUASH)


class Timing:
    """The place in the speaker's sound that the microphone has reached, as their clocks drift."""

    def __init__(self) -> None:
        self.place = 0.0
        self._drift = 0.0  # The speaker's samples gained in each frame.
        self._doubt = np.diag([0.0, (MOST_DRIFT * FRAME * STEP) ** 2])

    def jump(self, place: float) -> None:
        self.place = place
        self._doubt = np.diag([1.0, max(self._doubt[1, 1], (MOST_DRIFT * FRAME / 5) ** 2)])

    def advance(self) -> None:
        self.place += FRAME * STEP + self._drift
        (place, both), (_, drift) = self._doubt.tolist()
        both += drift
        self._doubt[:] = [[place + 2 * both - drift + 1e-5, both], [both, drift + 1e-10]]

    def learn(self, echo: Spectrum, left_over: Spectrum, other: Audio) -> None:
        """An echo that comes a little early leaves its own slope behind."""
        weights = ANGLES / (other + 1e-9)
        sureness = float((weights * ANGLES) @ power_of(echo)) + 1e-9
        early = STEP * float(weights @ (echo.conj() * left_over).imag) / sureness
        gain = self._doubt[0] / (self._doubt[0, 0] + 30 / sureness + 1e-3)
        self.place += gain[0] * early
        self._drift += gain[1] * early
        self._doubt -= np.outer(gain, self._doubt[0])
