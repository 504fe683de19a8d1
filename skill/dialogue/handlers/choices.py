"""These handlers make the game the right size for the child: its pace, and its clues."""

from skill import Intent, Via, questions
from skill.dialogue.chat import Chat
from skill.dialogue.handlers import echo, turns
from skill.dialogue.routes import request
from skill.dialogue.state import Family

PACES = (0.5, 1.0, 2.0, 3.0, 4.0)  # Each multiplies the usual time.


@request(Intent.MORE_TIME)
def give_more_time(chat: Chat) -> None:
    family = chat.state.family
    slower_paces = [pace for pace in PACES if pace > family.pace]
    if slower_paces:
        _set_pace(family, min(slower_paces))
        chat.say("more_time")
    else:
        chat.say("at_limit")


@request(Intent.LESS_TIME)
def give_less_time(chat: Chat) -> None:
    """Shortens the waits. Any time that an Echo has added by itself goes first."""
    family = chat.state.family
    quicker_paces = [pace for pace in PACES if pace < family.pace]
    if family.learnt_pace > 1:
        family.learnt_pace = max(family.learnt_pace / 2, 1)
        chat.say("less_time")
    elif quicker_paces:
        _set_pace(family, max(quicker_paces))
        chat.say("less_time")
    else:
        chat.say("at_limit")


def _set_pace(family: Family, pace: float) -> None:
    """Sets the pace that was asked for. What an Echo has learnt may only add to it."""
    family.pace = pace
    family.learnt_pace = echo.capped(max(family.learnt_pace, 1), family)


@request(Intent.HARDER)
def allow_riddles(chat: Chat) -> None:
    family = chat.state.family
    family.clues = True
    family.riddles = True
    chat.say("harder")


@request(Intent.EASIER)
def stop_riddles(chat: Chat) -> None:
    """Turns the riddles off, which are the harder clues.

    The menu's button says "Easy clues", so it turns clues on. A spoken "easier" must not, since no
    clues at all is easier still.
    """
    family = chat.state.family
    family.riddles = False
    if chat.command.via is Via.TAPPED:
        family.clues = True
    chat.say("easier" if family.clues else "no_clues")


@request(Intent.CLUES)
def give_clues(chat: Chat) -> None:
    chat.state.family.clues = True
    chat.say("clues")


@request(Intent.NO_CLUES)
def stop_clues(chat: Chat) -> None:
    """Turns the clues off, and answers one that is open, unless its roll is in doubt."""
    state = chat.state
    state.family.clues = False
    state.sitting.undo_means = Intent.CLUES
    chat.say("no_clues")
    if state.own_question is questions.CLUE and state.sitting.doubt is None:
        turns.give_the_answer(chat)
