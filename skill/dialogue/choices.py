"""Making the game the right size for the child, and for the evening."""

from skill import Intent, Via, questions
from skill.dialogue import turns
from skill.dialogue.chat import Chat
from skill.dialogue.echo import SLOWEST

PACES = (0.5, 1.0, 2.0, 3.0, 4.0)


def change_pace(chat: Chat) -> None:
    family, more = chat.family, chat.command.intent is Intent.MORE_TIME
    beyond = [pace for pace in PACES if (pace > family.pace if more else pace < family.pace)]
    if family.learnt_pace > 1 and not more:  # What an Echo has added goes first.
        family.learnt_pace = max(family.learnt_pace / 2, 1)
    elif beyond:
        family.pace = min(beyond) if more else max(beyond)
        family.learnt_pace = min(max(family.learnt_pace, 1), SLOWEST / family.pace)
    else:
        chat.say("at_limit")
        return
    chat.say(chat.command.intent.name.lower())


def choose_riddles(chat: Chat) -> None:
    family, harder = chat.family, chat.command.intent is Intent.HARDER
    family.riddles = harder
    family.clues |= harder or chat.command.via is Via.TAPPED  # In words, no clues is easier still.
    chat.say("harder" if harder else "easier" if family.clues else "no_clues")


def choose_clues(chat: Chat) -> None:
    chat.family.clues = chat.command.intent is Intent.CLUES
    chat.say("clues" if chat.family.clues else "no_clues")
    if not chat.family.clues:
        chat.talk.takes_back = Intent.CLUES
        if chat.own_question is questions.CLUE and not chat.talk.roll_in_doubt:
            turns.name_the_figure(chat)


def choose_the_end(chat: Chat) -> None:
    last = chat.command.intent is Intent.LAST_RIDE
    if chat.own_question is questions.AGAIN:
        chat.say("game_is_over")
        return
    if (
        chat.command.maybe_for_a_child and last and not chat.agreed("check_last_ride")
    ):  # Or "that's right".
        return
    chat.talk.last_ride, chat.talk.takes_back = last, Intent.PLAY_ON if last else None
    riding = chat.own_question in (questions.DRIVE, questions.DRIVING)
    chat.say("play_on" if not last else "this_is_the_last" if riding else "last_ride")
