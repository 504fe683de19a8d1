"""How loud the voices in the room have been: the players', and everybody else's."""

import itertools
from collections import deque

from offline_voice.hearing.limits import Limits
from offline_voice.sound.audio import in_frames

MEMORY_SECONDS, RECENT_SECONDS, REMEMBERED_COMMANDS = 90, 5, 6


class Voices:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._levels: deque[float] = deque(maxlen=in_frames(MEMORY_SECONDS))  # The latest first.
        self._players: deque[float] = deque(maxlen=REMEMBERED_COMMANDS)
        self._since_a_command = 0

    def add(self, level: float) -> None:
        """For each frame. Nought if it holds no voice."""
        self._levels.appendleft(level)
        self._since_a_command += 1

    def note_a_command(self, level: float, frames: int) -> None:
        """The latest frames were a player's."""
        self._players.append(level)
        self._since_a_command = 0
        for place in range(min(frames, len(self._levels))):
            self._levels[place] = 0

    @property
    def quietest_player(self) -> float:
        return min(self._players, default=0)

    @property
    def behind(self) -> float:
        """The level of talk that has filled much of the last few seconds, or nought."""
        newest, oldest = in_frames(self._limits.lead_in), in_frames(RECENT_SECONDS)
        levels = sorted(filter(None, itertools.islice(self._levels, newest, oldest)))
        return levels[len(levels) * 4 // 5] if len(levels) > oldest / 4 else 0

    def frames_of_talk(self, like: float, before: int) -> int:
        """Since the last command, about as loud as that, and without the latest frames."""
        faintest = like / self._limits.loud
        levels = itertools.islice(self._levels, before, max(self._since_a_command, before))
        return sum(level > faintest for level in levels)
