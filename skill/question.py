"""A question is one record, which the dialogue, the listener, the floor and the screens read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from functools import cache

from skill.command import Command, Via
from skill.intents import Intent


class Chance(IntEnum):
    """This is how likely an intent is at a question. Its value is a weight in Vosk's grammar."""

    NONE = 0  # It is not listened for. It may still be typed, tapped or sent by an Echo.
    RARE = 8  # It needs two words, because one stray word is too easily misheard.
    USUAL = 40
    LIKELY = 120
    EXPECTED = 1000
    DIRECT = 4500  # It is the one-word answer to a plain question.


class Cost(Enum):
    """This is the harm that is done if other words are mistaken for an intent."""

    NOTHING = auto()
    CHECK = auto()  # The game asks or says something needless.
    MOVE = auto()  # The real table is put out of step.


class Early(Enum):
    """This is when an intent counts, if it is said while the game is still speaking."""

    ALWAYS = auto()
    ONCE_ASKED = auto()  # Before the question has begun, it is only cheering or counting along.
    NEVER = auto()


@dataclass(frozen=True)
class Answer:
    """An answer says how one intent is taken at one question."""

    means: Intent  # It is handled as this: "again!" may mean a roll, a drive or a yes.
    chance: Chance = Chance.NONE
    cost: Cost = Cost.CHECK
    early: Early = Early.ALWAYS
    waits: bool = False  # It is held back until a tune has ended and the next child is named.
    aside: bool = False  # It changes nothing, so it leaves an overlay open.
    remark: str | None = None  # The line with this key is all the reply that it gets.


@dataclass(frozen=True, eq=False)
class Question:
    """A question is something that the game waits on. `question[intent]` gives an `Answer`."""

    name: str
    answers: Mapping[Intent, Answer] = field(repr=False)  # These intents answer it.
    otherwise: Mapping[Intent, Answer] = field(repr=False)  # Any other intent is taken like this.
    offers: Mapping[str, Command] = field(repr=False)  # A child may tap these. None loses a game.
    asking: str | None = None  # This is its name in `--json` and in the session attributes.
    seconds: float = 10  # A silence this long gets a nudge.
    slot: str | None = None  # A bare word or name is taken to fill this slot.
    quick: tuple[
        Intent, ...
    ] = ()  # These are taken before the pause is sure, as haste is harmless.
    for_one_child: bool = False
    holds: bool = False  # It never lapses or nudges, and heeds only its answers and taps.

    def __getitem__(self, intent: Intent) -> Answer:
        return self.answers.get(intent) or self.otherwise[intent]

    def takes(self, intent: Intent) -> bool:
        """Whether that intent is one of its own answers."""
        return intent in self.answers

    def moves_a_figure(self, command: Command) -> bool:
        """Whether the command names a figure and so moves it, as with the wooden die."""
        return command.figure is not None and self[command.intent].cost is Cost.MOVE

    def read(self, command: Command) -> Command:
        """The command as it is meant at this question."""
        is_a_pause = self.holds and self.asking is not None
        if is_a_pause and command.via is Via.TAPPED:
            return command  # The menu works in a pause, but not after a goodbye.
        if self.holds and not self.takes(command.intent):
            return Command(Intent.NOTHING, command.via)
        means = self[command.intent].means
        if means in (Intent.ATTEMPT, Intent.NOTHING, Intent.RESUME):
            return Command(means, command.via)  # Its slots belonged to its other meaning.
        return replace(command, intent=means)


@cache
def lying_over(question: Question, beneath: Question) -> Question:
    """The question, listening also for the answers to the one beneath it.

    Those are never likelier than its own, and a question that holds takes none of them.
    """
    still_open = {
        intent: replace(answer, chance=min(answer.chance, Chance.EXPECTED))
        for intent, answer in beneath.answers.items()
        if answer.chance and not question.holds
    }
    return replace(question, answers={**still_open, **question.answers})
