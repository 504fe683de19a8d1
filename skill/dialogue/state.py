"""All that the dialogue remembers.

Every later release must read a saved `Play`, `Family` and `State`. `Setup` and `Talk` may change
freely: they last one sitting, and are dropped when they no longer fit.
"""

from dataclasses import dataclass, field
from enum import StrEnum

from game_core import MAX_PLAYERS, START, Figure, Game, Rules
from skill import Command, Cue, Die, Intent, LaunchChoices, Question, questions

ALL_ON_START = (START,) * len(Figure)


class News(StrEnum):
    """What has become of the save. Each value is the key of a line."""

    DAMAGED = "trouble_damaged"
    BUSY = "trouble_busy"
    UNWRITABLE = "trouble_unwritable"
    FOUND = "found_save"
    MOVED_ON = "game_moved_on"
    FORGOTTEN = "game_was_forgotten"


@dataclass
class Play:
    """One game, from its set-up to its last lap of honour."""

    game: Game | None = None
    names: tuple[str, ...] = ()
    driving: bool = False
    laps: tuple[int, ...] = ()  # Who is still owed a lap of honour.
    passed_over: bool = False  # Its save was locked when another game began, so it waits its turn.

    @property
    def unfinished(self) -> bool:
        return self.game is not None and (not self.game.over or bool(self.laps))

    @property
    def worth_keeping(self) -> bool:
        return self.game is not None and self.game.begun and self.unfinished


@dataclass
class Family:
    """What carries over from one game to the next."""

    players: int | None = None
    names: tuple[str, ...] = ()
    rules: Rules = Rules.BASIC
    die: Die = Die.VOICE
    pace: float = 1  # Multiplies the time for hands, and for an answer.
    learnt_pace: float = 1  # An Echo multiplies them again, by what it has seen.
    clues: bool = True
    riddles: bool = True
    picks: tuple[Figure, ...] = ()
    turn: int = 0
    next_wordings: dict[str, int] = field(default_factory=dict)
    streaks: tuple[int, ...] = (0,) * MAX_PLAYERS  # Each child's clues right in a row.


@dataclass
class Setup:
    """What has been settled for the coming game."""

    seed: int = 0
    players: int | None = None
    offering_last_time: bool = False
    other_children: bool = False  # The family has said that they are not last time's.
    picks: tuple[Figure, ...] = ()
    away: tuple[int, ...] = ()
    noise_scores: tuple[int, ...] = ()
    restarted: bool = False  # Nothing has been asked since the game before was left.


@dataclass(frozen=True)
class Overlay:
    """A question that lies over the game's own."""

    question: Question
    beneath: "Overlay | None" = None
    count: int = 0  # The step of the guide or the lesson, or how many children are wanted.
    cue: Cue | None = None  # The words that ask it,
    command: Command | None = None  # and what a check's yes sets off.


@dataclass
class Talk:
    """Where the conversation stands, beyond what the game itself shows."""

    opened: bool = False
    launch: LaunchChoices = field(default_factory=LaunchChoices)
    over: Overlay | None = None
    misses: int = 0
    roll_in_doubt: bool = False  # And nobody has shown since that they are playing.
    doubted_at: int = 0
    unclear_tries: int = 0
    nudges: int = 0
    silences: int = 0  # In a row, in a lesson.
    roll_turned_aside: bool = False
    last_ride: bool = False
    takes_back: Intent | None = None  # What "undo" means, straight after some choices.
    walking: Figure | None = None  # It is being moved, so its name is only an echo,
    walking_until: float = 0  # at least until then.

    asked_at: int = 0  # On an Echo: when it last asked anything,
    busy_with: tuple[Cue, ...] = ()  # what the hands were told to do,
    due: int = 0  # and when they will have missed the first chance to answer.

    said: tuple[Cue, ...] = ()
    asked: tuple[Cue, ...] | None = None  # In place of the usual question.
    said_once: tuple[str, ...] = ()  # Keys of lines that a sitting hears only once.


@dataclass
class State:
    play: Play = field(default_factory=Play)
    shelved: Play | None = None  # The game before, until this one's first roll.
    family: Family = field(default_factory=Family)
    # Where the family was last told to stand each figure. None if nobody may have been listening.
    told: tuple[int | None, ...] = ALL_ON_START
    setup: Setup = field(default_factory=Setup)
    talk: Talk = field(default_factory=Talk)

    def next_sitting(self, seed: int) -> "State":
        return State(self.play, self.shelved, self.family, self.told, Setup(seed))

    @property
    def question(self) -> Question:
        return self.talk.over.question if self.talk.over else self.own_question

    @property
    def own_question(self) -> Question:
        """The game's, whatever lies over it."""
        return self._in_play(self.play.game) if self.play.game else self._in_set_up()

    def _in_set_up(self) -> Question:
        setup = self.setup
        if setup.players is None:
            return questions.LAST_TIME if setup.offering_last_time else questions.PLAYERS
        picking = self.family.rules is not Rules.BASIC and len(setup.picks) < setup.players
        return questions.CHOOSE if picking else questions.STARTER

    def _in_play(self, game: Game) -> Question:
        if game.table.passenger or self.play.laps:
            return questions.DRIVING if self.play.driving else questions.DRIVE
        if game.over:
            return questions.AGAIN
        if game.table.die:
            return questions.CLUE
        return questions.FACE if self.family.die is Die.REAL else questions.ROLL
