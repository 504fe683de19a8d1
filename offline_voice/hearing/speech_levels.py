"""This module remembers how loud the voices in the room have been: the players', and others'."""

import itertools
from collections import deque

from offline_voice.hearing.thresholds import Thresholds
from offline_voice.sound.audio import in_frames

MEMORY_SECONDS = 90
REMEMBERED_COMMANDS = 6
# There is background speech if other voices fill over a quarter of the last five seconds.
BACKGROUND_SECONDS = 5
BACKGROUND_SHARE = 1 / 4
BACKGROUND_PERCENTILE = 80  # Of those voiced frames, this one gives its level.


class SpeechLevels:
    """This history holds the levels of recent speech, and of the players' latest commands."""

    def __init__(self, thresholds: Thresholds) -> None:
        self._thresholds = thresholds
        # There is a level for each frame, the latest first. It is 0 for silence and for commands.
        self._talk_levels: deque[float] = deque(maxlen=in_frames(MEMORY_SECONDS))
        self._command_levels: deque[float] = deque(maxlen=REMEMBERED_COMMANDS)
        self._frames_since_a_command = 0

    def add(self, level: float) -> None:
        """Records the next frame's level, which must be 0 if the frame is not voiced."""
        self._talk_levels.appendleft(level)
        self._frames_since_a_command += 1

    def note_a_command(self, peak_level: float, frame_count: int) -> None:
        """Records that the latest frames were a player's command, and so were not other talk."""
        self._command_levels.append(peak_level)
        self._frames_since_a_command = 0
        for age in range(min(frame_count, len(self._talk_levels))):
            self._talk_levels[age] = 0

    @property
    def quietest_player_level(self) -> float:
        """The peak level of the quietest recent command, or 0 before the first."""
        return min(self._command_levels, default=0)

    @property
    def background_level(self) -> float:
        """The level of speech that has filled much of the last few seconds, or 0 if none has.

        The very latest frames are left out, because they may be the start of an answer.
        """
        newest = in_frames(self._thresholds.pre_roll_seconds)
        oldest = in_frames(BACKGROUND_SECONDS)
        recent = itertools.islice(self._talk_levels, newest, oldest)
        voiced = sorted(filter(None, recent))
        if len(voiced) <= oldest * BACKGROUND_SHARE:
            return 0
        return voiced[len(voiced) * BACKGROUND_PERCENTILE // 100]

    def frames_of_talk(self, peak_level: float, frame_count: int) -> int:
        """Counts the frames of other talk between the last command and the current utterance.

        That utterance is the latest `frame_count` frames. Talk far below its peak doesn't count.
        """
        faintest = peak_level / self._thresholds.loud_ratio
        oldest = max(self._frames_since_a_command, frame_count)
        earlier = itertools.islice(self._talk_levels, frame_count, oldest)
        return sum(level > faintest for level in earlier)
