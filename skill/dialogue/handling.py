"""Every command goes through the same steps, before and after its own handler."""

from dataclasses import replace

from skill import Command, Intent, Via
from skill.dialogue import positions, routes
from skill.dialogue.chat import Chat
from skill.dialogue.handlers import asides, echo, opening, seats, teaching, turns
from skill.dialogue.overlays import Lesson
from skill.dialogue.sitting import Waiting

# These show nothing about the family, so they leave the wait for an answer as it stands.
_NOT_SAID_TO_THE_GAME = (
    Intent.COACHING,
    Intent.SILENCE,
    Intent.LONG_SILENCE,
    Intent.RESENT,
    Intent.REST,
    Intent.HANDS_FREE,
)
# The handlers of these may say for themselves where the figures stand.
_TELL_POSITIONS = (Intent.LAUNCH, Intent.RESUME, Intent.WHERE, Intent.UNDO, Intent.PLACE)


def handle(chat: Chat) -> Command:
    """Carries out the chat's command, and returns it as it was understood."""
    game_before = chat.state.play.game
    opening.open_unless_launched(chat)
    command = _read_in_context(chat, chat.as_given)
    _close_lapsed_overlays(chat, command.intent)
    understood = chat.state.question.read(command)
    chat.command = understood
    echo.learn_the_pace(chat)
    if understood.intent in _NOT_SAID_TO_THE_GAME:
        routes.dispatch(chat)
        return understood

    _let_undo_take_back_a_choice(chat)
    _note_that_somebody_spoke(chat, command)
    if understood.intent not in _TELL_POSITIONS:
        positions.say_changes(chat)  # The figures must be right before anything else is moved.
    routes.dispatch(chat)
    positions.say_changes(chat)
    turns.hand_over(chat, game_before)
    return understood


def _read_in_context(chat: Chat, command: Command) -> Command:
    """The command as it is meant, for words whose meaning depends on more than the question."""
    if command.intent is Intent.FIGURE and command.figure:
        return turns.read_a_bare_figure(chat, command)
    if command.intent is Intent.RETURNED:
        return seats.read_hes_back(chat, command)
    return command


def _close_lapsed_overlays(chat: Chat, intent: Intent) -> None:
    """Closes overlays from the top down, until one stays open or none is left."""
    sitting = chat.state.sitting
    while sitting.overlay and _makes_overlay_lapse(chat, intent):
        if isinstance(sitting.overlay, Lesson):
            teaching.finish(chat)
        else:
            sitting.close_overlay()


def _makes_overlay_lapse(chat: Chat, intent: Intent) -> bool:
    """Whether the family has moved on from the top overlay's question.

    They have if they say anything but its answer or an aside, or twice running are not understood.
    A pause and a rest never lapse.
    """
    question = chat.state.question
    if question.holds or question.takes(intent):
        return False
    if not question[intent].aside:
        return True
    return intent in asides.NOT_UNDERSTOOD and chat.state.sitting.waiting.unclear_tries > 0


def _let_undo_take_back_a_choice(chat: Chat) -> None:
    """Straight after a choice such as "no more clues", turns "undo" into the opposite choice."""
    sitting = chat.state.sitting
    command = chat.command
    if command.intent is Intent.UNDO and sitting.undo_means and command.via is not Via.TAPPED:
        if command.doubtful:  # A choice never changes on one doubtful word, so it is asked again.
            chat.command = Command(Intent.UNCLEAR, command.via, doubtful=True)
            return
        chat.command = Command(sitting.undo_means, command.via)
    if not chat.state.question[command.intent].aside:
        sitting.undo_means = None


def _note_that_somebody_spoke(chat: Chat, command: Command) -> None:
    """Starts the wait for an answer afresh. A sure command also shows that somebody is playing."""
    sitting = chat.state.sitting
    if not command.doubtful:
        sitting.doubt = None
    if chat.command.intent in asides.NOT_UNDERSTOOD:
        sitting.waiting = replace(sitting.waiting, nudges=0, on_hold=False)
    else:
        sitting.waiting = Waiting()
