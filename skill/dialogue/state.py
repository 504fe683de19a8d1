"""All that the dialogue remembers. Its shape may change freely: a save has a form of its own."""

from dataclasses import dataclass, field
from enum import StrEnum

from game_core import Figure, Game, Rules
from skill.command import Command
from skill.options import Die, Options
from skill.questions import Question
from skill.words import Cue


class News(StrEnum):
    """What has become of the save. Each value is the key of a line."""

    DAMAGED = "trouble_damaged"
    BUSY = "trouble_busy"
    UNWRITABLE = "trouble_unwritable"
    FOUND = "found_save"
    MOVED_ON = "game_moved_on"
    FORGOTTEN = "game_was_forgotten"


@dataclass
class Setup:
    """What the family has settled. None is still open, or left to the default."""

    seed: int
    players: int | None = None
    names: tuple[str, ...] = ()
    rules: Rules | None = None
    die: Die | None = None
    picks: tuple[Figure, ...] = ()
    away: tuple[int, ...] = ()
    noise_scores: tuple[int, ...] = ()

    @classmethod
    def given(cls, options: Options) -> "Setup":
        return cls(options.seed, options.players, options.names, options.rules, options.die)


@dataclass(frozen=True)
class Kept:
    """A game that is not on the table."""

    game: Game
    names: tuple[str, ...]
    die: Die | None
    driving: bool


@dataclass(frozen=True)
class Check:
    question: Cue
    command: Command  # What a yes sets off.


@dataclass
class Talk:
    """Where the conversation stands, beyond what the game itself shows."""

    # Questions that lie over the game's own.
    paused: bool = False
    check: Check | None = None
    guide_step: int | None = None
    wanted_children: int | None = None  # Until we know who has left, or is back.

    offering_last_time: bool = False
    misses: int = 0
    unclear_tries: int = 0
    nudges: int = 0
    unwitnessed: Figure | None = None  # It moved while nobody answered.

    driving: bool = False
    roll_turned_aside: bool = False
    laps: tuple[int, ...] = ()  # Who is still owed a lap of honour.

    # The figures that the game has just named, which a toddler may only be echoing.
    named: tuple[Figure, ...] = ()
    named_until: int = 0
    looked_again: bool = False

    said: tuple[Cue, ...] = ()
    asked: tuple[Cue, ...] | None = None  # In place of the usual question.
    left: bool = False


@dataclass
class Memory:
    """What carries over from one game to the next."""

    next_wordings: dict[str, int] = field(default_factory=dict)
    streaks: tuple[int, ...] = (0, 0, 0)  # Each child's clues right in a row.


@dataclass
class State:
    setup: Setup
    game: Game | None = None
    shelved: Kept | None = None  # The game before, until this one's first roll.
    talk: Talk = field(default_factory=Talk)
    memory: Memory = field(default_factory=Memory)
    opened: bool = False
    said_once: tuple[str, ...] = ()  # Keys of lines that a sitting hears only once.

    @property
    def question(self) -> Question:
        if self.talk.paused:
            return Question.PAUSED
        if self.talk.check:
            return Question.CHECK
        if self.talk.guide_step is not None:
            return Question.GUIDE
        if self.talk.wanted_children:
            return Question.WHO
        return self._in_play(self.game) if self.game else self._in_set_up()

    def _in_set_up(self) -> Question:
        if self.setup.players is None:
            return Question.LAST_TIME if self.talk.offering_last_time else Question.PLAYERS
        picking = self.setup.rules in (Rules.OWN_FIGURE, Rules.RACE)
        waiting = picking and len(self.setup.picks) < self.setup.players
        return Question.CHOOSE if waiting else Question.STARTER

    def _in_play(self, game: Game) -> Question:
        if game.table.passenger or self.talk.laps:
            return Question.DRIVING if self.talk.driving else Question.DRIVE
        if game.over:
            return Question.AGAIN
        if game.table.die:
            return Question.CLUE
        return Question.FACE if self.setup.die is Die.REAL else Question.ROLL

    @property
    def worth_keeping(self) -> Kept | None:
        """The game that a later sitting should offer, or else take its defaults from."""
        if self.game is None or (self.shelved and not self.shelved.game.over):
            return self.shelved
        return Kept(self.game, self.setup.names, self.setup.die, self.talk.driving)
