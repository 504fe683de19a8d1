"""Making the game the right size for the child, and for the evening."""

from skill import Command, Intent, questions
from skill.dialogue import turns
from skill.dialogue.conversation import Conversation

PACES = (0.5, 1.0, 2.0, 3.0, 4.0)


def change_pace(chat: Conversation) -> None:
    now, more = chat.family.pace, chat.command.intent is Intent.MORE_TIME
    beyond = [pace for pace in PACES if (pace > now if more else pace < now)]
    if beyond:
        chat.family.pace = min(beyond) if more else max(beyond)
        _undo_with(chat, Intent.LESS_TIME if more else Intent.MORE_TIME)
    chat.say(chat.command.intent.name.lower() if beyond else "at_limit")


def choose_clues(chat: Conversation) -> None:
    family, intent = chat.family, chat.command.intent
    before = Intent.HARDER if family.riddles else Intent.EASIER
    _undo_with(chat, before if family.clues else Intent.NO_CLUES)
    family.clues = intent is not Intent.NO_CLUES
    if intent in (Intent.EASIER, Intent.HARDER):
        family.riddles = intent is Intent.HARDER
    chat.say(intent.name.lower())
    if chat.own_question is questions.CLUE and not family.clues:
        turns.name_the_figure(chat)


def choose_the_end(chat: Conversation) -> None:
    last = chat.command.intent is Intent.LAST_RIDE
    if chat.own_question is questions.AGAIN:
        chat.say("game_is_over")
        return
    if chat.command.brief and last and not chat.agreed("check_last_ride"):  # Or "that's right".
        return
    _undo_with(chat, Intent.LAST_RIDE if chat.talk.last_ride else Intent.PLAY_ON)
    chat.talk.last_ride = last
    riding = chat.own_question in (questions.DRIVE, questions.DRIVING)
    chat.say("play_on" if not last else "this_is_the_last" if riding else "last_ride")


def carry_on(chat: Conversation) -> None:
    """Calls off the last ride, unless it only ends a "wait" or may have been said to a child."""
    if not chat.talk.last_ride:
        chat.say("okay")
        return
    stands = chat.as_given.brief or chat.talk.asked == ()
    chat.command = Command(Intent.LAST_RIDE if stands else Intent.PLAY_ON)
    choose_the_end(chat)


def _undo_with(chat: Conversation, intent: Intent) -> None:
    if chat.as_given.intent is not Intent.UNDO:
        chat.talk.takes_back = intent
