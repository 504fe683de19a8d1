"""What may be said at any moment, and what the game does when nothing useful is."""

from game_core import Figure, Undo
from skill.dialogue import setting_up
from skill.dialogue.conversation import Conversation
from skill.dialogue.reports import say_positions, say_undone
from skill.state import Check, Question

MOST_NUDGES = 2


def whose_turn(chat: Conversation) -> None:
    if not chat.playing:
        chat.say("game_is_over" if chat.state.game else "not_started")
        return
    table = chat.game.table
    chat.reply.append(
        chat.to_child("whose_turn", table.turn if table.driver is None else table.driver)
    )


def where(chat: Conversation) -> None:
    if chat.state.game:
        say_positions(chat, chat.said.figure)
    else:
        chat.say("all_on_start")


def repeat(chat: Conversation) -> None:
    chat.repeating = True
    if chat.talk.last_reply:  # Or "move the pig" would sound like a second move.
        chat.reply += [chat.line("i_said"), chat.talk.last_reply]


def undo(chat: Conversation) -> None:
    if chat.state.game and chat.game.history:
        undone = chat.game.table
        chat.act(Undo())
        chat.setup.players = chat.players
        chat.talk.wrong_figures = 0
        chat.talk.driving = chat.talk.roll_turned_aside = False
        say_undone(chat, undone)
    elif chat.state.game is None and chat.setup.picks:
        chat.setup.picks, chat.setup.noise_scores = [], []
        chat.say("undone")
    else:
        chat.say("nothing_to_undo")


def give_help(chat: Conversation) -> None:
    chat.say(f"help_{chat.state.question}", options=chat.choices([chat.line(f) for f in Figure]))


def explain_rules(chat: Conversation) -> None:
    chat.say(f"explain_{chat.rules}")
    chat.say("other_rules")


def explain_set_up(chat: Conversation) -> None:
    chat.say("how_to_set_up")


def start_again(chat: Conversation) -> None:
    if chat.playing:
        chat.talk.check, chat.talk.next_rules = Check.RESTART, None
    elif chat.state.game:
        setting_up.play_again(chat)
    else:
        chat.setup.players, chat.setup.picks, chat.setup.noise_scores = None, [], []
        chat.say("okay")


def forget(chat: Conversation) -> None:
    chat.talk.check = Check.FORGET


def pause(chat: Conversation) -> None:
    chat.say("pause" if chat.options.local else "pause_echo")
    chat.talk.paused, chat.leaving = chat.options.local, not chat.options.local


def resume(chat: Conversation) -> None:
    if chat.state.game and chat.game.over and not chat.talk.paused:
        setting_up.play_again(chat)
    else:
        chat.say("resume" if chat.talk.paused else "okay")
    chat.talk.paused = False


def stop(chat: Conversation) -> None:
    saved = chat.playing and not chat.state.warned_unsaved
    chat.say("goodbye_saved" if saved else "goodbye")
    chat.leaving = True


def not_understood(chat: Conversation) -> None:
    chat.talk.unclear_tries += 1
    chat.say("say_again" if chat.talk.unclear_tries == 1 else "grown_up")


def nudge(chat: Conversation) -> None:
    chat.talk.nudges += 1
    if chat.talk.nudges == MOST_NUDGES and chat.state.question is not Question.PAUSED:
        chat.say(f"hint_{chat.state.question}")
    else:
        chat.say("nudge")


def fall_asleep(chat: Conversation) -> None:
    chat.say("goodbye_quiet")
    stop(chat)
