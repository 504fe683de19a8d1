"""The record of a question. The dialogue, the listener, the floor and the screens all read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from functools import cache

from skill.command import Command, Via
from skill.intents import Intent


class Chance(IntEnum):
    """How likely an intent is, as its weight in a recogniser's grammar."""

    NONE = 0  # Not listened for. It may still be typed, tapped or sent by an Echo.
    RARE = 8  # Needs two words, because one stray word is too easily misheard.
    USUAL = 40
    LIKELY = 120
    EXPECTED = 1000
    DIRECT = 4500  # The one-word answer to a plain question.


class Cost(Enum):
    """Of taking it by mistake."""

    NOTHING = auto()
    CHECK = auto()  # A needless question or remark.
    MOVE = auto()  # The table is put out of step.


class Early(Enum):
    """When it counts over the game's own voice."""

    ALWAYS = auto()
    ONCE_ASKED = auto()  # Before the question has begun, it is cheering or counting along.
    NEVER = auto()


@dataclass(frozen=True)
class Answer:
    means: Intent
    chance: Chance = Chance.NONE
    cost: Cost = Cost.CHECK
    early: Early = Early.ALWAYS
    waits: bool = False  # While a figure is being moved, and until the next child is named.
    aside: bool = False  # It changes nothing, so it makes no question lapse.
    remark: str | None = None  # The key of the line that is all the reply it gets.


@dataclass(frozen=True, eq=False)
class Question:
    name: str
    answers: Mapping[Intent, Answer] = field(repr=False)
    otherwise: Mapping[Intent, Answer] = field(repr=False)  # Every intent, where it is no answer.
    offers: Mapping[str, Command] = field(repr=False)  # By picture. None may lose a game.
    asking: str | None = None  # As `--json` and the session attributes give it.
    seconds: float = 10  # Of silence, before a nudge.
    slot: str | None = None  # What a bare word or name is taken for.
    quick: tuple[Intent, ...] = ()  # Taking these too soon moves nothing that wouldn't have moved.
    for_one_child: bool = False
    holds: bool = False  # It never lapses or nudges, and heeds only its answers and taps.

    def __getitem__(self, intent: Intent) -> Answer:
        return self.answers.get(intent) or self.otherwise[intent]

    def takes(self, intent: Intent) -> bool:
        return intent in self.answers

    def moves_a_figure(self, command: Command) -> bool:
        """By naming it, as with the wooden die."""
        return command.figure is not None and self[command.intent].cost is Cost.MOVE

    def read(self, command: Command) -> Command:
        """The command as it is meant here: "again!" rolls, drives, or says yes."""
        means = self[command.intent].means
        if self.holds and self.asking and command.via is Via.TAPPED:
            return command  # The menu works in a pause, but not after a goodbye.
        if self.holds and not self.takes(command.intent):
            means = Intent.NOTHING
        if means in (Intent.ATTEMPT, Intent.NOTHING, Intent.RESUME):
            return Command(means, command.via)
        return command if means is command.intent else replace(command, intent=means)


@cache
def lying_over(question: Question, beneath: Question) -> Question:
    """What to listen for, where an answer to the question beneath makes the upper one lapse."""
    still_open = {
        intent: replace(answer, chance=min(answer.chance, Chance.EXPECTED))
        for intent, answer in beneath.answers.items()
        if answer.chance and not question.holds
    }
    return replace(question, answers={**still_open, **question.answers})
