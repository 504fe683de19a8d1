"""The playback log says which of the game's own lines and sounds were in the room, and when."""

from collections import deque
from typing import NamedTuple

from offline_voice.hearing.heard import Heard
from offline_voice.sound.audio import SPEAKING_RATE, Frame, in_frames
from offline_voice.sound.system import SoundSystem
from skill import Part

REMEMBERED_SECONDS = 12


class PlayedBlock(NamedTuple):
    """The speaker has taken one block of sound from this part of a reply."""

    position: int  # It had then taken this many samples in all.
    part: Part


class PlaybackLog:
    """The log tells time by the speaker's samples, and allows for its delay."""

    def __init__(self, sound: SoundSystem) -> None:
        self._sound = sound
        self._blocks: deque[PlayedBlock] = deque(maxlen=in_frames(REMEMBERED_SECONDS))

    def add(self, frame: Frame) -> None:
        """Notes what the speaker took along with a frame that the sound system has just cleaned."""
        position = self._sound.canceller.played.end
        self._blocks.extend(PlayedBlock(position, part) for part in parts_in(frame))

    def parts_during(self, heard: Heard, margin_seconds: float = 0) -> list[Part]:
        """The parts that were reaching the microphone while those words were spoken."""
        arriving_now = self._sound.canceller.played.end - self._sound.delay * SPEAKING_RATE
        start = arriving_now - (heard.began_seconds_ago + margin_seconds) * SPEAKING_RATE
        end = arriving_now - (heard.ended_seconds_ago - margin_seconds) * SPEAKING_RATE
        return [block.part for block in self._blocks if start <= block.position <= end]

    @property
    def has_sound_on_its_way(self) -> bool:
        """Whether the speaker's latest sound may not have reached the microphone yet."""
        played = self._sound.canceller.played
        seconds_since = (played.end - played.last_sound) / SPEAKING_RATE
        return self._sound.speaker.working and seconds_since <= self._sound.delay


def parts_in(frame: Frame) -> list[Part]:
    """The part of a reply in each block that the speaker has taken since the frame before."""
    return [part for _, part in frame.played if part]
