"""These rules decide whether words that were spoken over the game's own sound count."""

from offline_voice.hearing.heard import DropReason, Heard
from offline_voice.understanding.spelling import normalise
from skill import Command, Cost, Early, Intent, Line, Part, Reply, Role, Sound


def may_be_the_games_own(heard: Heard, played: list[Part], least_ratio: float) -> bool:
    """Whether the words may be what is left of the game's own sound, after echo cancelling.

    They may if the game was saying one of them, or making that animal's noise. To count all the
    same, they must be `least_ratio` times as loud as the residual echo.
    """
    if heard.signal_to_echo >= least_ratio:
        return False
    return any(_sounds_like(part, heard) for part in played)


def _sounds_like(part: Part, heard: Heard) -> bool:
    if isinstance(part, Line):
        return not set(normalise(part.text)).isdisjoint(normalise(heard.text))
    return part.name == heard.command.figure


def objection(command: Command, reply: Reply, played: list[Part]) -> DropReason | None:
    """Why a command doesn't count that came over those parts of the reply, or None if it does."""
    if _repeats_a_named_figure(command, reply):
        return DropReason.CHILD_REPEATS
    if _is_only_a_call_out(command, reply, played) or _comes_too_soon(command, reply, played):
        return DropReason.TOO_EARLY
    return None


def _repeats_a_named_figure(command: Command, reply: Reply) -> bool:
    """Whether it only says back a figure that the reply names. At a clue, that does no harm."""
    answer = reply.question[command.intent]
    named = {part.cue.figure for part in reply.parts if part.cue.role is not Role.QUESTION}
    is_just_a_figure = answer.means in (Intent.FIGURE, Intent.MOVE, Intent.ROLLED)
    return is_just_a_figure and command.figure in named and answer.cost is not Cost.NOTHING


def _is_only_a_call_out(command: Command, reply: Reply, played: list[Part]) -> bool:
    """Whether it is a child's "splash!" in a story's gap, which must never end the ride."""
    answer = reply.question[command.intent]
    in_a_gap = any(isinstance(part, Sound) and part.cue.role is Role.CALL_OUT for part in played)
    could_be_a_child = command.maybe_for_a_child or answer.cost is Cost.MOVE
    return in_a_gap and could_be_a_child and not answer.aside


def _comes_too_soon(command: Command, reply: Reply, played: list[Part]) -> bool:
    """Whether the question's record says that this intent can't yet interrupt the reply."""
    early = reply.question[command.intent].early
    if early is Early.ONCE_ASKED:
        return not any(part.cue.role is Role.QUESTION and part in reply.parts for part in played)
    return early is Early.NEVER
