"""A reply is what the dialogue gives back. It is all that a front end may read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from game_core import Figure, Rules
from skill.command import Command
from skill.intents import Intent
from skill.options import Die
from skill.question import Question
from skill.wordings import Line, Part, Role

Backdrop = Literal["day", "driving", "party", "night"]
ClueLevel = Literal["riddles", "easy", "none"]


@dataclass(frozen=True)
class Scene:
    """The scene is all that a screen draws. Children are given by their seats."""

    backdrop: Backdrop = "day"
    offers: Mapping[str, Command] = field(default_factory=dict)  # A child may tap these pictures.
    children: tuple[str, ...] = ()  # Each child is called this, by name or by colour.
    names: tuple[str, ...] = ()  # These are only the names that the family gave.
    away: tuple[int, ...] = ()
    picks: tuple[Figure, ...] = ()
    current: int | None = None  # This child is rolling, driving or choosing, or has won.
    addressed: int | None = None  # It is the same child, if the question is for them alone.
    rules: Rules = Rules.BASIC
    die: Die = Die.VOICE
    clues: ClueLevel = "riddles"
    pace: float = 1
    standing_requests: tuple[str, ...] = ()  # The menu marks the buttons of these intents.
    throwing: bool = False  # The wooden die's face is awaited.
    rolled: Figure | None = None  # This face has just come up.
    face: Figure | None = None  # A die with this face lies on the grass.
    missed: bool = False  # That face moves nothing.
    guessed: Figure | None = None  # This was a wrong guess at the clue.
    checking: bool = False  # A check is open, and only a grown-up is offered its yes.
    stood: tuple[int, ...] = ()  # Each figure stood on this piece before the reply.
    passenger: Figure | None = None
    parade: tuple[Figure, ...] = ()  # At the party they stand in this order, each by its child.
    crowned: tuple[int, ...] = ()
    game: dict[str, Any] | None = None  # This is as `tractor play --json` gives it.


class Pupil(NamedTuple):
    """The pupil is the child whom a lesson is asking for a word."""

    word: str  # They are to say their own word for this one.
    name: str
    has_begun: bool  # They have had a try at this word.


class FollowUp(NamedTuple):
    """A follow-up is a command that the front end sends by itself, if the family sends none."""

    command: Command
    after_seconds: float  # They count from the end of the reply's sound.


@dataclass(frozen=True)
class Reply:
    """A reply is what to say, what to listen for, how long to wait, and what to show."""

    parts: tuple[Part, ...]
    question: Question
    reprompt: tuple[Part, ...] = ()  # An Echo says this by itself, if nobody answers.
    nudge_after: float | None = None  # It is in seconds of silence. None means to wait quietly.
    hands: float = 0  # It leaves this many seconds for moving a figure or driving.
    follow_up: FollowUp | None = None
    wants_a_noise: bool = False  # A child is to have their go in the contest.
    pupil: Pupil | None = None
    understood: Command = field(default=Command(Intent.NOTHING))  # It is the reply to this.
    scene: Scene = field(default=Scene())
    forget: bool = False  # The save is to be deleted.

    @property
    def lines(self) -> list[Line]:
        return [part for part in self.parts if isinstance(part, Line)]

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def has_a_tune(self) -> bool:
        """Whether it plays a tune while a figure is moved."""
        return any(part.cue.role is Role.HANDS for part in self.parts)

    @property
    def is_goodbye(self) -> bool:
        return self.question.asking is None

    @property
    def picture(self) -> dict[str, Any]:
        """The scene and the words as plain values, for a screen.

        A reply with no words leaves those keys out, so that the screen keeps its question.
        """
        picture = vars(self.scene) | {"offers": list(self.scene.offers), "hands": self.hands}
        if lines := self.lines:
            asked = [line.text for line in lines if line.cue.role is Role.QUESTION]
            remarks = [line.text for line in lines if line.cue.role is not Role.QUESTION]
            picture["remarks"] = " ".join(remarks)
            picture["asked"] = " ".join(asked)
        return picture
