"""How a sitting starts from the saved game."""

from skill.command import Command, Intent
from skill.dialogue import setting_up, turns
from skill.dialogue.conversation import Conversation
from skill.dialogue.reports import say_positions
from skill.dialogue.state import Check, Setup

# As a sitting's first words with no game to go on with, these start one with the defaults.
NEED_A_GAME = (Intent.WHOSE_TURN, Intent.WHERE, Intent.FIGURE, Intent.DRIVE, Intent.DONE)


def launch(chat: Conversation) -> None:
    """An Echo that is opened again in the same sitting only repeats its question."""
    if chat.state.opened:
        return
    chat.state.opened = True
    if not chat.options.fresh and _take_up(chat):
        chat.talk.check = Check(chat.cue("check_go_on"), Command(Intent.RESUME))
        chat.say("welcome_back")
        chat.say(f"were_playing_{chat.rules}")
        say_positions(chat)
        return
    chat.said.insert(0, chat.cue("hello_again" if chat.state.shelved else "welcome"))
    chat.use_up(chat.said[0].key)
    if chat.state.shelved is None:
        chat.say("first_welcome")
    setting_up.begin(chat)


def open_without_greeting(chat: Conversation) -> None:
    """For a command that came with no launch: "ask tractor ride whose turn it is"."""
    chat.state.opened = True
    if not _take_up(chat) and chat.command.intent in NEED_A_GAME:
        setting_up.take_defaults(chat)


def leave_saved_game(chat: Conversation) -> None:
    setting_up.shelve_game(chat, Setup.given(chat.options))
    setting_up.begin(chat)


def _take_up(chat: Conversation) -> bool:
    """Puts an unfinished game back on the table."""
    kept, state = chat.state.shelved, chat.state
    if kept is None or kept.game.over:
        return False
    state.game, state.shelved, state.talk.driving = kept.game, None, kept.driving
    state.setup = Setup(kept.game.seed, chat.players, kept.names, chat.rules, kept.die)
    if chat.options.die:
        turns.choose_die(chat, chat.options.die)
    return True
