"""What is worth listening for at each question."""

from enum import IntEnum

from skill.state import Question


class Chance(IntEnum):
    """How likely an intent is, as its weight in the grammar."""

    NONE = 0
    RARE = 8  # Needs two words, because one stray word is too easily misheard.
    USUAL = 40
    EXPECTED = 1000
    DIRECT = 3000  # The one-word answer to a plain question.


_ALWAYS = {
    **dict.fromkeys(
        ("RollIntent", "WhoseTurnIntent", "WhereIntent", "UndoIntent", "RolledIntent"), Chance.USUAL
    ),
    **dict.fromkeys(
        ("AMAZON.HelpIntent", "AMAZON.RepeatIntent", "AMAZON.StopIntent", "AMAZON.PauseIntent"),
        Chance.USUAL,
    ),
    **dict.fromkeys(
        ("ExplainRulesIntent", "SetUpIntent", "ChooseRulesIntent", "PlayersIntent", "ForgetIntent"),
        Chance.RARE,
    ),
    **dict.fromkeys(("RealDieIntent", "VoiceDieIntent", "AMAZON.StartOverIntent"), Chance.RARE),
}
_ANSWERS = {
    Question.PLAYERS: {
        "NumberIntent": Chance.DIRECT,
        "PlayersIntent": Chance.USUAL,
        "ChooseRulesIntent": Chance.USUAL,
    },
    Question.CHOOSE: {"FigureIntent": Chance.EXPECTED, "YouChooseIntent": Chance.USUAL},
    Question.STARTER: {
        "DriverIntent": Chance.EXPECTED,
        "NumberIntent": Chance.EXPECTED,
        "YouChooseIntent": Chance.USUAL,
    },
    Question.ROLL: {"RollIntent": Chance.EXPECTED},
    Question.FIGURE: {"FigureIntent": Chance.EXPECTED, "YouChooseIntent": Chance.RARE},
    Question.RIDE: {"DriveTractorIntent": Chance.EXPECTED, "DoneIntent": Chance.EXPECTED},
    Question.YES_NO: {
        "AMAZON.YesIntent": Chance.DIRECT,
        "AMAZON.NoIntent": Chance.DIRECT,
        "AMAZON.ResumeIntent": Chance.RARE,
        "DriveTractorIntent": Chance.RARE,
        "FigureIntent": Chance.USUAL,  # Another face answers "was that a new roll?"
    },
}


def chance(question: Question, intent: str) -> Chance:
    if question is Question.PAUSED:
        return Chance.USUAL if intent == "AMAZON.ResumeIntent" else Chance.NONE
    return _ANSWERS[question].get(intent) or _ALWAYS.get(intent, Chance.NONE)
