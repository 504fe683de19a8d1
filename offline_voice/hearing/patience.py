"""When to speak into a silence."""

from offline_voice.echo import Reply
from offline_voice.matcher import Meaning
from skill.dialogue.anytime import MOST_NUDGES
from skill.options import Die, LocalIntent
from skill.state import Question

USUAL_SECONDS, FIGURE_SECONDS, DRIVING_SECONDS = 10, 5, 45
GIVE_UP_SECONDS = 10 * 60


def _allowed(reply: Reply) -> float:
    if reply.asking is Question.PAUSED or reply.state.talk.nudges >= MOST_NUDGES:
        return float("inf")
    if reply.asking is Question.RIDE:
        return DRIVING_SECONDS
    # With the wooden die, a child has to move a figure and roll before there is anything to say.
    if reply.asking is Question.FIGURE and reply.state.setup.die is not Die.REAL:
        return FIGURE_SECONDS
    return USUAL_SECONDS


def overdue(reply: Reply, *, silent_for: float, unanswered_for: float) -> Meaning | None:
    """Table talk ends a silence, but is no answer: a television must not keep the game awake."""
    if unanswered_for > GIVE_UP_SECONDS:
        return Meaning(LocalIntent.LONG_SILENCE)
    return Meaning(LocalIntent.SILENCE) if silent_for > _allowed(reply) else None
