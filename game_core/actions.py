"""An action is something that can be done to a game. Each child is given by seat number."""

from dataclasses import dataclass

from game_core.state import Figure


@dataclass(frozen=True)
class Roll:
    """The child whose turn it is rolls the die."""

    face: Figure | None = None  # What the wooden die shows. None rolls the game's own die.


@dataclass(frozen=True)
class Move:
    """The figure that was rolled moves one piece on."""


@dataclass(frozen=True)
class EndRide:
    """The ride ends, and its passenger goes back to the start."""


@dataclass(frozen=True)
class Undo:
    """The game takes back one step: a roll with its move, the end of a ride, or a repair."""


@dataclass(frozen=True)
class DropRoll:
    """The game forgets the roll that is waiting to be moved. Undo never brings it back."""


@dataclass(frozen=True)
class CorrectRoll:
    """The wooden die really showed this face, which replaces the latest roll and its move."""

    face: Figure


@dataclass(frozen=True)
class Place:
    """The figure really stands on this piece. On the target, it boards the trailer."""

    figure: Figure
    piece: int  # The path's pieces count from START to TARGET.


@dataclass(frozen=True)
class GiveTurn:
    """It is this child's turn, even if they were sitting out."""

    child: int


@dataclass(frozen=True)
class Skip:
    """The child misses this turn, if it is theirs, or else their next one."""

    child: int


@dataclass(frozen=True)
class SitOut:
    """The child misses every turn until they come back, and keeps their seat, figure and rides."""

    child: int


@dataclass(frozen=True)
class ComeBack:
    """A child who was sitting out plays again."""

    child: int


@dataclass(frozen=True)
class Join:
    """A new child takes the next seat, and in the variations a free figure."""


@dataclass(frozen=True)
class Finish:
    """The game ends between rides, even if somebody is still waiting for one."""


# A repair tells the game how things really stand at the table.
Repair = CorrectRoll | Place | GiveTurn | Skip | SitOut | ComeBack | Join
Action = Roll | DropRoll | Move | EndRide | Undo | Finish | Repair
