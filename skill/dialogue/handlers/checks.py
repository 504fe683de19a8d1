"""These handlers take the answer to a check, which `Chat.confirm` has asked."""

from skill import Intent, questions
from skill.dialogue.chat import Chat
from skill.dialogue.overlays import Check
from skill.dialogue.routes import answers, dispatch


@answers(questions.CHECK, Intent.YES)
def carry_out(chat: Chat) -> None:
    """Runs the command that was checked, now that it has its yes."""
    checked = chat.state.sitting.overlay_as(Check).command
    named = chat.command.figure
    if named is not None and named is not checked.figure:
        return  # "Yes, the sheep" is no yes to a question about the pig, so that is asked again.
    chat.state.sitting.close_overlay()
    chat.command = checked
    chat.confirmed = True
    dispatch(chat)


@answers(questions.CHECK, Intent.NO)
@answers(questions.WHO, Intent.NO, Intent.UNDO)
@answers(questions.GUIDE, Intent.UNDO)
@answers(questions.GO_ON, Intent.UNDO)
def decline(chat: Chat) -> None:
    """Closes the overlay's question, and changes nothing."""
    chat.say("okay")
    chat.state.sitting.close_overlay()


@answers(questions.CHECK, Intent.UNDO)
def undo_at_a_check(chat: Chat) -> None:
    """Closes the check. But if that asks whether to undo, the family is only asking once more."""
    checked = chat.state.sitting.overlay_as(Check).command
    if checked.intent is Intent.UNDO:
        chat.state.sitting.close_overlay()
        dispatch(chat)
    else:
        decline(chat)
