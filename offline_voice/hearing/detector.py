"""Whether a frame holds a voice, and how loud the room is."""

from collections import deque
from functools import cache

import numpy as np

from offline_voice.hearing.models import BUILT_IN
from offline_voice.sound.audio import FRAME, QUIETEST, Audio, in_frames, level

QUIET_SHARE = 1 / 6  # Of the time, at least, nothing sounds above the room's own level.
WEIGHTS = BUILT_IN / "detector.npz"
ENCODER = ("conv1", "conv2", "conv3", "conv4")
OVERLAP = 64  # Samples of the frame before.
HEADROOM = 16  # Until somebody speaks, the gain leaves room for a voice above the room.
TARGET_LEVEL, FORGETTING = 0.15, 0.995
# Four short windows cover a frame. The last runs past its end, and is mirrored there.
_WINDOWS = np.pad(np.arange(OVERLAP + FRAME), (0, OVERLAP), "reflect")[
    128 * np.arange(4)[:, None] + np.arange(256)
]
_TAPER = np.hanning(257)[:-1].astype(np.float32)


class NoiseFloor:
    """The level between sounds, over the last few seconds."""

    def __init__(self) -> None:
        self._levels: deque[float] = deque(maxlen=in_frames(5))

    def add(self, frame: Audio) -> None:
        self._levels.append(level(frame))

    def keep_the_pauses(self) -> None:
        """Of a stretch that was nearly all sound."""
        self._levels = deque(sorted(self._levels)[: len(self._levels) // 10], self._levels.maxlen)

    @property
    def level(self) -> float:
        levels = sorted(self._levels) or [QUIETEST]
        return levels[int(len(levels) * QUIET_SHARE)]


def spectra(samples: Audio, loudest: float | Audio) -> Audio:
    """What the network sees of a frame and its overlap. The microphone's gain doesn't show."""
    windows = (samples * (TARGET_LEVEL / loudest))[..., _WINDOWS] * _TAPER
    return np.asarray(np.abs(np.fft.rfft(windows)), np.float32).swapaxes(-1, -2)


def _sigmoid(x: Audio) -> Audio:
    return np.asarray((1 + np.tanh(x / 2)) / 2)


@cache
def _weights() -> dict[str, Audio]:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


def _layer(name: str, inputs: Audio) -> Audio:
    return _weights()[name] @ inputs + _weights()[f"{name}_bias"]


class VoiceDetector:
    """Silero's network, to which `training/detector.py` teaches high and whispering voices."""

    def __init__(self, room: NoiseFloor) -> None:
        self._room = room
        self.reset()

    def reset(self) -> None:
        self._loudest, self._samples = QUIETEST, np.zeros(OVERLAP, np.float32)
        self._cell = self._output = np.zeros_like(_weights()["voice"][0])

    def chance(self, frame: Audio) -> float:
        self._loudest = max(level(frame), self._loudest * FORGETTING, self._room.level * HEADROOM)
        self._samples = np.concatenate([self._samples[-OVERLAP:], frame])
        heard = spectra(self._samples, self._loudest).ravel()
        for name in ENCODER:
            heard = np.maximum(_layer(name, heard), 0)
        gates = _layer("lstm", np.concatenate([heard, self._output])).reshape(4, -1)
        admitted, kept, _, shown = _sigmoid(gates)
        self._cell = kept * self._cell + admitted * np.tanh(gates[2])
        self._output = shown * np.tanh(self._cell)
        return float(_sigmoid(_layer("voice", np.maximum(self._output, 0)))[0])
