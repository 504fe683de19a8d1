"""What may be said at any moment, and what the game does when nothing useful is."""

from skill.dialogue import rides, setting_up, turns
from skill.dialogue.conversation import Conversation
from skill.questions import Question

GUIDE_STEPS = 4


def repeat(chat: Conversation) -> None:
    chat.repeating = True
    if chat.talk.said:  # Or "move the pig" would sound like a second move.
        chat.said += [chat.cue("i_said"), *chat.talk.said]


def answer_again(chat: Conversation) -> None:
    """The same request has come twice, so it gets the same reply, and nothing happens."""
    talk = chat.talk
    chat.said, chat.leaving, chat.repeating = list(talk.said), talk.left, True
    chat.asked = None if talk.asked is None else list(talk.asked)


def give_help(chat: Conversation) -> None:
    chat.say(f"help_{chat.state.question.asking}")


def explain_rules(chat: Conversation) -> None:
    chat.say(f"explain_{chat.rules}")
    chat.say("other_rules")


def start_guide(chat: Conversation) -> None:
    chat.talk.guide_step = 0


def next_guide_step(chat: Conversation) -> None:
    step = (chat.talk.guide_step or 0) + 1
    chat.talk.guide_step = step if step < GUIDE_STEPS else None
    if step == GUIDE_STEPS:
        chat.say("guide_done")


def forget(chat: Conversation) -> None:
    if chat.agreed("check_forget"):
        chat.said.clear()  # Trouble with saving is beside the point now.
        chat.say("forgotten" if chat.can_save else "not_forgotten")
        chat.leaving = chat.forgetting = chat.can_save


def wait(chat: Conversation) -> None:
    """No question and no nudge, but the game goes on listening for the answer."""
    chat.say("waiting")
    chat.asked = []


def pause(chat: Conversation) -> None:
    chat.say("pause")
    chat.talk.paused, chat.leaving = not chat.options.on_echo, chat.options.on_echo


def resume(chat: Conversation) -> None:
    if chat.state.question is Question.AGAIN:
        setting_up.play_again(chat)
    else:
        chat.say("resume" if chat.talk.paused or chat.confirmed else "okay")
    chat.talk.paused = False


def stop(chat: Conversation) -> None:
    finished = chat.state.game is not None and chat.game.over
    if finished or not chat.command.brief or chat.agreed("check_stop"):
        say_goodbye(chat)


def fall_asleep(chat: Conversation) -> None:
    chat.say("goodbye_quiet")
    say_goodbye(chat)


def say_goodbye(chat: Conversation) -> None:
    saved = chat.playing and chat.game.begun and chat.can_save
    chat.say("goodbye_saved" if saved else "goodbye")
    chat.leaving = True


def not_understood(chat: Conversation) -> None:
    chat.talk.unclear_tries += 1
    if chat.talk.unclear_tries == 1:
        chat.say("say_again")
    elif chat.state.question is Question.DRIVE:  # No harm can come of a ride.
        rides.drive(chat)
    elif not chat.say_once("grown_up"):
        chat.say("say_again")


def nudge(chat: Conversation) -> None:
    if chat.state.question is Question.CLUE:
        turns.guess(chat)
    else:
        chat.talk.nudges += 1
        chat.say("nudge")
