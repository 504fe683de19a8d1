"""This module works out from a lesson's step which child is being asked for which word."""

from typing import NamedTuple

from skill import TEACHABLE, Outcome
from skill.dialogue.overlays import Lesson
from skill.dialogue.state import Children, State


class LessonStep(NamedTuple):
    """In one step of a lesson, one child teaches one word."""

    word: str  # This is the usual word, for which the child is to say their own.
    child: int
    last_outcome: Outcome | None  # This is None until the child has tried this word.


def pupils(state: State) -> Children:
    """The children of the open lesson. `tractor teach` may name others than the saved game's."""
    launch = state.sitting.overlay_as(Lesson).launch
    if launch and launch.players:
        return Children(launch.players, launch.names)
    if state.children.count:
        return state.children
    return Children(state.family.players or 1, state.children.names)


def step_count(state: State) -> int:
    """How many steps the open lesson has in all."""
    return len(pupils(state).present) * len(TEACHABLE)


def current_step(state: State) -> LessonStep:
    """Where the open lesson stands."""
    lesson = state.sitting.overlay_as(Lesson)
    pupil_number, word_number = divmod(lesson.step, len(TEACHABLE))
    # A child may have left during a pause. Then another is asked, who starts the word afresh.
    present = pupils(state).present
    child = present[min(pupil_number, len(present) - 1)]
    last_try = lesson.last_try
    last_outcome = last_try.outcome if last_try and last_try.child == child else None
    return LessonStep(TEACHABLE[word_number], child, last_outcome)
