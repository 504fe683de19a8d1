"""After "last ride", the next ride ends the game with a good night."""

from game_core import Finish
from skill import Intent, questions
from skill.dialogue.chat import Chat
from skill.dialogue.routes import Moment, request, while_standing


@request(Intent.LAST_RIDE)
def ask_for_last_ride(chat: Chat) -> None:
    """Makes the next ride the last, or the one that is due or under way."""
    state = chat.state
    if state.own_question is questions.AGAIN:
        chat.say("game_is_over")
        return
    # A bare "last ride" is easily heard in "that's right".
    if chat.command.maybe_for_a_child and not chat.confirm("check_last_ride"):
        return
    state.sitting.standing_requests |= {Intent.LAST_RIDE}
    state.sitting.undo_means = Intent.PLAY_ON
    at_a_ride = state.own_question in (questions.DRIVE, questions.DRIVING)
    chat.say("this_is_the_last" if at_a_ride else "last_ride")


@request(Intent.PLAY_ON)
def play_to_the_end(chat: Chat) -> None:
    """Takes back "last ride"."""
    if chat.state.own_question is questions.AGAIN:
        chat.say("game_is_over")
        return
    chat.state.sitting.standing_requests -= {Intent.LAST_RIDE}
    chat.say("play_on")


@while_standing(Intent.LAST_RIDE, at=Moment.BOARDING)
def announce_last_ride(chat: Chat) -> None:
    chat.say("this_is_the_last")


@while_standing(Intent.LAST_RIDE, at=Moment.END_OF_RIDE)
def say_good_night(chat: Chat) -> None:
    """Ends the game, if the ride hasn't, and then the sitting. There are no laps of honour."""
    state = chat.state
    if state.in_play:
        state.act(Finish())
        chat.say("last_ride_over")
        chat.say("ending")
    chat.say("good_night")
    state.play.laps = ()
    state.sitting.standing_requests -= {Intent.LAST_RIDE}
    state.sitting.rest()
