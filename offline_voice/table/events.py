"""All that can happen at the table, in the one queue that the host reads."""

import queue
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from skill.command import Command
from skill.reply import Reply
from skill.words import Part

if TYPE_CHECKING:
    from offline_voice.sound.audio import Audio


@dataclass(frozen=True)
class Typed:
    text: str


@dataclass(frozen=True)
class Tapped:
    command: Command
    answers: Reply  # A tap is meant for the question that was on the screen.


@dataclass(frozen=True)
class Frame:
    """From the microphone, with what the speaker has taken since the one before."""

    audio: "Audio"
    played: "Sequence[tuple[Audio, Part | None]]" = ()


class End(Enum):
    OF_INPUT = auto()
    BY_CTRL_C = auto()


Inputs = queue.SimpleQueue[Typed | Tapped | Frame | End]
