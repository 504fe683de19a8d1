"""The ride, the end of the game, and the laps of honour."""

from game_core import EndRide, Rules
from skill.dialogue.conversation import Conversation
from skill.dialogue.reports import say_who_needs_a_ride

# The lists of scenes have lengths with no common factor, so no pair comes again for 300 rides.
STORY = ("drive", "scene_out", "scene_back", "home")


def drive(chat: Conversation) -> None:
    chat.play.driving = True
    tell_a_story(chat)


def tell_a_story(chat: Conversation) -> None:
    for key in STORY:
        chat.say(key)


def done(chat: Conversation) -> None:
    _end(chat, rolling=False)


def end_for_a_roll(chat: Conversation) -> None:
    """The ride is the prize, so a roll before it has begun is turned aside once."""
    if chat.play.driving or chat.talk.roll_turned_aside:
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
    chat.play.laps = tuple(chat.table.never_drove)


def _end(chat: Conversation, *, rolling: bool) -> None:
    play, passenger = chat.play, chat.table.passenger
    play.driving = chat.talk.roll_turned_aside = False
    chat.say("ride_over")
    if passenger is None:
        play.laps = play.laps[1:]
        return
    chat.act(EndRide())
    if rolling and not chat.game.over:  # The roll may bring an instruction of its own.
        chat.stand("should_stand", passenger)
        return
    chat.stand("tidy_up", passenger)
    if chat.game.over:
        celebrate(chat)
    else:
        say_who_needs_a_ride(chat)
