"""This module scores a child's tractor noise in the contest: longer, deeper, more chugging wins."""

from collections.abc import Callable

import numpy as np

from offline_voice.sound.audio import FRAME_SECONDS, HEARING_RATE, Audio, frames, level
from skill import Command, Intent

# These say when a child's go begins and ends.
FAINTEST_NOISE_LEVEL = 0.002
WAIT_SECONDS = 6  # A child who hasn't begun by then scores 0.
ENDING_PAUSE_SECONDS = 0.8
SHORTEST_NOISE_SECONDS = 0.2
LONGEST_NOISE_SECONDS = 8
LONGEST_COMMAND_SECONDS = 2  # Anything longer is no command, whatever it sounds like.

# These make the score.
POINTS_PER_SECOND = 100
RUMBLE_BELOW_HZ = 500
SLOWEST_CHUG_HZ = 3
FASTEST_CHUG_HZ = 30
ENVELOPE_RATE_HZ = 100

# These tell an engine from talk.
SPECTRA_PER_SECOND = 40  # So the bins of each spectrum are also 40 Hz apart.
BAND_STARTS_HZ = np.array([120, 480, 800, 1200, 1800, 2600, 3800, 5400])
PAUSE_RATIO = 12  # A window that is this far below the loudest is a pause.
STRETCH_SPECTRA = 6  # A stretch is 150 ms, or about a syllable.
TALK_DISTANCE_DB = 4.5  # Nine in ten spoken sentences change by more than this.


class NoiseTurn:
    """This is one child's go. An engine noise is no speech, so it is found by its level alone."""

    def __init__(self, loud_level: float, is_talk: Callable[[Audio], bool]) -> None:
        """Frames above `loud_level` are noise. `is_talk` asks a recogniser if a sound is words."""
        self._loud_level = max(loud_level, FAINTEST_NOISE_LEVEL)
        self._is_talk = is_talk
        self._waited_frames = 0
        self._forget_the_noise()

    @property
    def seconds(self) -> float:
        """How long the noise has lasted so far, without the pause at its end."""
        return (len(self._frames) - self._pause_frames) * FRAME_SECONDS

    def may_be(self, command: Command) -> bool:
        """Whether the sound so far may really be that command, and not a misheard engine."""
        is_only_a_noise = command.intent in (Intent.UNCLEAR, Intent.ENGINE_NOISE)
        return self.seconds < LONGEST_COMMAND_SECONDS and not is_only_a_noise

    def hear(self, frame: Audio) -> int | None:
        """Takes the next frame, and returns the score once the go is over. Silence scores 0."""
        is_loud = level(frame) > self._loud_level
        self._waited_frames += 1
        has_begun = is_loud or bool(self._frames)
        if not has_begun:
            has_timed_out = self._waited_frames * FRAME_SECONDS > WAIT_SECONDS
            return 0 if has_timed_out else None

        self._frames.append(frame)
        if is_loud:
            self._loud_frames += 1
            self._pause_frames = 0
        else:
            self._pause_frames += 1
        has_stopped = self._pause_frames * FRAME_SECONDS >= ENDING_PAUSE_SECONDS
        if has_stopped or self.seconds >= LONGEST_NOISE_SECONDS:
            return self._score_or_keep_waiting()
        return None

    def _score_or_keep_waiting(self) -> int | None:
        """Scores the finished noise. If it was only a clatter or talk, the go stays open."""
        if self._loud_frames * FRAME_SECONDS < SHORTEST_NOISE_SECONDS:
            self._forget_the_noise()
            return None
        noise = np.concatenate(self._frames[: len(self._frames) - self._pause_frames])
        if keeps_changing(noise) and self._is_talk(noise):
            self._forget_the_noise()
            self._waited_frames = 0  # After a parent's prompt, the child gets the whole wait again.
            return None
        return score(noise)

    def _forget_the_noise(self) -> None:
        self._frames: list[Audio] = []  # They run from the first loud one, and include pauses.
        self._loud_frames = 0
        self._pause_frames = 0  # So many quiet frames have come since the last loud one.


def score(noise: Audio) -> int:
    """Gives 100 points a second, up to doubled by rumble and chug. Loudness earns nothing."""
    points = POINTS_PER_SECOND * len(noise) / HEARING_RATE
    bonus = (_rumble(noise) + _chug(noise)) / 2
    return round(points * float(1 + bonus))


def _rumble(noise: Audio) -> np.floating:
    """Returns the share of the noise's power that lies at low frequencies, from 0 to 1."""
    power = np.abs(np.fft.rfft(noise - noise.mean())) ** 2
    is_low = np.fft.rfftfreq(len(noise), 1 / HEARING_RATE) < RUMBLE_BELOW_HZ
    share: np.floating = power[is_low].sum() / max(power.sum(), 1e-12)
    return share


def _chug(noise: Audio) -> np.floating:
    """Returns how deeply the loudness pulses at an engine's rates, from 0 to 1.

    That is the modulation depth, read from the spectrum of the amplitude envelope.
    """
    envelope = frames(noise, HEARING_RATE // ENVELOPE_RATE_HZ).std(axis=1) + 1e-9
    modulation = np.abs(np.fft.rfft(envelope / envelope.mean())) / len(envelope)
    rates_hz = np.fft.rfftfreq(len(envelope), 1 / ENVELOPE_RATE_HZ)
    is_a_chug_rate = (rates_hz >= SLOWEST_CHUG_HZ) & (rates_hz <= FASTEST_CHUG_HZ)
    depth: np.floating = np.minimum(2 * np.linalg.norm(modulation[is_a_chug_rate]), 1)
    return depth


def keeps_changing(noise: Audio) -> bool:
    """Whether most stretches of the sound are unlike any other, as they are in talk.

    An engine is one sound, held or repeated, so each stretch has a near twin somewhere.
    """
    windows = frames(noise, HEARING_RATE // SPECTRA_PER_SECOND)
    levels = windows.std(axis=1)
    sounding_windows = windows[levels > levels.max() / PAUSE_RATIO]
    is_too_short_to_tell = len(sounding_windows) < 3 * STRETCH_SPECTRA
    if is_too_short_to_tell:
        return False
    distances_db = _distances_to_nearest_stretch(_band_spectra_db(sounding_windows))
    return bool(np.median(distances_db) > TALK_DISTANCE_DB)


def _band_spectra_db(windows: Audio) -> Audio:
    """Returns each band's share of each window's power, in decibels. Loudness doesn't show."""
    power = np.abs(np.fft.rfft(windows * np.hanning(windows.shape[1]))) ** 2
    band_power = np.add.reduceat(power, BAND_STARTS_HZ // SPECTRA_PER_SECOND, axis=1)
    shares = band_power / band_power.sum(axis=1, keepdims=True)
    return np.asarray(10 * np.log10(shares + 1e-4))


def _distances_to_nearest_stretch(spectra_db: Audio) -> Audio:
    """Returns each stretch's distance to the most similar stretch that doesn't overlap it.

    It takes the matrix of log-spectral distances between windows, and averages along diagonals.
    """
    between_windows = np.sqrt(((spectra_db[:, None] - spectra_db) ** 2).mean(axis=2))
    count = len(spectra_db) - STRETCH_SPECTRA + 1
    shifted = [
        between_windows[offset : offset + count, offset : offset + count]
        for offset in range(STRETCH_SPECTRA)
    ]
    between_stretches = np.mean(shifted, axis=0)
    starts = np.arange(count)
    overlapping = np.abs(starts[:, None] - starts) < STRETCH_SPECTRA
    between_stretches[overlapping] = np.inf
    return np.asarray(between_stretches.min(axis=1))
