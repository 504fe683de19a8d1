"""These handlers run a ride, the end of the game, and the laps of honour."""

from dataclasses import replace

from game_core import EndRide, Rules
from skill import Intent, Role, Via, questions
from skill.dialogue import hands, positions
from skill.dialogue.chat import Chat
from skill.dialogue.handlers import reports
from skill.dialogue.routes import Moment, answers, run_standing_requests


@answers(questions.DRIVE, Intent.DRIVE)
@answers(questions.DRIVING, Intent.DRIVE)
def drive(chat: Chat) -> None:
    """Starts the ride, or gives one that is under way another story."""
    state = chat.state
    state.play.driving = True
    state.sitting.ride = replace(state.sitting.ride, on_hold=False)
    if chat.as_given.own_word:
        chat.say("usual_drive")
    tell_a_story(chat)


@answers(questions.AGAIN, Intent.DRIVE)
def tell_a_story(chat: Chat) -> None:
    """Tells a ride's story over music, with a call-out on the way out and one on the way back.

    The two lists of scenes have lengths with no common factor, so no pair recurs for 300 rides.
    """
    chat.say("drive")
    chat.say("ride_music", role=Role.MUSIC)
    _putter_on(chat)
    chat.say("scene_out", role=Role.CALL_OUT, seconds=hands.CALL_OUT_SECONDS)
    chat.say("scene_back", role=Role.CALL_OUT, seconds=hands.CALL_OUT_SECONDS)
    _putter_on(chat)
    chat.say("home")


def _putter_on(chat: Chat) -> None:
    """Plays the engine for a while. An Echo can't shorten its clip, so a quick pace skips it."""
    pace = chat.state.pace
    if pace >= 1 or not chat.options.on_echo:
        chat.say("onward", seconds=hands.DRIVING_ON_SECONDS * pace)


@answers(questions.DRIVE, Intent.DONE)
@answers(questions.DRIVING, Intent.DONE)
def take_done(chat: Chat) -> None:
    """Ends the ride. But if "done" only means that the figure is in the trailer, it starts it."""
    if _means_the_figure_is_in(chat):
        drive(chat)
        return
    _end_the_ride(chat)
    if chat.state.in_play:
        reports.say_who_needs_a_ride(chat)


def _means_the_figure_is_in(chat: Chat) -> bool:
    """Whether a spoken "done" came too soon after boarding to be about the ride."""
    plainly_ends_it = chat.command.via is not Via.HEARD or chat.as_given.intent is Intent.BACK
    if plainly_ends_it or chat.state.play.driving:
        return False
    return hands.have_just_loaded_the_trailer(chat)


def make_way_for_a_roll(chat: Chat) -> None:
    """Ends the ride because somebody wants to roll.

    The ride is the prize, so the first such roll before it has begun is turned aside instead.
    """
    state = chat.state
    if state.play.driving or state.sitting.ride.roll_turned_aside:
        _end_the_ride(chat)
        if state.own_question is questions.ROLL:  # The caller rolls next, and names no child.
            chat.say("whose_turn", child=state.table.turn)
        return
    state.sitting.ride = replace(state.sitting.ride, roll_turned_aside=True)
    if state.table.passenger:
        chat.say("ride_first", figure=state.table.passenger)


def _end_the_ride(chat: Chat) -> None:
    """Praises the driver, and has any passenger put back on the start."""
    state = chat.state
    passenger = state.table.passenger
    state.clear_ride()
    chat.say("ride_over")
    if passenger is None:  # It was a lap of honour, so that child is owed no more.
        state.play.laps = state.play.laps[1:]
    else:
        state.act(EndRide())
        positions.tell(chat, "tidy_up", passenger)
        hands.give_time(chat, passenger)
        if state.game.over:
            celebrate(chat)
    run_standing_requests(chat, Moment.END_OF_RIDE)


def celebrate(chat: Chat) -> None:
    """Announces the end of the game, and gives each child who never drove a lap of honour."""
    state = chat.state
    is_basic = state.rules is Rules.BASIC
    if state.children.count == 1:
        chat.say("all_win_alone" if is_basic else "win_alone")
    elif state.game.winner is not None:
        chat.say("race_win", child=state.game.winner)
    else:
        chat.say("all_win" if is_basic else "own_win")
    chat.say("farm_evening")
    chat.say("ending")
    state.play.laps = tuple(state.table.never_drove)
