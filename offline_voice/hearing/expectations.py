"""What is worth listening for at each question."""

from enum import IntEnum

from skill.command import Command, Intent
from skill.questions import Question, read


class Chance(IntEnum):
    """How likely an intent is, as its weight in the grammar."""

    NONE = 0
    RARE = 8  # Needs two words, because one stray word is too easily misheard.
    USUAL = 40
    LIKELY = 120  # And harmless, or else checked before anything happens.
    EXPECTED = 1000
    DIRECT = 4500  # The one-word answer to a plain question.


def _usual(*intents: Intent) -> dict[Intent, Chance]:
    return dict.fromkeys(intents, Chance.USUAL)


def _likely(*intents: Intent) -> dict[Intent, Chance]:
    return dict.fromkeys(intents, Chance.LIKELY)


def _rare(*intents: Intent) -> dict[Intent, Chance]:
    return dict.fromkeys(intents, Chance.RARE)


_ALWAYS = {
    **_usual(Intent.ROLL, Intent.ROLLED, Intent.WHOSE_TURN, Intent.WHERE, Intent.UNDO),
    **_usual(Intent.HELP, Intent.REPEAT, Intent.PAUSE),
    **_likely(Intent.STOP, Intent.WAIT),
    **_usual(Intent.LOUDER, Intent.QUIETER, Intent.SLOWER),
    **_rare(Intent.EXPLAIN_RULES, Intent.SET_UP, Intent.RULES, Intent.PLAYERS, Intent.FORGET),
    **_rare(Intent.REAL_DIE, Intent.VOICE_DIE, Intent.START_OVER, Intent.FASTER, Intent.ENOUGH),
    **_rare(Intent.JOIN),
    **_usual(Intent.WINNING, Intent.STEPS_LEFT, Intent.RIDES_LEFT),
    # These are confirmed before anything happens.
    **_usual(Intent.PLACE, Intent.GIVE_TURN, Intent.SKIP, Intent.SIT_OUT, Intent.COME_BACK),
}
_A_CHILD = {Intent.DRIVER: Chance.EXPECTED, Intent.NUMBER: Chance.EXPECTED}
_A_FIGURE = {Intent.FIGURE: Chance.EXPECTED, **_usual(Intent.MOVE, Intent.PICK, Intent.YOU_CHOOSE)}
_YES_OR_NO = {Intent.YES: Chance.DIRECT, Intent.NO: Chance.DIRECT}
_RIDE = {Intent.DONE: Chance.EXPECTED, **_usual(Intent.FINISHED, Intent.AGAIN, Intent.CORRECT)}
_ANSWERS = {
    Question.PLAYERS: {Intent.NUMBER: Chance.DIRECT, **_usual(Intent.PLAYERS, Intent.RULES)},
    Question.LAST_TIME: {
        **_YES_OR_NO,
        Intent.NUMBER: Chance.EXPECTED,
        **_usual(Intent.PLAYERS, Intent.RULES, Intent.GO, Intent.AGAIN),
    },
    Question.CHOOSE: _A_FIGURE | _usual(Intent.OTHER_ANIMAL),
    Question.STARTER: _A_CHILD | _usual(Intent.YOU_CHOOSE, Intent.ENGINE_NOISE),
    Question.ROLL: {Intent.ROLL: Chance.EXPECTED, **_likely(Intent.GO, Intent.AGAIN)},
    Question.CLUE: _A_FIGURE,
    Question.FACE: _A_FIGURE | _usual(Intent.CORRECT) | _rare(Intent.YOU_CHOOSE, Intent.PICK),
    Question.DRIVE: {
        **_RIDE,
        **_usual(Intent.GO, Intent.ENGINE_NOISE, Intent.YES),
        Intent.DRIVE: Chance.EXPECTED,
    },
    Question.DRIVING: _RIDE | _rare(Intent.DRIVE),
    Question.AGAIN: {
        **_YES_OR_NO,
        **_likely(Intent.AGAIN),
        **_usual(Intent.FINISHED, Intent.ENOUGH),
        **_rare(Intent.RESUME, Intent.DRIVE),
    },
    Question.CHECK: _YES_OR_NO | _rare(Intent.RESUME),
    Question.GUIDE: _YES_OR_NO | _usual(Intent.GO, Intent.DONE, Intent.FINISHED),
    Question.WHO: _A_CHILD | _usual(Intent.NO),
    Question.PAUSED: _usual(Intent.RESUME, Intent.ROLL, Intent.ROLLED, Intent.GO, Intent.DONE),
}


def chance(question: Question, intent: Intent) -> Chance:
    always = {} if question is Question.PAUSED else _ALWAYS
    return _ANSWERS[question].get(intent) or always.get(intent, Chance.NONE)


# Taking these too soon costs nothing: no figure moves that the game hadn't rolled anyway.
HARMLESS = {
    Question.ROLL: (Intent.ROLL,),
    Question.CLUE: (Intent.FIGURE, Intent.ATTEMPT),
    Question.DRIVE: (Intent.DRIVE,),
}

# These set off a move, so a mistake puts the table out of step.
STARTS_A_TURN = {Question.ROLL: Intent.ROLL, Question.FACE: Intent.FIGURE}


def moves_a_figure(command: Command, question: Question) -> bool:
    return read(command, question).intent is STARTS_A_TURN.get(question)
