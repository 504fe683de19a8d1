"""All that the dialogue remembers. It travels in the session attributes and is the saved game."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import cattrs

import game_core
from game_core import MAX_PLAYERS, Figure, Game, Rules
from skill.options import Die

FORMAT = 1


class Question(StrEnum):
    PLAYERS = "players"
    CHOOSE = "choose"
    STARTER = "starter"
    ROLL = "roll"
    FIGURE = "figure"
    RIDE = "ride"
    YES_NO = "yes_no"
    PAUSED = "paused"


class Check(StrEnum):
    """What a yes would agree to."""

    GO_ON = "go_on"
    RESTART = "restart"
    NEW_ROLL = "new_roll"
    UNDO = "undo"
    STOP = "stop"
    FORGET = "forget"


@dataclass
class Setup:
    """What the family has settled. None is still open, or left to the default."""

    seed: int
    players: int | None = None
    names: list[str] = field(default_factory=list)
    rules: Rules | None = None
    die: Die | None = None
    picks: list[Figure] = field(default_factory=list)
    noise_scores: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        children = 0 if self.players is None else self.players
        if self.players == 0 or not len(self.picks) <= children <= MAX_PLAYERS:
            raise ValueError("impossible number of children")
        if len(set(self.picks)) < len(self.picks) or len(self.noise_scores) >= max(children, 1):
            raise ValueError("impossible set-up")


@dataclass
class Shelved:
    setup: Setup
    game: Game


@dataclass
class Talk:
    """Where the conversation stands, beyond what the game itself shows."""

    check: Check | None = None
    next_rules: Rules | None = None  # For the restart that is being checked.
    next_face: Figure | None = None  # For the new roll that is being checked.
    paused: bool = False
    wrong_figures: int = 0
    unclear_tries: int = 0
    nudges: int = 0
    driving: bool = False
    roll_turned_aside: bool = False
    last_face: Figure | None = None
    last_reply: str = ""


@dataclass
class State:
    setup: Setup
    game: Game | None = None
    shelved: Shelved | None = None  # The game before, kept until this one's first move.
    talk: Talk = field(default_factory=Talk)
    spoke_at: int = 0
    may_save: bool = True  # False if a saved game may exist that could not be read.
    warned_unsaved: bool = False

    @property
    def question(self) -> Question:
        if self.talk.paused:
            return Question.PAUSED
        if self.talk.check or (self.game and self.game.over):
            return Question.YES_NO
        if self.game is None:
            if self.setup.players is None:
                return Question.PLAYERS
            picking = self.setup.rules in (Rules.OWN_FIGURE, Rules.RACE)
            waiting = picking and len(self.setup.picks) < self.setup.players
            return Question.CHOOSE if waiting else Question.STARTER
        if self.game.table.passenger:
            return Question.RIDE
        awaits_figure = self.game.table.die or self.setup.die is Die.REAL
        return Question.FIGURE if awaits_figure else Question.ROLL

    @property
    def worth_keeping(self) -> Shelved | None:
        """The game that a later session should offer, or else take its defaults from."""
        if self.game is None or (self.shelved and not self.shelved.game.over):
            return self.shelved
        return Shelved(self.setup, self.game)


class UnreadableStateError(ValueError):
    pass


_converter = cattrs.Converter(detailed_validation=False)
_converter.register_structure_hook(Game, lambda data, _: game_core.from_json(data))
_converter.register_unstructure_hook(Game, game_core.to_json)


def _heading(state: State) -> dict[str, Any]:
    """It follows from the rest, so a mismatch shows that a part has gone missing."""
    return {"format": FORMAT, "asking": state.question.value, "started": state.game is not None}


def to_attributes(state: State) -> dict[str, Any]:
    return {**_heading(state), **_converter.unstructure(state)}


def from_attributes(attributes: Any) -> State:
    try:
        state = _converter.structure(attributes, State)
        if any(attributes[key] != value for key, value in _heading(state).items()):
            raise ValueError("another format, or an incomplete state")
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise UnreadableStateError(type(error).__name__) from error
    return state
