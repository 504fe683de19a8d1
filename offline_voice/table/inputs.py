"""Everything that happens at the table reaches the host as an input, through one queue."""

import queue
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, TypeAlias

from skill import Command, Reply, Via

if TYPE_CHECKING:  # A typed game loads no audio code.
    from offline_voice.sound.audio import Frame


@dataclass(frozen=True)
class Said:
    """Somebody has given the game these words, which it has yet to understand."""

    text: str
    via: Via = Via.TYPED


@dataclass(frozen=True)
class Tapped:
    """Somebody has tapped a button on the picture board."""

    command: Command
    shown: Reply  # The tap was meant for this reply, which was on the screen.


class End(Enum):
    """The program is to end, for one of these reasons."""

    OF_INPUT = auto()  # The keyboard's input has been closed.
    QUIT = auto()  # A signal has come, or "Quit" was chosen in the menu.


Input: TypeAlias = "Said | Tapped | Frame | End"
Inputs = queue.SimpleQueue[Input]
