"""A simulated room turns the speaker's sound and people's voices into the microphone's signal."""

from dataclasses import dataclass

import numpy as np
import soxr

from offline_voice.sound.audio import FRAME, HEARING_RATE, SPEAKING_RATE, SPEECH_LEVEL, Audio

SPEAKER_BLOCK = (
    FRAME * SPEAKING_RATE // HEARING_RATE
)  # The speaker plays this many samples in a frame.
CHILD_LEVEL = 0.03  # This is a voice's RMS level at the microphone.
HISS_LEVEL = 0.0005  # This is the microphone's own noise floor.
SPEECH_RANGE = 20  # A sample is speech if it is no more than this many times below the peak.

CLIPPING_LEVEL = 2.5 * SPEECH_LEVEL
CLIPPING_BIAS = 0.05  # It makes the clipping asymmetric, which adds even harmonics.

DIRECT_SOUND_SAMPLES = 40  # The rest of an impulse response is the room's reflections.
SPEECH_LOWEST_HZ = 150
SPEECH_ROLL_OFF_HZ = 700


@dataclass(frozen=True)
class Acoustics:
    """The acoustics say how the speaker's sound reaches the microphone as an echo."""

    louder_db: float = 0  # The echo is this much louder than the child.
    late_ms: int = 80  # It arrives this long after it was played.
    drift_ppm: float = 0  # The microphone's clock runs this much faster than the speaker's.
    distorted: bool = False  # The speaker clips, as a small one does when it is turned up.

    @property
    def echo_gain(self) -> float:
        """Returns the factor from the speaker's level to that of its echo."""
        return CHILD_LEVEL / SPEECH_LEVEL * 10 ** (self.louder_db / 20)


def reverberant(response: Audio) -> Audio:
    """Rescales a room's impulse response to a direct-to-reverberant ratio of 0 dB.

    Its reflections are then as strong together as the direct sound, and speech that is convolved
    with it keeps its level.
    """
    balanced = np.concatenate([np.zeros(DIRECT_SOUND_SAMPLES), response[DIRECT_SOUND_SAMPLES:]])
    balanced /= np.linalg.norm(balanced)
    balanced[0] = 1
    return (balanced / _gain_for_speech(balanced)).astype(np.float32)


def _gain_for_speech(response: Audio) -> float:
    """Returns the response's RMS gain, weighted by a rough long-term spectrum of speech."""
    hertz = np.fft.rfftfreq(len(response), 1 / HEARING_RATE)
    speech_power = 1 / (1 + (hertz / SPEECH_ROLL_OFF_HZ) ** 2)
    lowest_bin = SPEECH_LOWEST_HZ * len(response) // HEARING_RATE
    speech_power[:lowest_bin] = 0
    power_gain = np.abs(np.fft.rfft(response)) ** 2
    return np.sqrt(np.average(power_gain, weights=speech_power))


def is_speech(audio: Audio) -> np.ndarray:
    """Returns a mask of the samples that are loud enough not to be a pause."""
    magnitude = np.abs(audio)
    return magnitude > magnitude.max() / SPEECH_RANGE


def _soft_clipped(audio: Audio) -> Audio:
    """Applies asymmetric soft clipping, which distorts the game's speech by about 12%."""
    clipped = np.tanh(audio / CLIPPING_LEVEL + CLIPPING_BIAS) - np.tanh(CLIPPING_BIAS)
    return (clipped * CLIPPING_LEVEL).astype(np.float32)


class _StreamingConvolver:
    """It applies an impulse response frame by frame, by uniformly partitioned overlap-save."""

    def __init__(self, response: Audio) -> None:
        partitions = np.pad(response, (0, -len(response) % FRAME)).reshape(-1, FRAME)
        self._partition_spectra = np.fft.rfft(partitions, 2 * FRAME)
        self._input_spectra = np.zeros_like(self._partition_spectra)  # The newest is first.
        self._previous_frame = np.zeros(FRAME, np.float32)

    def convolve(self, frame: Audio) -> np.ndarray:
        self._input_spectra = np.roll(self._input_spectra, 1, axis=0)
        self._input_spectra[0] = np.fft.rfft(np.concatenate([self._previous_frame, frame]))
        self._previous_frame = frame
        spectrum = (self._input_spectra * self._partition_spectra).sum(axis=0)
        return np.fft.irfft(spectrum)[FRAME:]  # The first half has wrapped around.


class SimulatedRoom:
    """The room takes a block of the speaker's sound at a time, and gives a microphone frame.

    That frame is the sum of the speaker's echo, the people who are speaking, and hiss.
    """

    def __init__(self, acoustics: Acoustics, response: Audio, seed: int = 0) -> None:
        self.gain = acoustics.echo_gain  # Changing it is like turning the speaker's volume knob.
        self._is_distorted = acoustics.distorted
        self._rng = np.random.default_rng(seed)
        microphone_rate = HEARING_RATE * (1 + acoustics.drift_ppm * 1e-6)
        self._resampler = soxr.ResampleStream(SPEAKING_RATE, microphone_rate, num_channels=1)
        # The delay line holds sound that has been played, and has not yet reached the microphone.
        self._delay_line = np.zeros(acoustics.late_ms * HEARING_RATE // 1000, np.float32)
        self._reflections = _StreamingConvolver(response)
        self._voices_to_come = np.zeros(0, np.float32)

    def move_speaker(self, response: Audio) -> None:
        """Gives the echo another impulse response from now on."""
        self._reflections = _StreamingConvolver(response)

    def drop_out(self, seconds: float) -> None:
        """Makes the echo come that much later from now on, or sooner if `seconds` is negative."""
        samples = round(seconds * HEARING_RATE)
        if samples >= 0:
            self._delay_line = np.pad(self._delay_line, (samples, 0))
        else:
            self._delay_line = self._delay_line[-samples:]

    def speak(self, audio: Audio) -> None:
        """Has somebody begin to say it now, at a child's level, over anybody who is speaking."""
        voice = audio * CHILD_LEVEL / audio[is_speech(audio)].std()
        overhang = max(len(voice) - len(self._voices_to_come), 0)
        self._voices_to_come = np.pad(self._voices_to_come, (0, overhang))
        self._voices_to_come[: len(voice)] += voice

    def frame(self, played: Audio) -> Audio:
        """Returns what the microphone picks up while the speaker plays this block."""
        heard = self._echo(played)
        voices, self._voices_to_come = np.split(self._voices_to_come, [FRAME])
        heard[: len(voices)] += voices
        hiss = self._rng.normal(0, HISS_LEVEL, FRAME)
        return (heard + hiss).astype(np.float32)

    def _echo(self, played: Audio) -> np.ndarray:
        if self._is_distorted:
            played = _soft_clipped(played)
        resampled = self._resampler.resample_chunk(played)
        self._delay_line = np.concatenate([self._delay_line, resampled])
        has_run_dry = len(self._delay_line) < FRAME
        if has_run_dry:
            self.drop_out(FRAME / HEARING_RATE)
        arriving, self._delay_line = np.split(self._delay_line, [FRAME])
        return self.gain * self._reflections.convolve(arriving)
