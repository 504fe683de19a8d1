"""These handlers begin a sitting, from the saved game and the choices that it was launched with."""

from skill import Intent, LaunchChoices, questions
from skill.dialogue import positions
from skill.dialogue.chat import Chat
from skill.dialogue.handlers import echo, setup, teaching, turns
from skill.dialogue.overlays import Resting, SavedGameOffer
from skill.dialogue.routes import answers, request

# As a sitting's first words, with no game to go on with, these start one with the defaults.
START_A_GAME = (Intent.WHOSE_TURN, Intent.WHERE, Intent.FIGURE, Intent.DRIVE, Intent.DONE)
# Each game of a sitting takes the next seed, so the next sitting must start well past them.
SEEDS_A_SITTING = 100


@request(Intent.LAUNCH)
def launch(chat: Chat) -> None:
    """Begins a sitting. On an Echo, it may only be the same sitting that is opened again."""
    if not chat.state.sitting.opened:
        _begin_sitting(chat, chat.command.launch)
    elif chat.options.on_echo:
        echo.reopen(chat)


@request(Intent.REST)
def start_asleep(chat: Chat) -> None:
    """Waits for "let's play" before the first sitting, and keeps the launch choices for it."""
    chat.state.sitting.show(Resting(chat.command.launch))
    chat.ask("ask_paused")


@answers(questions.RESTING, Intent.RESUME)
def wake(chat: Chat) -> None:
    """Begins a new sitting after a rest."""
    state = chat.state
    choices = state.sitting.overlay_as(Resting).launch
    seed = state.setup.seed
    if state.sitting.opened:
        seed += SEEDS_A_SITTING
    chat.state = state.next_sitting(seed)
    _begin_sitting(chat, choices)


def open_unless_launched(chat: Chat) -> None:
    """Begins a sitting with no greeting, as for "Alexa, ask tractor ride whose turn it is"."""
    sitting = chat.state.sitting
    intent = chat.command.intent
    if sitting.opened or sitting.overlay or intent in (Intent.LAUNCH, Intent.REST):
        return
    if _lay_out_the_saved_game(chat, LaunchChoices()):
        return
    setup.offer_last_time(chat)
    if intent in START_A_GAME:
        setup.start_with_defaults(chat)


@answers(questions.GO_ON, Intent.NO)
def leave_the_saved_game(chat: Chat) -> None:
    sitting = chat.state.sitting
    choices = sitting.overlay_as(SavedGameOffer).launch
    sitting.close_overlay()
    chat.say("okay")
    chat.state.shelve()
    _begin_set_up(chat, choices or LaunchChoices())


def _begin_sitting(chat: Chat, launch: LaunchChoices | None) -> None:
    """Goes to the lesson if that is all that is wanted, or to the saved game, or to a new one."""
    choices = launch or LaunchChoices()
    has_a_saved_game = _lay_out_the_saved_game(chat, choices)
    if chat.options.only_a_lesson:
        if not has_a_saved_game:
            setup.offer_last_time(chat)  # This gives the pupils last time's names.
        teaching.begin(chat, launch)
    elif has_a_saved_game:
        chat.state.sitting.show(SavedGameOffer(launch))
        chat.say("welcome_back")
        chat.say(f"were_playing_{chat.state.rules}")
        positions.say_all(chat)
    else:
        _greet(chat)
        _begin_set_up(chat, choices)


def _lay_out_the_saved_game(chat: Chat, choices: LaunchChoices) -> bool:
    """Puts the game to go on with on the table, and returns whether there is one.

    If there is none, or it isn't wanted, the table is left empty.
    """
    state = chat.state
    state.sitting.opened = True
    if choices.die:
        state.family.die = choices.die
    if state.shelved and state.shelved.worth_keeping and not state.play.worth_keeping:
        state.unshelve()
    if choices.fresh or not state.play.unfinished:
        state.shelve()
        return False
    turns.drop_the_games_roll(state)
    return True


def _greet(chat: Chat) -> None:
    """Says hello, before any news about the save. A new family also hears where to get help."""
    is_new = not chat.state.family.players
    greeting = chat.cue("welcome" if is_new else "hello_again")
    chat.draft.remarks.insert(0, greeting)
    chat.advance_wording(greeting.key)
    if is_new:
        chat.say("first_welcome")


def _begin_set_up(chat: Chat, choices: LaunchChoices) -> None:
    """Clears the path for a new game, and skips the questions that are already answered."""
    family = chat.state.family
    positions.say_back_to_start(chat)
    if choices.rules:
        family.rules = choices.rules
    setup.offer_last_time(chat)
    count = choices.players
    if count is None and not chat.options.asks_who_plays:
        count = family.players
    if count:
        setup.seat(chat.state, count, choices.names)
        setup.introduce(chat)
