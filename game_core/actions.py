"""What can be done to a game, and what can come of it."""

from dataclasses import dataclass

from game_core.state import Figure


@dataclass(frozen=True)
class Roll:
    face: Figure | None = None  # What the wooden die shows. None rolls the game's own die.


@dataclass(frozen=True)
class Move:
    """Moves the figure that was rolled."""


@dataclass(frozen=True)
class EndRide:
    pass


@dataclass(frozen=True)
class Reseat:
    """Corrects the number of children. In the variations, newcomers get the free figures."""

    players: int


@dataclass(frozen=True)
class Undo:
    """Takes back one step: a roll with its move, the end of a ride, or a reseating."""


@dataclass(frozen=True)
class Rolled:
    face: Figure


@dataclass(frozen=True)
class Missed:
    """In the race, the die shows a figure that is not the child's own."""

    face: Figure


@dataclass(frozen=True)
class Moved:
    figure: Figure
    to: int


@dataclass(frozen=True)
class Boarded:
    figure: Figure


@dataclass(frozen=True)
class RideEnded:
    figure: Figure


@dataclass(frozen=True)
class Finished:
    winner: int | None


Action = Roll | Move | EndRide | Reseat | Undo
Event = Rolled | Missed | Moved | Boarded | RideEnded | Finished
