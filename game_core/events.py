"""An event is something that came of an action, for the dialogue to announce."""

from dataclasses import dataclass

from game_core.state import Figure


@dataclass(frozen=True)
class Rolled:
    """The die shows a figure, which is now waiting to be moved."""

    face: Figure


@dataclass(frozen=True)
class Missed:
    """In the race, the die shows a figure that is not the child's own."""

    face: Figure


@dataclass(frozen=True)
class Moved:
    """A figure has been moved or placed, and is not in the trailer."""

    figure: Figure
    to: int  # This is the piece that it now stands on.


@dataclass(frozen=True)
class Boarded:
    """A figure has reached the target and climbed into the trailer, so a ride begins."""

    figure: Figure


Event = Rolled | Missed | Moved | Boarded
