"""Every handler is given a `Chat`, through which it reads the command and speaks."""

import math
from dataclasses import dataclass, field
from typing import TypedDict, Unpack

from game_core import Figure
from skill import Command, Cue, Options, Role, Via, questions
from skill.dialogue.overlays import Check
from skill.dialogue.state import State


class CueFields(TypedDict, total=False):
    """These are the fields of a `Cue` that a handler may fill in."""

    figure: Figure | None
    place: int | None
    child: int | None
    role: Role
    seconds: float


@dataclass
class Draft:
    """The draft is the reply so far."""

    remarks: list[Cue] = field(default_factory=list)  # These come before the question.
    prompt: list[Cue] | None = None  # If it is set, it replaces the usual words of the question.
    quiet: bool = False  # With no remarks to make, the game doesn't ask its question either.
    repeats: bool = False  # It says the last reply again, so it doesn't become the last reply.
    rolled: Figure | None = None  # This face has just come up.
    missed: bool = False  # In the race, that face is not the child's own.
    guessed_wrong: bool = False  # The command was a wrong guess at the clue.
    forget: bool = False  # The save is to be deleted.


class Chat:
    """A chat is the dialogue at work on one command. It changes its own copy of the state."""

    def __init__(self, state: State, command: Command, now: int, options: Options) -> None:
        self.state = state.copy()
        self.as_given = command  # This stays as the front end sent it.
        self.command = command  # This becomes what the command means at the open question.
        self.now = now  # It is in seconds, by the wall clock.
        self.options = options
        self.confirmed = False  # The command comes from a check that has had its yes.
        self.can_save = True
        self.draft = Draft()

    @property
    def current_child(self) -> int | None:
        """The child who is choosing, making a noise, rolling or driving, or who has won."""
        state = self.state
        if state.has_game:
            if state.driver is not None:
                return state.driver
            return state.game.winner if state.game.over else state.table.turn
        if state.question is questions.STARTER and self.options.has_microphone:
            return state.children.present[len(state.seats.noise_scores)]
        if state.question is questions.CHOOSE:
            return len(state.seats.picks)
        return None

    def seconds_since(self, moment: int) -> float:
        """How long ago that was. If the clock has since been set back past it, that is long ago."""
        return self.now - moment if moment <= self.now else math.inf

    def cue(self, key: str, **fields: Unpack[CueFields]) -> Cue:
        """Makes a cue for the next wording of the line with that key, without saying it."""
        key_with_you = f"{key}_you"
        if self._goes_by_you(fields.get("child")) and self.options.wordings.has(key_with_you):
            key = key_with_you
        return Cue(key, self.state.family.next_wordings.get(key, 0), **fields)

    def _goes_by_you(self, child: int | None) -> bool:
        """Whether that child needs no naming: they have just been named, or play alone unnamed."""
        if child is None:
            return False
        remarks = self.draft.remarks
        if remarks and remarks[-1].child == child:
            return True
        children = self.state.children
        return children.count == 1 and not children.names

    def advance_wording(self, key: str) -> None:
        """Moves that line on to its next wording, so that the game doesn't repeat itself."""
        count = self.options.wordings.count(key)
        if count > 1:
            family = self.state.family
            following = (family.next_wordings.get(key, 0) + 1) % count
            family.next_wordings = family.next_wordings | {key: following}

    def say(self, key: str, **fields: Unpack[CueFields]) -> None:
        """Adds a line to the reply, by its key in `locales/`."""
        cue = self.cue(key, **fields)
        self.draft.remarks.append(cue)
        self.advance_wording(cue.key)

    def instruct(self, key: str, **fields: Unpack[CueFields]) -> None:
        """Says what the family must do or know. It is said to its end, whoever interrupts."""
        fields["role"] = Role.INSTRUCTION
        self.say(key, **fields)

    def say_once(self, key: str) -> bool:
        """Says the line unless this sitting has heard it, and returns whether it did."""
        sitting = self.state.sitting
        if key in sitting.said_once:
            return False
        sitting.said_once += (key,)
        self.say(key)
        return True

    def ask(self, key: str, **fields: Unpack[CueFields]) -> None:
        """Ends the reply with this line, in place of the usual words of the question."""
        self.draft.prompt = [self.cue(key, **fields)]

    def keep_quiet(self) -> None:
        """Gives no reply, unless there is a remark to make anyway."""
        self.draft.quiet = True

    def confirm(self, key: str, **fields: Unpack[CueFields]) -> bool:
        """Returns whether the family has said yes to this command.

        The first time they have not, so it asks them with that line. Their yes runs the same
        handler again, and then it returns True.
        """
        if not self.confirmed:
            self.state.sitting.show(Check(self.cue(key, **fields), self.command))
        return self.confirmed

    def confirm_if_unsure(self, key: str, **fields: Unpack[CueFields]) -> bool:
        """Like `confirm`, but a tap or plainly typed words need no yes."""
        unsure = self.command.via is Via.HEARD or self.command.maybe_for_a_child
        if unsure:
            return self.confirm(key, **fields)
        return True
