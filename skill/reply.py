"""What the dialogue gives back. It is all that a front end may read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from game_core import Figure, Rules
from skill.command import Command
from skill.intents import Intent
from skill.options import Die
from skill.question import Question
from skill.wordings import Line, Part, Role


@dataclass(frozen=True)
class Scene:
    """All that a screen draws."""

    backdrop: Literal["day", "driving", "party", "night"] = "day"
    offers: Mapping[str, Command] = field(default_factory=dict)  # What a child may tap.
    children: tuple[str, ...] = ()  # What each one is called.
    names: tuple[str, ...] = ()  # Those that the family gave.
    away: tuple[int, ...] = ()
    picks: tuple[Figure, ...] = ()
    current: int | None = None  # The child who is rolling, driving or choosing, or who has won.
    addressed: int | None = None  # The same child, if the question is for them alone.
    rules: Rules = Rules.BASIC
    die: Die = Die.VOICE
    clues: Literal["riddles", "easy", "none"] = "riddles"
    pace: float = 1
    standing_requests: tuple[str, ...] = ()
    throwing: bool = False  # The wooden die is awaited.
    rolled: Figure | None = None  # The face that has just come up.
    face: Figure | None = None  # The one that lies on the grass.
    missed: bool = False  # That face moves nothing.
    guessed: Figure | None = None  # A wrong guess at the clue.
    checking: bool = False  # Only a grown-up is offered the yes.
    stood: tuple[int, ...] = ()  # Each figure's piece before this reply.
    passenger: Figure | None = None
    parade: tuple[Figure, ...] = ()  # At the party, each child's own first.
    crowned: tuple[int, ...] = ()
    game: dict[str, Any] | None = None  # As `tractor play --json` gives it.


class Pupil(NamedTuple):
    word: str  # The plain one, for which they are to say their own.
    name: str
    has_begun: bool


@dataclass(frozen=True)
class Reply:
    parts: tuple[Part, ...]
    question: Question
    reprompt: tuple[Part, ...] = ()  # For a device that asks again by itself.
    nudge_after: float | None = None  # Seconds of silence. None to wait quietly.
    hands: float = 0  # Seconds for moving a figure or driving.
    then: Command | None = None  # Follows by itself, soon after the reply has been spoken.
    wants_a_noise: bool = False  # A child is to have their go in the contest.
    lesson: Pupil | None = None
    understood: Command = field(default=Command(Intent.NOTHING))
    scene: Scene = field(default=Scene())
    forget: bool = False  # The save is to be deleted.

    @property
    def text(self) -> str:
        return " ".join(part.text for part in self.parts if isinstance(part, Line))

    @property
    def picture(self) -> dict[str, Any]:
        """For a screen, as plain values."""
        lines = [part for part in self.parts if isinstance(part, Line)]
        said = {
            "remarks": " ".join(line.text for line in lines if line.cue.role is not Role.QUESTION),
            "asked": " ".join(line.text for line in lines if line.cue.role is Role.QUESTION),
        }
        drawn = vars(self.scene) | {"offers": [*self.scene.offers], "hands": self.hands}
        return drawn | (said if lines else {})  # After coaching, the question stays.

    @property
    def is_goodbye(self) -> bool:
        return self.question.asking is None
