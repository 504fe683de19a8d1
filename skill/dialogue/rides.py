"""The ride, the end of the game, and the laps of honour."""

from game_core import EndRide, Finish, Rules
from skill import Intent, Role, Via, questions
from skill.dialogue.chat import HANDS_SECONDS, Chat
from skill.dialogue.reports import say_who_needs_a_ride
from skill.dialogue.state import Overlay

STRETCH_SECONDS, CALL_OUT_SECONDS = 3.0, 4.0
LAP_SECONDS = 20  # With the words before it, no lap is driven sooner.


def drive(chat: Chat) -> None:
    chat.play.driving = True
    if chat.as_given.own_word:
        chat.say("usual_drive")
    tell_a_story(chat)


def tell_a_story(chat: Chat) -> None:
    """The lists of scenes have lengths with no common factor, so no pair comes for 300 rides."""
    chat.say("drive")
    chat.say("ride_music", role=Role.MUSIC)
    _drive_on(chat)
    chat.say("scene_out", role=Role.CALL_OUT, seconds=CALL_OUT_SECONDS)
    chat.say("scene_back", role=Role.CALL_OUT, seconds=CALL_OUT_SECONDS)
    _drive_on(chat)
    chat.say("home")


def _drive_on(chat: Chat) -> None:
    if chat.pace >= 1 or not chat.options.on_echo:  # Its clip can't be cut short.
        chat.say("onward", seconds=STRETCH_SECONDS * chat.pace)


def done(chat: Chat) -> None:
    """Between "put the pig in the trailer" and the time for a lap, it is about the pig."""
    since = chat.now - chat.talk.walking_until
    soon = -HANDS_SECONDS < since < LAP_SECONDS + HANDS_SECONDS * chat.pace
    vague = chat.command.via is Via.HEARD and chat.as_given.intent is not Intent.BACK
    if soon and vague and not chat.play.driving:
        drive(chat)
        return
    _end(chat)
    if chat.playing:
        say_who_needs_a_ride(chat)


def end_for_a_roll(chat: Chat) -> None:
    """The ride is the prize, so a roll before it has begun is turned aside once."""
    if chat.play.driving or chat.talk.roll_turned_aside:
        _end(chat)
        if chat.own_question is questions.ROLL:  # No question will name them.
            chat.say("whose_turn", child=chat.table.turn)
        return
    chat.talk.roll_turned_aside = True
    if chat.table.passenger:
        chat.say("ride_first", figure=chat.table.passenger)


def celebrate(chat: Chat) -> None:
    if chat.players == 1:
        chat.say("all_win_alone" if chat.rules is Rules.BASIC else "win_alone")
    elif chat.game.winner is not None:
        chat.say("race_win", child=chat.game.winner)
    else:
        chat.say("all_win" if chat.rules is Rules.BASIC else "own_win")
    chat.say("farm_evening")
    chat.say("ending")
    chat.play.laps = tuple(chat.table.never_drove)


def _end(chat: Chat) -> None:
    play, passenger = chat.play, chat.table.passenger
    play.driving = chat.talk.roll_turned_aside = False
    chat.say("ride_over")
    play.laps = play.laps[1:]
    if passenger:
        chat.act(EndRide())
        chat.stand("tidy_up", passenger)
        chat.give_time(passenger)
        if chat.game.over:
            celebrate(chat)
    if chat.talk.last_ride:
        _say_good_night(chat)


def _say_good_night(chat: Chat) -> None:
    if chat.playing:
        chat.act(Finish())
        chat.say("last_ride_over")
        chat.say("ending")
    chat.say("good_night")
    chat.play.laps, chat.talk.last_ride, chat.talk.over = (), False, Overlay(questions.RESTING)
