"""Whether what was heard over the game's own voice counts."""

from offline_voice.hearing.heard import Heard, Why
from offline_voice.understanding.spelling import plain
from skill import Command, Cost, Early, Intent, Line, Part, Reply, Role, Sound


def is_the_games_own(heard: Heard, around: list[Part], over_echo: float) -> bool:
    """A word that the game was itself saying, or an animal over its sound, must stand out."""
    words = set(plain(heard.text))
    return heard.over_echo < over_echo and any(
        words.intersection(plain(part.text))
        if isinstance(part, Line)
        else part.name == heard.command.figure
        for part in around
    )


def objection(command: Command, reply: Reply, during: list[Part]) -> Why | None:
    answer = reply.question[command.intent]
    named = {part.cue.figure for part in reply.parts if part.cue.role is not Role.QUESTION}
    only_names_one = answer.means in (Intent.FIGURE, Intent.MOVE, Intent.ROLLED)
    if only_names_one and command.figure in named and answer.cost is not Cost.NOTHING:
        return Why.ECHO
    in_a_gap = any(isinstance(part, Sound) and part.cue.role is Role.CALL_OUT for part in during)
    if in_a_gap and (command.maybe_for_a_child or answer.cost is Cost.MOVE) and not answer.aside:
        return Why.TOO_EARLY  # "Splash!" must not end the ride, whatever it sounds like.
    asked = any(part.cue.role is Role.QUESTION and part in reply.parts for part in during)
    in_time = answer.early is Early.ALWAYS or (answer.early is Early.ONCE_ASKED and asked)
    return None if in_time else Why.TOO_EARLY
