"""The game's loop speaks to every screen as a `View`, so it needs to know none of them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum, auto

from skill import Reply


@dataclass(frozen=True)
class Exchange:
    """An exchange is one thing that the family did, with the game's reply to it."""

    heard: str | None  # This is None when nobody spoke, and empty for a tap.
    reply: Reply
    volume: int | None = None


class AudioStatus(StrEnum):
    """This is what the speaker and the microphone are doing just now."""

    SPEAKING = auto()
    HANDS = auto()  # The game gives an instruction, or plays the tune that follows one.
    LISTENING = auto()  # It has fallen silent, and waits for an answer.
    SILENT = auto()  # It neither speaks nor listens.


class View(ABC):
    """A view shows the game to somebody, in a terminal or on the picture board."""

    @abstractmethod
    def show(self, exchange: Exchange) -> None:
        """Shows a reply, as the game begins to say it."""

    def show_audio_status(self, status: AudioStatus) -> None:  # noqa: B027
        """Shows that the game has begun or stopped speaking or listening. Most views don't."""

    def show_ignored_tap(self) -> None:  # noqa: B027
        """Says that a tap came too late to count. Only a view with buttons needs to."""
