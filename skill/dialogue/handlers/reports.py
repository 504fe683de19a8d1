"""These handlers tell the family how the game stands. They change nothing."""

from game_core import TARGET, Figure, Rules
from skill import Intent, questions
from skill.command import UNKNOWN_CHILD
from skill.dialogue import positions
from skill.dialogue.chat import Chat
from skill.dialogue.routes import Needs, request


@request(Intent.WHOSE_TURN, needs=Needs.A_GAME)
def say_whose_turn(chat: Chat) -> None:
    state = chat.state
    if state.game.over and state.driver is None:
        chat.say("game_is_over")
        return
    chat.say("whose_turn", child=chat.current_child)
    if state.question in (questions.ROLL, questions.FACE):
        chat.ask(f"ask_{state.question.name}_first_you")  # This spells out what to do.


@request(Intent.WHERE)
def say_where(chat: Chat) -> None:
    """Says where the figure that was asked about stands, or else where they all do."""
    figure = chat.command.figure
    if figure and chat.state.has_game:
        positions.tell(chat, "stands", figure)
    else:
        positions.say_all(chat)


@request(Intent.WINNING, needs=Needs.A_GAME)
def say_who_is_winning(chat: Chat) -> None:
    game = chat.state.game
    if game.winner is not None:
        chat.say("race_won", child=game.winner)
    elif game.over:
        chat.say("all_won")
    else:
        _say_who_is_in_front(chat)


def _say_who_is_in_front(chat: Chat) -> None:
    """Names the figure that is furthest on, if just one is. Only in a race does that matter."""
    pieces = chat.state.table.positions
    leaders = [figure for figure in Figure if pieces.of(figure) == max(pieces)]
    is_a_race = chat.state.rules is Rules.RACE
    chat.say("nobody_won_yet" if is_a_race else "win_together")
    if len(leaders) == 1:
        chat.say("in_front", figure=leaders[0])
    elif is_a_race:
        chat.say("level")


@request(Intent.STEPS_LEFT, needs=Needs.A_GAME_IN_PLAY)
def say_steps_left(chat: Chat) -> None:
    """Counts the steps for the figure that was asked about, or for each that still needs a ride."""
    table = chat.state.table
    asked_about = chat.command.figure
    figures = [asked_about] if asked_about else table.awaited(chat.state.rules)
    for figure in figures:
        steps = TARGET - table.positions.of(figure)
        chat.say(f"steps_left_{steps}", figure=figure)


@request(Intent.RIDES_LEFT, needs=Needs.A_GAME)
def say_rides_left(chat: Chat) -> None:
    """Says which figures still need a ride, and which children have yet to drive."""
    state = chat.state
    if state.in_play:
        say_who_needs_a_ride(chat)
        yet_to_drive = state.table.never_drove
    else:
        chat.say("all_rode" if all(state.table.rides) else "game_is_over")
        yet_to_drive = list(state.play.laps)
    if yet_to_drive:
        chat.say("not_driven")
        for child in yet_to_drive:
            chat.say("name", child=child)


def say_who_needs_a_ride(chat: Chat) -> None:
    """Names the figures that the end of the game waits for. Each case is one recorded sentence."""
    awaited = chat.state.table.awaited(chat.state.rules)
    others = [figure for figure in Figure if figure not in awaited]
    if not others:
        chat.say("all_need_rides")
    elif len(others) == 1:
        chat.say(f"need_rides_but_{others[0]}")
    elif awaited:
        chat.say("needs_a_ride", figure=awaited[0])


def say_no_such_child(chat: Chat, count: int) -> None:
    """Says how many children there are. Given a name, an Echo says that it knows only colours."""
    if chat.command.child == UNKNOWN_CHILD:
        chat.say("only_colors")
    else:
        chat.say(f"we_are_{count}")
