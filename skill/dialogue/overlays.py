"""An overlay takes the place of the game's own question for a while, as a pause or a check does.

Each kind has its own type, which holds all that belongs to it. So a closed one leaves no trace.
"""

from dataclasses import dataclass
from typing import ClassVar

from skill import Command, Cue, LaunchChoices, Outcome, Question, questions


@dataclass(frozen=True)
class Check:
    """A check asks for a yes before a command is carried out."""

    question: ClassVar[Question] = questions.CHECK

    prompt: Cue  # These are the words that ask for the yes.
    command: Command


@dataclass(frozen=True)
class SavedGameOffer:
    """The game asks whether the family wants to go on with their saved game."""

    question: ClassVar[Question] = questions.GO_ON

    launch: LaunchChoices | None = None  # After a no, the new game starts from these.


@dataclass(frozen=True)
class Guide:
    """The guide talks the family through laying out the table, a step at a time."""

    question: ClassVar[Question] = questions.GUIDE
    LAST_STEP: ClassVar[int] = 3  # In this one the figures are stood in their places.

    step: int = 0


@dataclass(frozen=True)
class Headcount:
    """The family has said how many are playing now, and the game asks who has left or is back."""

    question: ClassVar[Question] = questions.WHO

    wanted: int  # This many children are to be playing in the end.


@dataclass(frozen=True)
class LastTry:
    """This is the latest try at the word that a lesson is on."""

    child: int
    outcome: Outcome


@dataclass(frozen=True)
class Lesson:
    """In a lesson, each child in turn teaches the game their own words."""

    question: ClassVar[Question] = questions.WORD

    launch: LaunchChoices | None = None  # `tractor teach --players` names the pupils here.
    step: int = 0  # There is a step for each word of each pupil.
    last_try: LastTry | None = None
    silences: int = 0  # This many have come in a row.


@dataclass(frozen=True)
class Pause:
    """The family is taking a break, so the game ignores talk."""

    question: ClassVar[Question] = questions.PAUSED


@dataclass(frozen=True)
class Resting:
    """The game has said goodbye, or has not been woken yet."""

    question: ClassVar[Question] = questions.RESTING

    launch: LaunchChoices | None = None  # Any that are still unused wait here.


Overlay = Check | SavedGameOffer | Guide | Headcount | Lesson | Pause | Resting
