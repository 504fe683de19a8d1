"""These handlers lead from "how many children?" to the first roll, and from game to game."""

from dataclasses import replace

from game_core import Figure, Rules, new_game
from skill import Intent, questions
from skill.dialogue import positions
from skill.dialogue.chat import Chat
from skill.dialogue.prompts import free_figures
from skill.dialogue.routes import answers, request
from skill.dialogue.sitting import Seats, Setup
from skill.dialogue.state import NO_STREAKS, State, names_that_fit

DEFAULT_PLAYERS = 2


def offer_last_time(chat: Chat) -> None:
    """Makes the first question "the same children as last time?", if there was a last time."""
    state = chat.state
    count = state.family.players or 0
    state.setup.offering_last_time = count > 0
    state.play.names = state.family.names_for(count)


@answers(questions.LAST_TIME, Intent.YES)
def accept_last_time(chat: Chat) -> None:
    """Starts a game as it was last time. There is no contest, so a tired parent is soon playing."""
    state = chat.state
    seat(state, state.family.players or DEFAULT_PLAYERS)
    _mention_unusual_rules(chat)
    _hand_out_figures(chat)
    _start(chat, starter=state.family.turn % state.children.count)


@answers(questions.LAST_TIME, Intent.NO)
def decline_last_time(chat: Chat) -> None:
    state = chat.state
    chat.say("okay")
    state.setup.offering_last_time = False
    state.setup.other_children = True
    state.play.names = ()


def seat(state: State, count: int, names: tuple[str, ...] = ()) -> None:
    """Seats that many children for the coming game. With no names given, known ones are kept."""
    family = state.family
    state.play.names = names or names_that_fit(_known_names(state), count)
    same_children = count == family.players and state.play.names == family.names_for(count)
    if not same_children:
        family.streaks = NO_STREAKS
    state.setup.seats = Seats(count, picks=state.children.picks[:count])
    state.setup.offering_last_time = False
    state.remember_choices()


def _known_names(state: State) -> tuple[str, ...]:
    """The names at the table, or else last time's, unless these are other children."""
    if state.play.names or state.setup.other_children:
        return state.play.names
    return state.family.names


def introduce(chat: Chat) -> None:
    """Says who is who among the children just seated, and goes on with the set-up."""
    _say_who_is_who(chat)
    _mention_unusual_rules(chat)
    advance(chat)


def _say_who_is_who(chat: Chat) -> None:
    """Tells the children who have no name which colour they go by."""
    children = chat.state.children
    if not children.names:
        chat.instruct(f"colors_{children.count}")
        return
    for child in range(len(children.names), children.count):
        chat.say("newcomer", child=child)


def _mention_unusual_rules(chat: Chat) -> None:
    if chat.state.rules is not Rules.BASIC:
        chat.say(f"rules_{chat.state.rules}")


@answers(questions.CHOOSE, Intent.FIGURE)
def take_a_pick(chat: Chat) -> None:
    """Gives the choosing child the figure that they have named, if it is free."""
    figure = chat.command.figure
    if figure is None:
        chat.say("not_in_this_game")
    elif figure in chat.state.children.picks:
        chat.say("taken", figure=figure)
    else:
        _accept_pick(chat, figure)


@answers(questions.CHOOSE, Intent.YOU_CHOOSE)
def pick_for_the_child(chat: Chat) -> None:
    free = free_figures(chat.state)
    _accept_pick(chat, free[chat.state.setup.seed % len(free)])


def _accept_pick(chat: Chat, figure: Figure) -> None:
    """Gives the figure to the choosing child, and goes on with the set-up."""
    _give_figure(chat, figure)
    chat.state.setup.just_restarted = False  # "Undo" now takes back this pick, not the restart.
    advance(chat)


def _give_figure(chat: Chat, figure: Figure) -> None:
    """Gives the figure to the next child who has none, and tells them."""
    chat.instruct("picked", child=len(chat.state.seats.picks), figure=figure)
    _add_pick(chat.state, figure)


def _add_pick(state: State, figure: Figure) -> None:
    state.setup.seats = replace(state.seats, picks=(*state.seats.picks, figure))


def _hand_out_figures(chat: Chat) -> None:
    """Gives each child who still needs a figure a free one, in last time's order if it can."""
    state = chat.state
    preferred = [*state.family.picks, *Figure]
    while state.own_question is questions.CHOOSE:
        free = free_figures(state)
        _give_figure(chat, next(figure for figure in preferred if figure in free))


def advance(chat: Chat) -> None:
    """Takes every step of the set-up that needs no answer, up to the next one that does."""
    state = chat.state
    while _chooser_is_away(state):
        _add_pick(state, free_figures(state)[-1])  # It is kept for their return.
    free = free_figures(state)
    if state.own_question is questions.CHOOSE and len(free) == 1:
        _give_figure(chat, free[0])
    if state.own_question is questions.STARTER:
        _open_the_contest(chat)


def _chooser_is_away(state: State) -> bool:
    """Whether the next child to pick a figure is sitting out."""
    return state.own_question is questions.CHOOSE and len(state.seats.picks) in state.seats.away


def _open_the_contest(chat: Chat) -> None:
    """Announces the contest of tractor noises. A child alone needs none, and simply starts."""
    present = chat.state.children.present
    if len(present) == 1:
        _start(chat, starter=present[0])
    else:
        chat.say("contest" if chat.options.has_microphone else "contest_together")


def start_with_defaults(chat: Chat) -> None:
    """Settles all that the set-up has left open, says how, and starts the game."""
    state = chat.state
    if state.setup.seats is None:
        seat(state, state.family.players or DEFAULT_PLAYERS)
        chat.say(f"players_{state.children.count}")
        _say_who_is_who(chat)
    chat.say(f"rules_{state.rules}")
    _hand_out_figures(chat)
    start_and_announce(chat, state.children.present[0])


def start_and_announce(chat: Chat, starter: int) -> None:
    """Starts the game, and says who goes first unless they play alone."""
    _start(chat, starter)
    chat.state.setup.just_restarted = False
    if len(chat.state.children.present) > 1:
        chat.say("starts", child=starter)


def _start(chat: Chat, starter: int) -> None:
    """Makes the game from the set-up. From here on, the game holds the children's seats."""
    state = chat.state
    seats = state.seats
    state.play.game = new_game(
        state.rules,
        seats.count,
        seed=state.setup.seed,
        picks=seats.picks,
        starter=starter,
        away=frozenset(seats.away),
    )
    state.setup.seats = None
    state.remember_choices()
    chat.say_once("how_to_come_back")
    chat.say("farm_news")


@request(Intent.RULES)
def set_rules(chat: Chat) -> None:
    """Changes the rules. That takes a new game, so leaving one that has begun needs a yes."""
    state = chat.state
    rules = chat.command.rules
    if rules is None:
        chat.say("other_rules")
    elif state.play.unfinished and rules is state.rules:
        chat.say(f"rules_{rules}")
    elif not state.play.worth_keeping or chat.confirm("check_restart"):
        chat.say(f"rules_{rules}")
        if state.children.count:
            shelve_and_reseat(chat)
        state.family.rules = rules
        advance(chat)


@request(Intent.START_OVER)
def start_again(chat: Chat) -> None:
    """Starts the set-up again, or else a new game. Leaving one that is not over needs a yes."""
    state = chat.state
    if not state.has_game:
        state.clear_set_up()
        chat.say("okay")
    elif state.game.over or chat.confirm("check_restart"):
        play_again(chat)


@answers(questions.AGAIN, Intent.YES, Intent.RESUME)
def play_again(chat: Chat) -> None:
    """Starts a game with the same children, rules and figures. Whoever's turn it is goes first."""
    state = chat.state
    old_table = state.table
    shelve_and_reseat(chat)
    state.setup.seats = replace(state.seats, picks=old_table.picks)
    present = state.children.present
    _start(chat, starter=old_table.turn if old_table.turn in present else present[0])


def shelve_and_reseat(chat: Chat) -> None:
    """Shelves any game, and goes back to the set-up with the same children already seated."""
    state = chat.state
    children = state.children
    had_a_game = state.has_game
    seed = state.game.seed + 1 if had_a_game else state.setup.seed
    state.remember_choices()
    state.shelve()
    state.setup = Setup(seed, Seats(children.count, away=children.away), just_restarted=had_a_game)
    state.play.names = children.names
    positions.say_back_to_start(chat)
