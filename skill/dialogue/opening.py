"""How a session starts from the saved game."""

from skill.dialogue import setting_up
from skill.dialogue.conversation import Conversation
from skill.dialogue.reports import say_positions
from skill.dialogue.routes import NEED_A_GAME
from skill.state import Check, State

# An Echo closes the session whenever a child takes 16 seconds. That is no new sitting.
SAME_SITTING_SECONDS = 5 * 60


def launch(chat: Conversation, saved: State | None) -> None:
    if _same_sitting(chat, saved):
        return
    if not chat.options.fresh and _take_up(chat, saved):
        chat.talk.check = Check.GO_ON
        chat.say("welcome_back")
        say_positions(chat)
        return
    chat.reply.insert(0, chat.line("welcome"))
    if saved is None:
        chat.say("first_welcome")
    setting_up.begin(chat)


def one_shot(chat: Conversation, saved: State | None, intent: str) -> None:
    """Gets ready for an intent that came with no launch: "ask tractor ride whose turn it is"."""
    if not (_same_sitting(chat, saved) or _take_up(chat, saved)) and intent in NEED_A_GAME:
        setting_up.take_defaults(chat)


def _same_sitting(chat: Conversation, saved: State | None) -> bool:
    if saved is None or chat.options.local or chat.now - saved.spoke_at > SAME_SITTING_SECONDS:
        chat.state.shelved = saved.worth_keeping if saved else None
        return False
    chat.state = saved
    if chat.talk.check is not Check.GO_ON:  # A yes to a forgotten question could cost the game.
        chat.talk.check = None
    return True


def _take_up(chat: Conversation, saved: State | None) -> bool:
    """Puts an unfinished game back on the table."""
    kept = chat.state.shelved
    if saved is None or kept is None or kept.game.over:
        return False
    chat.state = State(kept.setup, kept.game)
    chat.setup.die = chat.options.die or chat.setup.die
    chat.talk.driving = kept.game is saved.game and saved.talk.driving
    return True
