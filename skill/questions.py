"""The questions that the game can be waiting on, and what a command means at each."""

from dataclasses import replace
from enum import StrEnum, auto

from skill.command import Command, Intent


class Question(StrEnum):
    PLAYERS = auto()
    LAST_TIME = auto()  # The same children again? A number answers it too.
    CHOOSE = auto()
    STARTER = auto()
    ROLL = auto()
    CLUE = auto()  # The game has rolled, and knows the figure.
    FACE = auto()  # What the wooden die shows.
    DRIVE = auto()
    DRIVING = auto()
    AGAIN = auto()
    CHECK = auto()
    GUIDE = auto()  # A step of laying out the table.
    WHO = auto()  # Which child has left, or is back.
    PAUSED = auto()

    @property
    def asking(self) -> str:
        """The name that `--json` and the session attributes give."""
        return _PUBLIC_NAMES.get(self, self.value)


_PUBLIC_NAMES = {
    Question.LAST_TIME: "players",
    **dict.fromkeys((Question.FACE, Question.CLUE), "figure"),
    **dict.fromkeys((Question.DRIVE, Question.DRIVING), "ride"),
    **dict.fromkeys((Question.AGAIN, Question.CHECK, Question.GUIDE), "yes_no"),
}


def _all(*intents: Intent, mean: Intent) -> dict[Intent, Intent]:
    return dict.fromkeys(intents, mean)


_USUALLY = {
    Intent.FINISHED: Intent.DONE,
    **_all(Intent.ENOUGH, Intent.CANCEL, Intent.HOME, mean=Intent.STOP),
}
_A_FIGURE = _all(Intent.PICK, Intent.MOVE, Intent.ROLLED, Intent.CORRECT, mean=Intent.FIGURE)
_READINGS = {
    Question.LAST_TIME: _all(Intent.AGAIN, Intent.GO, mean=Intent.YES),
    Question.CHOOSE: _A_FIGURE,
    Question.STARTER: {Intent.GIVE_TURN: Intent.DRIVER},
    Question.ROLL: _all(Intent.GO, Intent.AGAIN, mean=Intent.ROLL),
    Question.CLUE: _A_FIGURE
    | _all(
        *(Intent.ROLL, Intent.GO, Intent.AGAIN, Intent.YES, Intent.NO, Intent.NUMBER),
        *(Intent.DRIVER, Intent.DRIVE, Intent.ENGINE_NOISE, Intent.DONE, Intent.FINISHED),
        *(Intent.OTHER_ANIMAL, Intent.NOTHING, Intent.UNCLEAR),
        mean=Intent.ATTEMPT,
    ),
    Question.FACE: {Intent.PICK: Intent.NOTHING} | _all(Intent.GO, Intent.AGAIN, mean=Intent.ROLL),
    Question.DRIVE: _all(
        Intent.GO, Intent.AGAIN, Intent.ENGINE_NOISE, Intent.YES, mean=Intent.DRIVE
    ),
    Question.DRIVING: {Intent.AGAIN: Intent.DRIVE},
    Question.AGAIN: _all(Intent.AGAIN, Intent.GO, mean=Intent.YES)
    | _all(Intent.FINISHED, Intent.ENOUGH, mean=Intent.NO),
    Question.GUIDE: {Intent.NO: Intent.WAIT}
    | _all(Intent.GO, Intent.DONE, Intent.FINISHED, mean=Intent.YES),
    Question.PAUSED: _all(
        Intent.GO, Intent.DONE, Intent.ROLL, Intent.ROLLED, Intent.AGAIN, mean=Intent.RESUME
    ),
}


def read(command: Command, question: Question) -> Command:
    """The command as it is meant at that question: "again!" rolls, drives, or says yes."""
    intent = _READINGS.get(question, {}).get(command.intent) or _USUALLY.get(command.intent)
    if intent in (Intent.ATTEMPT, Intent.NOTHING, Intent.RESUME):
        return Command(intent, command.via)
    return replace(command, intent=intent) if intent else command
