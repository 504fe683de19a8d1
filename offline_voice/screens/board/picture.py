"""A reply as the page draws it, with the taps that a child is offered."""

from dataclasses import asdict
from typing import Any

from offline_voice.screens.views import Exchange
from skill.command import Figure
from skill.questions import Question
from skill.reply import Reply
from skill.words import Line, Role

COUNTS = ["count-1", "count-2", "count-3"]


def offers(reply: Reply) -> list[str]:
    """None of them can lose a game. The other answer to a check is in the grown-ups' menu."""
    scene, asked = reply.scene, reply.reprompt
    match reply.question:
        case None:
            return ["wake"]
        case Question.PLAYERS:
            return COUNTS
        case Question.LAST_TIME:
            return [*COUNTS, "go-yes"]
        case Question.CHOOSE:
            return [figure for figure in Figure if figure not in scene.picks]
        case Question.STARTER:
            return [f"child-{child}" for child in range(len(scene.children))]
        case Question.WHO:
            return sorted(
                {f"child-{part.cue.child}" for part in asked if part.cue.child is not None}
            )
        case Question.CLUE | Question.FACE:
            return list(Figure)
        case Question.CHECK:
            return ["go-yes" if asked[-1].cue.key == "check_go_on" else "go-no"]
        case Question.GUIDE:
            return ["yes"]
        case Question.AGAIN:
            return ["again", "enough"]
        case Question.PAUSED:
            return ["resume"]
        case Question.DRIVING:
            return []
        case Question.ROLL | Question.DRIVE:
            return [reply.question]


def picture(exchange: Exchange) -> dict[str, Any]:
    reply = exchange.reply
    lines = [part for part in reply.parts if isinstance(part, Line)]
    moved = any(line.cue.role is Role.INSTRUCTION for line in lines)
    return {
        **asdict(reply.scene),
        "heard": exchange.heard,
        "volume": exchange.volume,
        "question": reply.question,
        "remarks": " ".join(line.text for line in lines if line.cue.role is not Role.QUESTION),
        "asked": " ".join(line.text for line in lines if line.cue.role is Role.QUESTION),
        "offers": offers(reply),
        "missed": any(line.cue.key == "missed" for line in lines),
        "guessed": reply.understood.figure
        if reply.question is Question.CLUE and not moved
        else None,
    }
