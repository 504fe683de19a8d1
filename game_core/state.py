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
    turn: int  # A child who leaves during their own move or ride keeps the turn until it ends.
    rolls: int = 0
    die: Figure | None = None  # The face that is waiting to be moved.
    positions: PerFigure = PerFigure()
    rides: PerFigure = PerFigure()
    driven: frozenset[tuple[int, Figure]] = frozenset()  # Which child has driven which figure.
    driver: int | None = None  # Settled on boarding, so that nobody's leaving can change it.
    away: frozenset[int] = frozenset()
    skipping: frozenset[int] = frozenset()  # Who misses their next turn.
    reported: Figure | None = None  # The wooden die's face, until anything else happens.
    over: bool = False

    def owner(self, figure: Figure) -> int | None:
        return self.picks.index(figure) if figure in self.picks else None

    @property
    def passenger(self) -> Figure | None:
        """The figure in the trailer, while a ride is under way."""
        return list(Figure)[self.positions.index(TARGET)] if TARGET in self.positions else None

    @property
    def present(self) -> list[int]:
        return [child for child in range(self.players) if child not in self.away]

    @property
    def never_drove(self) -> list[int]:
        drivers = {child for child, _ in self.driven}
        return [child for child in self.present if child not in drivers]

    def driver_for(self, figure: Figure) -> int:
        owner = self.owner(figure)
        return self.turn if owner is None or owner in self.away else owner

    def awaited(self, rules: Rules) -> list[Figure]:
        """The figures that the end waits for. In the race, any one of them will do."""
        if rules is Rules.BASIC:
            return [figure for figure in Figure if not self.rides.of(figure)]
        if rules is Rules.RACE and self.driven:
            return []
        own = ((child, self.picks[child]) for child in self.present)
        return [figure for child, figure in own if (child, figure) not in self.driven]

    def is_finished(self, rules: Rules) -> bool:
        return self.over or not (self.passenger or self.awaited(rules))


@dataclass(frozen=True)
class Game:
    rules: Rules
    seed: int
    table: Table
    history: tuple[Table, ...] = ()  # Oldest first.

    @property
    def over(self) -> bool:
        return self.table.over

    @property
    def begun(self) -> bool:
        return bool(self.table.rolls or any(self.table.positions) or any(self.table.rides))

    @property
    def winner(self) -> int | None:
        """The child who won a finished race. Under the other rules everyone wins."""
        if self.rules is not Rules.RACE:
            return None
        return next((child for child, _ in self.table.driven), None)


def flaw(rules: Rules, table: Table) -> str | None:
    """Why no game could ever look like this, if so."""
    if not 1 <= table.players <= MAX_PLAYERS:
        return f"the game is for 1 to {MAX_PLAYERS} children"
    if not len(table.picks) == len(set(table.picks)) == (rules != Rules.BASIC) * table.players:
        return "each child has a different figure in the variations, and none in the basic game"
    drivers = {child for child, _ in table.driven} | {table.driver or 0}
    if not {table.turn, *drivers, *table.away, *table.skipping} <= set(range(table.players)):
        return "there is no such child"
    if min(table.rolls, *table.positions, *table.rides) < 0 or max(table.positions) > TARGET:
        return "a count is out of range"
    under_way = table.positions.count(TARGET) + (table.die is not None)
    if under_way > (0 if table.over else 1) or (table.driver is None) != (table.passenger is None):
        return "only one move or ride can be under way, and a ride has a driver"
    if not table.present or (table.turn in table.away and not under_way):
        return "the turn belongs to a child who is playing"
    return None
