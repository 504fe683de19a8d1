"""This module mixes a tune in beneath a story."""

from collections.abc import Sequence

import numpy as np

from offline_voice.sound.audio import Audio
from skill import Part, Role


class Music:
    """The music of one reply starts at its music part, and fades out before the closing question.

    It must be given each of the reply's parts, in order.
    """

    def __init__(self, parts: Sequence[Part]) -> None:
        story = [part for part in parts if part.cue.role is not Role.QUESTION]
        self._last_part = story[-1] if story else None
        self._tune: Audio | None = None  # It is rotated, so that it starts where it has got to.

    def mix(self, part: Part, audio: Audio) -> Audio:
        """Returns the part's audio with the tune beneath it. A music part itself takes no time."""
        if part.cue.role is Role.MUSIC:
            self._tune = audio
            return audio[:0]
        if self._tune is None:
            return audio
        beneath = np.resize(self._tune, len(audio))  # This loops the tune if it is too short.
        if part is self._last_part:
            self._tune = None
            fade_out = np.linspace(1, 0, len(audio), dtype=np.float32)
            return audio + beneath * fade_out
        self._tune = np.roll(self._tune, -len(audio))
        return audio + beneath
