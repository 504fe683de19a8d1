"""The state is all that the dialogue remembers from one command to the next.

Every later release must read a saved `Play`, `Family` and `State`. A new field needs a default.
"""

from copy import copy
from dataclasses import dataclass, field, replace

import game_core
from game_core import MAX_PLAYERS, START, Action, Event, Figure, Game, Rules, Table
from skill import Die, Question, questions
from skill.dialogue.sitting import Ride, Seats, Setup, Sitting

ALL_ON_START = (START,) * len(Figure)
NO_STREAKS = (0,) * MAX_PLAYERS


@dataclass
class Play:
    """A play is one game and its children's names, from its set-up to its last lap of honour."""

    game: Game | None = None  # There is none until the set-up is done.
    names: tuple[str, ...] = ()
    driving: bool = False  # The ride's story has begun.
    laps: tuple[int, ...] = ()  # These children are still owed a lap of honour.
    # Another game began while this one's save was locked. It stays shelved until that is over.
    passed_over: bool = False

    @property
    def unfinished(self) -> bool:
        """Whether there is a game with a move or a lap of honour still to come."""
        return self.game is not None and (not self.game.over or bool(self.laps))

    @property
    def worth_keeping(self) -> bool:
        """Whether the family would lose something if this game were thrown away."""
        return self.game is not None and self.game.begun and self.unfinished


@dataclass
class Family:
    """This is what carries over from one game to the next."""

    players: int | None = None  # This many children played last time.
    names: tuple[str, ...] = ()
    rules: Rules = Rules.BASIC
    die: Die = Die.VOICE
    pace: float = 1  # It multiplies the time for hands, and for an answer.
    learnt_pace: float = 1  # An Echo multiplies them again, by what it has seen.
    clues: bool = True
    riddles: bool = True
    picks: tuple[Figure, ...] = ()  # Each child had this figure when they last chose.
    turn: int = 0  # This child goes first, if the same children play again.
    next_wordings: dict[str, int] = field(default_factory=dict)  # It is by the key of each line.
    streaks: tuple[int, ...] = NO_STREAKS  # Each child has had this many clues right in a row.

    def names_for(self, count: int) -> tuple[str, ...]:
        """Last time's names, if they suit that many children."""
        return names_that_fit(self.names, count)


def names_that_fit(names: tuple[str, ...], count: int) -> tuple[str, ...]:
    """The names, or none if there are too many, since we can't tell whose to drop."""
    return names if len(names) <= count else ()


@dataclass(frozen=True)
class Children:
    """These are the children at the table. Each is known by their seat, which counts from 0."""

    count: int = 0
    names: tuple[str, ...] = ()  # A child past the end of this goes by a colour.
    away: tuple[int, ...] = ()  # They are sitting out.
    picks: tuple[Figure, ...] = ()  # Each child's own figure is here, if the rules give them one.

    @property
    def present(self) -> list[int]:
        """The children who are not sitting out."""
        return [child for child in range(self.count) if child not in self.away]


@dataclass
class State:
    """The state owns each fact once. Its properties work out all the others."""

    play: Play = field(default_factory=Play)  # This one is on the table.
    shelved: Play | None = None  # The game before is kept until the new one's first roll.
    family: Family = field(default_factory=Family)
    # The family was last told to stand each figure here. None means that nobody may have heard.
    told: tuple[int | None, ...] = ALL_ON_START
    setup: Setup = field(default_factory=Setup)
    sitting: Sitting = field(default_factory=Sitting)

    def copy(self) -> "State":
        """A state that can be changed without changing this one."""
        return State(
            play=copy(self.play),
            shelved=copy(self.shelved),
            family=copy(self.family),
            told=self.told,
            setup=copy(self.setup),
            sitting=copy(self.sitting),
        )

    def next_sitting(self, seed: int) -> "State":
        """The state with only what lasts from one sitting to the next."""
        return State(self.play, self.shelved, self.family, self.told, Setup(seed))

    @property
    def has_game(self) -> bool:
        """Whether the set-up is done. The game may be over."""
        return self.play.game is not None

    @property
    def in_play(self) -> bool:
        """Whether there is a game that is not over."""
        return self.has_game and not self.game.over

    @property
    def game(self) -> Game:
        """The game, for code that runs only when there is one."""
        assert self.play.game is not None
        return self.play.game

    @property
    def table(self) -> Table:
        """How the game stands, for code that runs only when there is one."""
        return self.game.table

    @property
    def seats(self) -> Seats:
        """The set-up's children, for code that runs only between the count and the start."""
        assert self.setup.seats is not None
        return self.setup.seats

    @property
    def children(self) -> Children:
        """The children at the table, whether the set-up or the game holds their seats."""
        names = self.play.names
        if self.has_game:
            table = self.table
            return Children(table.players, names, tuple(sorted(table.away)), table.picks)
        if seats := self.setup.seats:
            return Children(seats.count, names, tuple(sorted(seats.away)), seats.picks)
        return Children(names=names)

    @property
    def rules(self) -> Rules:
        """The rules of the game on the table, or else of the coming one."""
        return self.game.rules if self.has_game else self.family.rules

    @property
    def positions(self) -> tuple[int, ...]:
        """The piece that each figure stands on, in the order of `Figure`."""
        return tuple(self.table.positions) if self.has_game else ALL_ON_START

    @property
    def pace(self) -> float:
        """How many times the usual time the children get."""
        return float(self.family.pace * self.family.learnt_pace)

    @property
    def driver(self) -> int | None:
        """The child whose ride or lap of honour is due or under way."""
        return self.play.laps[0] if self.play.laps else self.table.driver

    @property
    def question(self) -> Question:
        """The question that is waiting for an answer."""
        overlay = self.sitting.overlay
        return overlay.question if overlay else self.own_question

    @property
    def own_question(self) -> Question:
        """The game's own question, whatever overlay lies over it."""
        return self._question_in_play() if self.has_game else self._question_in_set_up()

    def _question_in_set_up(self) -> Question:
        seats = self.setup.seats
        if seats is None:
            return questions.LAST_TIME if self.setup.offering_last_time else questions.PLAYERS
        still_picking = self.rules is not Rules.BASIC and len(seats.picks) < seats.count
        return questions.CHOOSE if still_picking else questions.STARTER

    def _question_in_play(self) -> Question:
        if self.table.passenger or self.play.laps:
            return questions.DRIVING if self.play.driving else questions.DRIVE
        if self.game.over:
            return questions.AGAIN
        if self.table.die:
            return questions.CLUE
        return questions.FACE if self.family.die is Die.REAL else questions.ROLL

    def act(self, action: Action) -> list[Event]:
        """Applies an action to the game, and keeps the rest of the state in step with it."""
        die_before = self.table.die
        self.play.game, events = game_core.apply(self.game, action)
        if self.table.die is not die_before:
            self.sitting.gave_second_clue = False
        shelved_must_wait = self.shelved is not None and self.shelved.passed_over
        if self.table.rolls and not shelved_must_wait:
            self.shelved = None
        self.remember_choices()
        return events

    def remember_choices(self) -> None:
        """Notes the children and the rules at the table, to offer them again next time."""
        children = self.children
        self.family.players = children.count
        self.family.rules = self.rules
        # A day with fewer children, and so with no names, must not cost the family their names.
        if children.names or children.count >= len(self.family.names):
            self.family.names = children.names
        if self.has_game:
            self.family.picks = children.picks or self.family.picks
            self.family.turn = self.table.turn

    def rename_children(self, names: tuple[str, ...]) -> None:
        """Gives the children new names, in the shelved game too if that is theirs."""
        shelved = self.shelved
        if shelved and shelved.game and shelved.names == self.play.names:
            shelved.names = names[: shelved.game.table.players]  # Another may have joined since.
        self.play.names = names
        self.remember_choices()

    def clear_set_up(self) -> None:
        """Takes the set-up back to the count. If these are other children, that still holds."""
        self.setup = Setup(self.setup.seed, other_children=self.setup.other_children)

    def clear_ride(self) -> None:
        """Forgets how far the ride had got, so that any next one starts from its beginning."""
        self.play.driving = False
        self.sitting.ride = Ride()

    def shelve(self) -> None:
        """Takes the game off the table. It never replaces a shelved game that is worth keeping."""
        shelf_is_taken = self.shelved is not None and self.shelved.worth_keeping
        if self.has_game and not shelf_is_taken:
            self.shelved = self.play
        self.play = Play()
        self.sitting.gave_second_clue = False
        self.clear_ride()

    def unshelve(self) -> None:
        """Puts the shelved game back on the table, in place of whatever is there."""
        assert self.shelved is not None
        self.play = replace(self.shelved, passed_over=False)
        self.shelved = None
        self.setup = Setup(self.setup.seed)
        if not self.play.names:
            self.play.names = self.family.names_for(self.children.count)
