"""These records last for one sitting, from a greeting to a goodbye.

They may change freely from one release to the next. A saved one that no longer fits is dropped.
"""

from dataclasses import dataclass, field
from typing import TypeVar

from game_core import Figure
from skill import Cue, Intent, LaunchChoices
from skill.dialogue.overlays import Lesson, Overlay, Resting, SavedGameOffer

OneOverlay = TypeVar("OneOverlay", bound=Overlay)


@dataclass(frozen=True)
class Seats:
    """These are the children during the set-up. The game takes them over as it starts."""

    count: int
    picks: tuple[Figure, ...] = ()  # Each child who has chosen so far has a figure here.
    away: tuple[int, ...] = ()
    noise_scores: tuple[int, ...] = ()  # Each child who has made a tractor noise has a score here.


@dataclass
class Setup:
    """This is what has been settled for the coming game."""

    seed: int = 0
    seats: Seats | None = None  # There are none before the count, or once the game has started.
    offering_last_time: bool = False  # The game asks whether last time's children are playing.
    other_children: bool = False  # The family has said that they are not.
    just_restarted: bool = False  # Nothing has been answered since the game before was left.


@dataclass(frozen=True)
class Hands:
    """The children's hands were last told to move this figure."""

    figure: Figure
    told_at: int
    busy_seconds: float  # They are taken to be moving it for at least this long.


@dataclass(frozen=True)
class Doubt:
    """The latest roll may have been only a sound in the room, with nobody playing."""

    asked_at: int  # The game last asked for an answer then. A prompt one settles the doubt.


@dataclass(frozen=True)
class Waiting:
    """This is how the wait for an answer has gone so far."""

    nudges: int = 0
    unclear_tries: int = 0  # This many things in a row were not understood.
    on_hold: bool = False  # Somebody has said "hang on", and nothing since.


@dataclass(frozen=True)
class Ride:
    """This is what has been said about the ride that is due or under way."""

    roll_turned_aside: bool = False  # Somebody asked to roll first, and was told to drive.
    on_hold: bool = False  # Somebody has said "hang on", so it doesn't end by itself.


@dataclass(frozen=True)
class AnswerTimer:
    """On an Echo, this timer shows whether the hands were given enough time."""

    due: int  # A later answer has missed the first time that the microphone opened.
    disturbed: bool = False  # Something else was said first, so the time proves nothing.


@dataclass(frozen=True)
class EchoSession:
    """An Echo may close at any moment, and this is what it needs to take the game up again."""

    asked_at: int
    instructions: tuple[Cue, ...] = ()  # The hands were told these, and have not finished.
    timer: AnswerTimer | None = None


@dataclass(frozen=True)
class LastReply:
    """The latest reply is kept, so that it can be said again."""

    remarks: tuple[Cue, ...] = ()
    prompt: tuple[Cue, ...] | None = None  # This is None if it ended on the usual question.


@dataclass
class Sitting:
    """This is where the conversation stands, beyond what the game itself shows."""

    opened: bool = False  # The saved game has been put on the table, or on the shelf.
    overlays: tuple[Overlay, ...] = ()  # The last one is on top.
    hands: Hands | None = None
    doubt: Doubt | None = None
    waiting: Waiting = field(default_factory=Waiting)
    ride: Ride = field(default_factory=Ride)
    echo: EchoSession | None = None
    last_reply: LastReply = field(default_factory=LastReply)
    gave_second_clue: bool = False  # It is for the roll that is waiting to be moved.
    standing_requests: frozenset[Intent] = frozenset()  # These have yet to be fulfilled.
    undo_means: Intent | None = None  # Straight after some choices, "undo" takes back the choice.
    said_once: tuple[str, ...] = ()  # A sitting hears the lines with these keys only once.

    @property
    def overlay(self) -> Overlay | None:
        """The overlay on top, whose question is the open one."""
        return self.overlays[-1] if self.overlays else None

    @property
    def unused_launch(self) -> LaunchChoices | None:
        """The launch choices, if no game has yet been set up from them or preferred to them."""
        for overlay in self.overlays:
            if isinstance(overlay, Resting | SavedGameOffer | Lesson):
                return overlay.launch
        return None

    def overlay_as(self, kind: type[OneOverlay]) -> OneOverlay:
        """The overlay on top, for code that runs only at that kind's question."""
        assert isinstance(self.overlay, kind)
        return self.overlay

    def show(self, overlay: Overlay) -> None:
        """Puts the overlay on top. It replaces any other of its kind, so they can't pile up."""
        others = (other for other in self.overlays if type(other) is not type(overlay))
        self.overlays = (*others, overlay)

    def close_overlay(self) -> None:
        """Goes back to the question beneath the overlay on top."""
        self.overlays = self.overlays[:-1]

    def rest(self) -> None:
        """Ends the sitting, whatever was open."""
        self.overlays = (Resting(self.unused_launch),)
