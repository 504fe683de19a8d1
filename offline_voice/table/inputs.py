"""All that can happen at the table, in the one queue that the host reads."""

import queue
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, TypeAlias

from skill import Command, Reply, Via

if TYPE_CHECKING:
    from offline_voice.sound.audio import Frame


@dataclass(frozen=True)
class Said:
    text: str
    via: Via = Via.TYPED


@dataclass(frozen=True)
class Tapped:
    command: Command
    shown: Reply  # A tap is meant for the question that was on the screen.


class End(Enum):
    OF_INPUT = auto()
    QUIT = auto()  # By a signal, or from the menu.


Input: TypeAlias = "Said | Tapped | Frame | End"
Inputs = queue.SimpleQueue[Input]
