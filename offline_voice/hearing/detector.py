"""Whether a frame holds a voice, and how loud the room is."""

from collections import deque

import numpy as np

from offline_voice.audio import FRAME, FRAME_SECONDS, Audio
from offline_voice.hearing.models import BUILT_IN

QUIETEST = 1e-5  # Digital silence counts as this level.
QUIET_SHARE = 1 / 6  # Of the time, at least, nothing sounds above the room's own level.
WEIGHTS = BUILT_IN / "detector.npz"
# A voice's harmonics show bin by bin up to 3 kHz. Above that, broad bands tell enough.
_BANDS = np.array([*range(5, 96), *range(96, FRAME // 2, 8)])
_WINDOW = np.hanning(FRAME).astype(np.float32)
FEATURES = len(_BANDS) + 1


def level(frame: Audio) -> float:
    return max(float(np.sqrt(frame @ frame / len(frame))), QUIETEST)


class Room:
    """The level between sounds, over the last few seconds."""

    def __init__(self) -> None:
        self._levels: deque[float] = deque(maxlen=round(5 / FRAME_SECONDS))

    def add(self, frame: Audio) -> None:
        self._levels.append(level(frame))

    def keep_the_pauses(self) -> None:
        """Of a stretch that was nearly all sound."""
        self._levels = deque(sorted(self._levels)[: len(self._levels) // 10], self._levels.maxlen)

    @property
    def level(self) -> float:
        levels = sorted(self._levels) or [QUIETEST]
        return levels[int(len(levels) * QUIET_SHARE)]


def features(frames: Audio, room: float | Audio) -> Audio:
    """Each frame's colour, and its level over the room's. The microphone's gain doesn't show."""
    power = np.add.reduceat(np.abs(np.fft.rfft(frames * _WINDOW)) ** 2, _BANDS, axis=-1) + 1e-12
    colour = np.log10(power / power.mean(axis=-1, keepdims=True) + 1e-4) + 1.5
    height = np.log(frames.std(axis=-1, keepdims=True) / room + 0.3).clip(max=5)
    return np.asarray(np.concatenate([colour, 2 * height - 2], axis=-1), np.float32)


def _sigmoid(x: Audio) -> Audio:
    return np.asarray((1 + np.tanh(x / 2)) / 2)


class VoiceDetector:
    """A small recurrent network (a GRU), which `training/detector.py` teaches."""

    def __init__(self, room: Room) -> None:
        self._room = room
        with np.load(WEIGHTS) as weights:
            self._weights: dict[str, Audio] = dict(weights)
        self.reset()

    def reset(self) -> None:
        self._memory = np.zeros_like(self._weights["back.weight"][0])

    def chance(self, frame: Audio) -> float:
        front = np.maximum(self._layer("front.{}", features(frame, self._room.level)), 0)
        new = self._layer("memory.{}_ih_l0", front).reshape(3, -1)
        old = self._layer("memory.{}_hh_l0", self._memory).reshape(3, -1)
        recalled, kept = _sigmoid(new[:2] + old[:2])
        self._memory = kept * self._memory + (1 - kept) * np.tanh(new[2] + recalled * old[2])
        return float(_sigmoid(self._layer("back.{}", self._memory))[0])

    def _layer(self, name: str, inputs: Audio) -> Audio:
        return self._weights[name.format("weight")] @ inputs + self._weights[name.format("bias")]
