"""What may be said at any moment, and what the game does when nothing useful is."""

from dataclasses import replace

from skill import Intent, Role, questions
from skill.dialogue import reports, turns
from skill.dialogue.chat import Chat
from skill.dialogue.prompts import FIGURES_STEP
from skill.dialogue.state import Overlay, Setup, State, Talk

WAITING_SECONDS = 15.0


def repeat(chat: Chat) -> None:
    chat.repeating = True
    if chat.talk.said:  # Or "move the pig" would sound like a second move.
        chat.said += [chat.cue("i_said"), *chat.talk.said]


def answer_again(chat: Chat) -> None:
    """The same request has come twice, so it gets the same reply, and nothing happens."""
    talk = chat.talk
    chat.said, chat.repeating = list(talk.said), True
    chat.asked = None if talk.asked is None else list(talk.asked)


def give_help(chat: Chat) -> None:
    chat.say(f"help_{chat.question.asking}")


def explain_rules(chat: Chat) -> None:
    chat.say(f"explain_{chat.rules}")
    chat.say("other_rules")


def start_guide(chat: Chat) -> None:
    chat.talk.over = Overlay(questions.GUIDE, chat.talk.over)


def next_guide_step(chat: Chat) -> None:
    step = chat.over.count + 1
    chat.talk.over = replace(chat.over, count=step)
    if step > FIGURES_STEP:
        chat.uncover()
        chat.say("guide_done")
    elif step == FIGURES_STEP and any(chat.positions):
        reports.say_positions(chat)


def forget(chat: Chat) -> None:
    if not chat.agreed("check_forget"):
        return
    chat.said.clear()  # Trouble with saving is beside the point now.
    chat.say("forgotten" if chat.can_save else "not_forgotten")
    if chat.can_save:
        resting = Talk(opened=True, over=Overlay(questions.RESTING))
        chat.become(State(setup=Setup(chat.setup.seed), talk=resting))
        chat.forgetting = True


def wait(chat: Chat) -> None:
    """No question and no nudge, but it goes on listening. An Echo can't, so it holds the floor."""
    chat.say("waiting")
    if chat.options.on_echo:
        chat.say("walk_farmer", role=Role.HANDS, seconds=WAITING_SECONDS)
    else:
        chat.asked = []


def pause(chat: Chat) -> None:
    if chat.command.doubtful:  # If nobody asked for it, the children must still be heard.
        wait(chat)
        return
    chat.say("pause")
    lesson = chat.talk.over if chat.question is questions.WORD else None
    chat.talk.over = Overlay(
        questions.RESTING if chat.options.on_echo else questions.PAUSED, lesson
    )


def resume(chat: Chat) -> None:
    chat.uncover()
    if chat.as_given.intent is Intent.ROLL and not chat.talk.over:
        turns.roll(chat)
    else:
        chat.say("resume")


def stop(chat: Chat) -> None:
    finished = chat.play.game is not None and chat.game.over
    if finished or not chat.command.maybe_for_a_child or chat.agreed("check_stop"):
        say_goodbye(chat)


def fall_asleep(chat: Chat) -> None:
    chat.say("goodbye_quiet")
    say_goodbye(chat)


def say_goodbye(chat: Chat) -> None:
    chat.say("goodbye_saved" if chat.play.worth_keeping and chat.can_save else "goodbye")
    chat.talk.over = Overlay(questions.RESTING)


def not_understood(chat: Chat) -> None:
    chat.talk.unclear_tries += 1
    if chat.options.on_echo:  # It isn't told the words, and most are praise for a child.
        chat.quiet = not (chat.talk.unclear_tries > 2 and chat.say_once("grown_up"))
    elif chat.talk.unclear_tries == 1 and chat.command.intent is Intent.UNCLEAR:
        chat.ask("once_more")  # The whole question would have the wooden die rolled again.
    elif chat.talk.unclear_tries == 1 or not chat.say_once("grown_up"):
        chat.say("say_again")
