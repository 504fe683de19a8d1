"""What a game is, and what can be read off it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

START, TARGET = 0, 5
MAX_PLAYERS = 3
UNDO_DEPTH = 8


class Figure(StrEnum):
    FARMER = "farmer"
    SHEEP = "sheep"
    PIG = "pig"


class Rules(StrEnum):
    BASIC = "basic"
    OWN_FIGURE = "own-figure"
    RACE = "race"


class PerFigure(NamedTuple):
    farmer: int = 0
    sheep: int = 0
    pig: int = 0

    def of(self, figure: Figure) -> int:
        return int(getattr(self, figure))

    def changed(self, figure: Figure, value: int) -> "PerFigure":
        return self._replace(**{figure.value: value})


class Table(NamedTuple):
    """All that changes in play, and so all that undo restores. Children count from 0, clockwise."""

    players: int
    picks: tuple[Figure, ...]  # Each child's own figure. Empty in the basic game.
    turn: int
    rolls: int = 0
    die: Figure | None = None  # The face that is waiting to be moved.
    positions: PerFigure = PerFigure()
    rides: PerFigure = PerFigure()
    driven: frozenset[tuple[int, Figure]] = frozenset()  # Which child has driven which figure.

    def owner(self, figure: Figure) -> int | None:
        return self.picks.index(figure) if figure in self.picks else None

    @property
    def passenger(self) -> Figure | None:
        """The figure in the trailer, while a ride is under way."""
        return list(Figure)[self.positions.index(TARGET)] if TARGET in self.positions else None

    @property
    def driver(self) -> int | None:
        if self.passenger is None:
            return None
        owner = self.owner(self.passenger)
        return self.turn if owner is None else owner

    @property
    def never_drove(self) -> list[int]:
        drivers = {child for child, _ in self.driven}
        return [child for child in range(self.players) if child not in drivers]


@dataclass(frozen=True)
class Game:
    rules: Rules
    seed: int
    table: Table
    history: tuple[Table, ...] = ()  # Oldest first.

    @property
    def over(self) -> bool:
        if self.table.passenger:
            return False
        match self.rules:
            case Rules.BASIC:
                return all(self.table.rides)
            case Rules.OWN_FIGURE:
                return self.table.driven.issuperset(enumerate(self.table.picks))
            case Rules.RACE:
                return any(self.table.rides)

    @property
    def winner(self) -> int | None:
        """The child who won a finished race. Under the other rules everyone wins."""
        if self.rules is not Rules.RACE:
            return None
        return next((child for child, _ in self.table.driven), None)


def flaw(rules: Rules, table: Table) -> str | None:
    """Why no game could ever look like this, if so."""
    children = range(table.players)
    if not 1 <= table.players <= MAX_PLAYERS:
        return f"the game is for 1 to {MAX_PLAYERS} children"
    if not len(table.picks) == len(set(table.picks)) == (rules != Rules.BASIC) * table.players:
        return "each child has a different figure in the variations, and none in the basic game"
    if table.turn not in children or any(child not in children for child, _ in table.driven):
        return "there is no such child"
    if min(table.rolls, *table.positions, *table.rides) < 0 or max(table.positions) > TARGET:
        return "a count is out of range"
    if table.positions.count(TARGET) + (table.die is not None) > 1:
        return "only one move or ride can be under way"
    return None
