"""How a sitting starts, from the saved game and the options."""

from skill import Intent, LaunchChoices, questions
from skill.dialogue import echo, reports, setup, teaching, turns
from skill.dialogue.chat import Chat
from skill.dialogue.state import Overlay

# As a sitting's first words with no game to go on with, these start one with the defaults.
START_A_GAME = (Intent.WHOSE_TURN, Intent.WHERE, Intent.FIGURE, Intent.DRIVE, Intent.DONE)
SEEDS_A_SITTING = 100


def launch(chat: Chat) -> None:
    if chat.talk.opened:
        if chat.options.on_echo:
            echo.reopen(chat)
        return
    if chat.options.only_a_lesson:
        open_without_greeting(chat)
        teaching.begin(chat)
        return
    if _lay_out_the_saved_game(chat):
        chat.talk.over = Overlay(questions.GO_ON)
        chat.say("welcome_back")
        chat.say(f"were_playing_{chat.rules}")
        reports.say_positions(chat)
        return
    chat.said.insert(0, chat.cue("hello_again" if chat.family.players else "welcome"))
    chat.use_up(chat.said[0].key)
    if not chat.family.players:
        chat.say("first_welcome")
    _begin(chat)


def invite(chat: Chat) -> None:
    chat.talk.over = Overlay(questions.RESTING)
    chat.ask("ask_paused")


def wake(chat: Chat) -> None:
    """Options are for the first sitting. After it, what the family has chosen since stands."""
    choices = chat.talk.launch
    if chat.talk.opened:
        choices = LaunchChoices(
            players=None if chat.options.asks_who_plays else chat.family.players
        )
    chat.become(chat.next_sitting(chat.setup.seed + SEEDS_A_SITTING * chat.talk.opened))
    chat.talk.launch = choices
    launch(chat)


def open_without_greeting(chat: Chat) -> None:
    """For a command that came with no launch: "ask tractor ride whose turn it is"."""
    if not _lay_out_the_saved_game(chat):
        setup.offer_last_time(chat)
        if chat.command.intent in START_A_GAME:
            setup.take_defaults(chat)


def leave_saved_game(chat: Chat) -> None:
    chat.uncover()
    chat.say("okay")
    setup.shelve(chat)
    _begin(chat)


def _lay_out_the_saved_game(chat: Chat) -> bool:
    """False if there is none to go on with, and then the table is empty."""
    chat.talk.opened, chat.family.die = True, chat.talk.launch.die or chat.family.die
    if not chat.play.worth_keeping and chat.shelved and chat.shelved.worth_keeping:
        setup.unshelve(chat)
    if chat.talk.launch.fresh or not chat.play.unfinished:
        setup.shelve(chat)
        return False
    turns.drop_own_roll(chat)
    return True


def _begin(chat: Chat) -> None:
    """Skips the questions that the options have answered."""
    options = chat.talk.launch
    reports.say_back_to_start(chat)
    chat.family.rules = options.rules or chat.family.rules
    setup.offer_last_time(chat)
    if options.players:
        setup.seat(chat, options.players, options.names)
        setup.introduce(chat)
