"""These handlers wait, pause, say goodbye, and forget the family's game."""

from dataclasses import replace

from skill import Intent, Role, Via, questions
from skill.dialogue.chat import Chat
from skill.dialogue.handlers import turns
from skill.dialogue.overlays import Pause
from skill.dialogue.routes import answers, request
from skill.dialogue.sitting import Setup, Sitting
from skill.dialogue.state import State

ECHO_WAITING_SECONDS = 15.0


@request(Intent.WAIT)
def wait(chat: Chat) -> None:
    """Answers "hang on". The game goes on listening, but doesn't ask, nudge or end a ride."""
    chat.say("waiting")
    if chat.options.on_echo:  # It can't listen for long, so it plays footsteps and then asks.
        chat.say("walk_farmer", role=Role.HANDS, seconds=ECHO_WAITING_SECONDS)
        return
    chat.draft.prompt = []
    sitting = chat.state.sitting
    sitting.waiting = replace(sitting.waiting, on_hold=True)
    if chat.state.own_question is questions.DRIVING:
        sitting.ride = replace(sitting.ride, on_hold=True)


@request(Intent.PAUSE)
def pause(chat: Chat) -> None:
    """Takes a break, in which talk is ignored. An Echo ends its session instead."""
    if chat.command.doubtful:  # If nobody asked for it, the children must still be heard.
        wait(chat)
        return
    chat.say("pause")
    if chat.options.on_echo:
        chat.state.sitting.rest()
    else:
        chat.state.sitting.show(Pause())


@answers(questions.PAUSED, Intent.RESUME)
@answers(questions.GO_ON, Intent.YES)
def resume(chat: Chat) -> None:
    """Goes back to the game. If "roll the dice" ended the pause, it rolls too."""
    sitting = chat.state.sitting
    sitting.close_overlay()
    if chat.as_given.intent is Intent.ROLL and not sitting.overlay:
        turns.roll(chat)
    else:
        chat.say("resume")


@request(Intent.STOP)
def stop(chat: Chat) -> None:
    """Says goodbye. In mid-game, a "stop" that may not have been meant needs a yes first."""
    game_is_over = chat.state.has_game and chat.state.game.over
    needs_a_yes = _may_be_unmeant(chat) and not game_is_over
    if needs_a_yes and not chat.confirm("check_stop"):
        return
    say_goodbye(chat)


def _may_be_unmeant(chat: Chat) -> bool:
    """Whether a "stop" may have been said to a child, or have come from a television.

    Anybody might say "time for bed" or "we have to stop", so hearing them clearly is no proof.
    """
    command = chat.as_given
    is_everyday_talk = command.intent is Intent.ENOUGH and command.via is Via.HEARD
    return is_everyday_talk or command.maybe_for_a_child or command.doubtful


@request(Intent.LONG_SILENCE)
def fall_asleep(chat: Chat) -> None:
    chat.say("goodbye_quiet")
    say_goodbye(chat)


@answers(questions.AGAIN, Intent.NO)
def say_goodbye(chat: Chat) -> None:
    """Ends the sitting. It promises to remember the game only if that is true."""
    will_remember = chat.state.play.worth_keeping and chat.can_save
    chat.say("goodbye_saved" if will_remember else "goodbye")
    chat.state.sitting.rest()


@request(Intent.FORGET)
def forget(chat: Chat) -> None:
    """After a yes, empties the state and has the save deleted.

    If deleting fails, the same command comes again with `can_save` false, and nothing is emptied.
    """
    if not chat.confirm("check_forget"):
        return
    chat.draft.remarks.clear()  # Any news about saving is beside the point now.
    if not chat.can_save:
        chat.say("not_forgotten")
        return
    chat.say("forgotten")
    chat.draft.forget = True
    chat.state = State(setup=Setup(chat.state.setup.seed), sitting=Sitting(opened=True))
    chat.state.sitting.rest()
