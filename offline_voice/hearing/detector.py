"""This module tracks the room's noise floor, and runs the voice activity detector (VAD)."""

from collections import deque
from functools import cache

import numpy as np

from offline_voice.hearing.models import BUILT_IN
from offline_voice.sound.audio import FRAME, QUIETEST, Audio, in_frames, level

NOISE_FLOOR_SECONDS = 5
NOISE_FLOOR_QUANTILE = 1 / 6  # For at least this share of the time, only the room is heard.
PAUSE_PERCENT = 10  # Even in unbroken speech, about so many frames in a hundred are pauses.

WEIGHTS = BUILT_IN / "detector.npz"  # training/detector.py writes this file.
ENCODER_LAYERS = ("conv1", "conv2", "conv3", "conv4")
OVERLAP_SAMPLES = 64  # The network also sees this much of the frame before.

# Automatic gain control brings the loudest recent frame to the target level.
TARGET_LEVEL = 0.15
PEAK_DECAY_PER_FRAME = 0.995
HEADROOM_RATIO = 16  # Until somebody speaks, it allows for a voice this far above the noise floor.

# A short-time Fourier transform (STFT) covers each frame and its overlap with four windows.
STFT_WINDOWS = 4
STFT_WINDOW_SAMPLES = 256
STFT_HOP_SAMPLES = 128
_HANN_WINDOW = np.hanning(STFT_WINDOW_SAMPLES + 1)[:-1].astype(np.float32)
# The last window runs past the frame's end, where the samples are mirrored.
_MIRRORED_INDICES = np.pad(np.arange(OVERLAP_SAMPLES + FRAME), (0, OVERLAP_SAMPLES), "reflect")
_WINDOW_STARTS = STFT_HOP_SAMPLES * np.arange(STFT_WINDOWS)
_WINDOW_INDICES = _MIRRORED_INDICES[_WINDOW_STARTS[:, None] + np.arange(STFT_WINDOW_SAMPLES)]


class NoiseFloor:
    """The noise floor is the level between sounds: a low quantile of the last few seconds."""

    def __init__(self) -> None:
        self._levels: deque[float] = deque(maxlen=in_frames(NOISE_FLOOR_SECONDS))

    def add(self, frame: Audio) -> None:
        self._levels.append(level(frame))

    def keep_the_pauses(self) -> None:
        """Forgets all but the quietest frames. Call it after a stretch of nearly unbroken sound."""
        pause_count = len(self._levels) * PAUSE_PERCENT // 100
        quietest = sorted(self._levels)[:pause_count]
        self._levels = deque(quietest, self._levels.maxlen)

    @property
    def level(self) -> float:
        if not self._levels:
            return QUIETEST
        levels = sorted(self._levels)
        return levels[int(len(levels) * NOISE_FLOOR_QUANTILE)]


class VoiceDetector:
    """The VAD is Silero's network, trained further on high and whispering voices, run in NumPy.

    A convolutional encoder feeds an LSTM, whose state carries over from one frame to the next.
    """

    def __init__(self, noise_floor: NoiseFloor) -> None:
        self._noise_floor = noise_floor
        self.reset()

    def reset(self) -> None:
        """Forgets all earlier frames."""
        self._peak_level = QUIETEST
        self._overlap = np.zeros(OVERLAP_SAMPLES, np.float32)
        lstm_width = len(_weights()["voice"][0])
        self._cell_state: Audio = np.zeros(lstm_width, np.float32)
        self._hidden_state: Audio = np.zeros(lstm_width, np.float32)

    def voice_probability(self, frame: Audio) -> float:
        """Takes the next frame, and returns the probability that somebody is speaking."""
        self._peak_level = max(
            level(frame),
            self._peak_level * PEAK_DECAY_PER_FRAME,
            self._noise_floor.level * HEADROOM_RATIO,
        )
        samples = np.concatenate([self._overlap, frame])
        self._overlap = samples[-OVERLAP_SAMPLES:]

        encoded = spectra(samples, self._peak_level).ravel()
        for name in ENCODER_LAYERS:
            encoded = _relu(_linear_layer(name, encoded))
        self._step_the_lstm(encoded)
        [probability] = _sigmoid(_linear_layer("voice", _relu(self._hidden_state)))
        return float(probability)

    def _step_the_lstm(self, encoded: Audio) -> None:
        """Updates the cell state and the hidden state with one encoded frame."""
        inputs = np.concatenate([encoded, self._hidden_state])
        gates = _linear_layer("lstm", inputs).reshape(4, -1)  # The rows are in PyTorch's order.
        input_gate, forget_gate, _, output_gate = _sigmoid(gates)
        candidate = np.tanh(gates[2])
        self._cell_state = forget_gate * self._cell_state + input_gate * candidate
        self._hidden_state = output_gate * np.tanh(self._cell_state)


def spectra(samples: Audio, peak_level: float | Audio) -> Audio:
    """Returns the network's input: the STFT magnitudes of a frame and its overlap, bin by window.

    The samples are first scaled by the recent peak level, so the microphone's gain doesn't show.
    """
    scaled = samples * (TARGET_LEVEL / peak_level)
    windows = scaled[..., _WINDOW_INDICES] * _HANN_WINDOW
    magnitudes = np.abs(np.fft.rfft(windows))
    return np.asarray(magnitudes, np.float32).swapaxes(-1, -2)


@cache
def _weights() -> dict[str, Audio]:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


def _linear_layer(name: str, inputs: Audio) -> Audio:
    """Applies a layer's matrix and bias. Each convolution is stored as one such matrix too."""
    return _weights()[name] @ inputs + _weights()[f"{name}_bias"]


def _relu(values: Audio) -> Audio:
    return np.maximum(values, 0)


def _sigmoid(values: Audio) -> Audio:
    """Returns the logistic function of each value, in a form that can't overflow."""
    return np.asarray((1 + np.tanh(values / 2)) / 2)
