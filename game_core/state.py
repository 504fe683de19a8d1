"""These records hold the state of a game, and answer questions about it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

START = 0  # This is the path's first piece.
TARGET = 5  # This is its last piece, where the tractor waits.
MAX_PLAYERS = 3
UNDO_DEPTH = 8  # This many steps can be taken back.


class Figure(StrEnum):
    """A figure is one of the three that walk the path. Each is also a face of the die."""

    FARMER = "farmer"
    SHEEP = "sheep"
    PIG = "pig"


class Rules(StrEnum):
    """The rules are those of the manual's basic game, or of one of its two variations."""

    BASIC = "basic"  # The game ends when every figure has had a ride.
    OWN_FIGURE = "own-figure"  # It ends when each child has driven their own figure.
    RACE = "race"  # Each child moves only their own figure, and the first ride wins.


class PerFigure(NamedTuple):
    """This record holds one number for each figure, such as its piece or its count of rides."""

    farmer: int = 0
    sheep: int = 0
    pig: int = 0

    def of(self, figure: Figure) -> int:
        return int(getattr(self, figure))

    def changed(self, figure: Figure, value: int) -> "PerFigure":
        return self._replace(**{figure.value: value})


class Table(NamedTuple):
    """The table is all that changes in play, and so all that undo restores.

    Children are numbered from 0, clockwise.
    """

    players: int
    picks: tuple[Figure, ...]  # These are the children's own figures. The basic game has none.
    turn: int  # A child who leaves during their own move or ride keeps the turn until it ends.
    rolls: int = 0  # The die has been rolled this often.
    die: Figure | None = None  # This face has been rolled, and is waiting to be moved.
    positions: PerFigure = PerFigure()  # Each figure stands on this piece.
    rides: PerFigure = PerFigure()  # Each figure has finished this many rides.
    driven: frozenset[tuple[int, Figure]] = frozenset()  # Each child here has driven that figure.
    driver: int | None = None  # It is settled on boarding, so nobody's leaving can change it.
    away: frozenset[int] = frozenset()  # These children are sitting out.
    skipping: frozenset[int] = frozenset()  # These children miss their next turn.
    reported: Figure | None = None  # This is the wooden die's face, while it can be corrected.
    over: bool = False

    def owner(self, figure: Figure) -> int | None:
        return self.picks.index(figure) if figure in self.picks else None

    @property
    def passenger(self) -> Figure | None:
        """Returns the figure in the trailer, while a ride is under way."""
        return list(Figure)[self.positions.index(TARGET)] if TARGET in self.positions else None

    @property
    def present(self) -> list[int]:
        return [child for child in range(self.players) if child not in self.away]

    @property
    def never_drove(self) -> list[int]:
        drivers = {child for child, _ in self.driven}
        return [child for child in self.present if child not in drivers]

    def driver_for(self, figure: Figure) -> int:
        """Returns the figure's owner, if it has one who is playing, or else whose turn it is."""
        owner = self.owner(figure)
        return self.turn if owner is None or owner in self.away else owner

    def awaited(self, rules: Rules) -> list[Figure]:
        """Returns the figures that the end waits for. In the race, any one of them will do."""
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
    """A game is the table as it stands, with its rules and the history that undo needs."""

    rules: Rules
    seed: int  # It decides every roll of the game's own die.
    table: Table
    history: tuple[Table, ...] = ()  # Undo goes back to these tables. The oldest is first.

    @property
    def over(self) -> bool:
        return self.table.over

    @property
    def begun(self) -> bool:
        return bool(self.table.rolls or any(self.table.positions) or any(self.table.rides))

    @property
    def winner(self) -> int | None:
        """Returns the child who won a finished race. Under the other rules everyone wins."""
        if self.rules is not Rules.RACE:
            return None
        return next((child for child, _ in self.table.driven), None)


def flaw(rules: Rules, table: Table) -> str | None:
    """Returns why no game could ever look like this, or None if one could."""
    if not 1 <= table.players <= MAX_PLAYERS:
        return f"the game is for 1 to {MAX_PLAYERS} children"

    picks_needed = 0 if rules == Rules.BASIC else table.players
    picks_differ = len(set(table.picks)) == len(table.picks)
    if len(table.picks) != picks_needed or not picks_differ:
        return "each child has a different figure in the variations, and none in the basic game"

    drivers = {child for child, _ in table.driven}
    if table.driver is not None:
        drivers.add(table.driver)
    children_mentioned = {table.turn, *drivers, *table.away, *table.skipping}
    if not children_mentioned <= set(range(table.players)):
        return "there is no such child"

    if min(table.rolls, *table.positions, *table.rides) < 0 or max(table.positions) > TARGET:
        return "a count is out of range"

    rides_under_way = table.positions.count(TARGET)
    moves_under_way = 0 if table.die is None else 1
    under_way = rides_under_way + moves_under_way
    most_under_way = 0 if table.over else 1
    has_a_driver = table.driver is not None
    has_a_passenger = rides_under_way > 0
    if under_way > most_under_way or has_a_driver != has_a_passenger:
        return "only one move or ride can be under way, and a ride has a driver"

    if not table.present or (table.turn in table.away and not under_way):
        return "the turn belongs to a child who is playing"
    return None
