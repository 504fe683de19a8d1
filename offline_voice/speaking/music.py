"""The tune that plays beneath a story."""

from collections.abc import Sequence

import numpy as np

from offline_voice.sound.audio import Audio
from skill import Part, Role


class Music:
    """For one reply, whose parts it is given in order."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._last = next((p for p in reversed(parts) if p.cue.role is not Role.QUESTION), None)
        self._tune: Audio | None = None

    def mix(self, part: Part, audio: Audio) -> Audio:
        if part.cue.role is Role.MUSIC:
            self._tune = audio
            return audio[:0]
        if self._tune is None:
            return audio
        beneath, self._tune = np.resize(self._tune, len(audio)), np.roll(self._tune, -len(audio))
        if part is self._last:
            beneath, self._tune = beneath * np.linspace(1, 0, len(audio), dtype=np.float32), None
        return audio + beneath
