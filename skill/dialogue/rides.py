"""The ride, the end of the game, and the laps of honour."""

from game_core import START, EndRide, Rules
from skill.dialogue.conversation import Conversation
from skill.dialogue.reports import say_who_needs_a_ride
from skill.questions import Question

# The lists of scenes have lengths with no common factor, so no pair comes again for 300 rides.
STORY = ("drive", "scene_out", "scene_back", "home")


def drive(chat: Conversation) -> None:
    if chat.state.question in (Question.DRIVE, Question.DRIVING):
        chat.talk.driving = True
    elif not (chat.state.game and chat.game.over):
        chat.say("not_riding")
        return
    for key in STORY:
        chat.say(key)


def done(chat: Conversation) -> None:
    if chat.state.question in (Question.DRIVE, Question.DRIVING):
        _end(chat, rolling=False)
    else:
        chat.say("okay")


def end_for_a_roll(chat: Conversation) -> None:
    """The ride is the prize, so a roll before it has begun is turned aside once."""
    if chat.talk.driving or chat.talk.roll_turned_aside:
        _end(chat, rolling=True)
        return
    chat.talk.roll_turned_aside = True
    if chat.table.passenger:
        chat.say("ride_first", figure=chat.table.passenger)


def celebrate(chat: Conversation) -> None:
    if chat.players == 1:
        chat.say("all_win_alone" if chat.rules is Rules.BASIC else "win_alone")
    elif chat.game.winner is not None:
        chat.say("race_win", child=chat.game.winner)
    else:
        chat.say("all_win" if chat.rules is Rules.BASIC else "own_win")
    chat.say("farm_evening")
    chat.talk.laps = tuple(chat.table.never_drove)


def _end(chat: Conversation, *, rolling: bool) -> None:
    talk, passenger = chat.talk, chat.table.passenger
    talk.driving = talk.roll_turned_aside = False
    chat.say("ride_over")
    if passenger is None:
        talk.laps = talk.laps[1:]
        return
    chat.act(EndRide())
    if rolling and not chat.game.over:  # The roll may bring an instruction of its own.
        chat.instruct("should_stand", figure=passenger, place=START)
        return
    chat.instruct("tidy_up", figure=passenger)
    if chat.game.over:
        celebrate(chat)
    else:
        say_who_needs_a_ride(chat)
