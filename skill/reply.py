"""What the dialogue gives back. It is all that a front end may read."""

from dataclasses import dataclass, field

from game_core import Figure, Rules
from skill.command import Command, Intent
from skill.options import Die
from skill.questions import Question
from skill.words import Line, Part


@dataclass(frozen=True)
class Standing:
    """The `game` of `tractor play --json`."""

    rules: Rules
    players: int
    turn: int
    away: list[int]
    die: Figure | None
    driver: int | None
    positions: dict[str, int]
    rides: dict[str, int]
    owners: dict[str, int | None]
    over: bool
    winner: int | None


@dataclass(frozen=True)
class Scene:
    """What a screen needs."""

    children: tuple[str, ...] = ()  # What each one is called.
    names: tuple[str, ...] = ()  # Those that the family gave.
    picks: tuple[Figure, ...] = ()
    current: int | None = None  # The child whom the question is for.
    rules: Rules = Rules.BASIC
    die: Die = Die.VOICE
    rolled: Figure | None = None  # The face that has just come up, even if nothing moves.
    game: Standing | None = None


@dataclass(frozen=True)
class Reply:
    parts: tuple[Part, ...]
    question: Question | None  # None after a goodbye.
    reprompt: tuple[Part, ...] = ()  # For a device that asks again by itself.
    nudge_after: float | None = None  # Seconds of silence. None to wait quietly.
    understood: Command = field(default=Command(Intent.NOTHING))
    scene: Scene = field(default=Scene())
    forget: bool = False  # The save is to be deleted.

    @property
    def text(self) -> str:
        return " ".join(part.text for part in self.parts if isinstance(part, Line))
