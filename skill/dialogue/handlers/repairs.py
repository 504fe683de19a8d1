"""These handlers put the game right. When it disagrees with the real table, the table is right."""

from dataclasses import replace

from game_core import TARGET, Action, CorrectRoll, GiveTurn, Place, Skip, Undo, is_legal
from skill import Intent
from skill.dialogue import positions
from skill.dialogue.chat import Chat
from skill.dialogue.handlers import reports, rides, turns
from skill.dialogue.routes import Needs, request
from skill.dialogue.sitting import Seats
from skill.dialogue.state import State


def repair(chat: Chat, action: Action) -> None:
    """Applies an action out of the usual order of play, such as an undo or a child's leaving.

    That may take away a lap of honour, change which ride is due, or end the game.
    """
    state = chat.state
    was_over = state.game.over
    ride_before = _ride_identity(state)
    state.act(action)
    turns.drop_the_games_roll(state)
    if state.game.over:
        present = state.children.present
        state.play.laps = tuple(child for child in state.play.laps if child in present)
    else:
        state.play.laps = ()
    if _ride_identity(state) != ride_before:
        state.clear_ride()
    if state.game.over and not was_over:
        rides.celebrate(chat)


def _ride_identity(state: State) -> object:
    """A value that changes with the ride: its passenger, and the child with the next lap."""
    return state.table.passenger, state.play.laps[:1]


def child_meant(chat: Chat) -> int | None:
    """The child who was named, or else whose turn it is. If there is none, it says so."""
    state = chat.state
    child = chat.command.child
    count = state.children.count
    if child is None and state.in_play:
        return state.table.turn
    if child in range(count):
        return child
    if count:
        reports.say_no_such_child(chat, count)
    else:
        chat.say("not_started")
    return None


@request(Intent.UNDO)
def undo(chat: Chat) -> None:
    """Takes back the latest move. With none, it takes back a restart or an answer of the set-up."""
    if chat.command.maybe_for_a_child and not chat.confirm("check_undo"):
        return
    state = chat.state
    if state.has_game and state.game.history:
        _undo_a_move(chat)
    elif _undo_brings_back_the_shelved_game(state):
        _bring_back_the_shelved_game(chat)
    elif _has_set_up_answers(state):
        chat.say("undone")
        _undo_a_set_up_answer(state)
    else:
        chat.say("nothing_to_undo")


def _undo_a_move(chat: Chat) -> None:
    """Takes back one step of the game. If that changes who is playing, it says how many are."""
    playing_before = len(chat.state.children.present)
    chat.say("undone")
    repair(chat, Undo())
    playing = len(chat.state.children.present)
    if playing != playing_before:
        chat.say(f"players_{playing}")


def _has_set_up_answers(state: State) -> bool:
    """Whether the children have been counted for a game that has not begun."""
    has_begun = state.has_game and state.game.begun
    return state.children.count > 0 and not has_begun


def _undo_brings_back_the_shelved_game(state: State) -> bool:
    """Whether leaving the game before is the latest thing that can be taken back."""
    if state.shelved is None:
        return False
    if state.setup.just_restarted:
        return True
    return state.shelved.worth_keeping and not _has_set_up_answers(state)


def _bring_back_the_shelved_game(chat: Chat) -> None:
    state = chat.state
    chat.say("undone")
    state.unshelve()
    turns.drop_the_games_roll(state)
    state.remember_choices()
    chat.say(f"were_playing_{state.rules}")


def _undo_a_set_up_answer(state: State) -> None:
    """Takes back the set-up's latest answer: who starts, then the figures, then the count."""
    children = state.children
    if state.has_game:
        state.remember_choices()
        state.play.game = None
        state.setup.seats = Seats(children.count, children.picks, children.away)
        if len(children.present) > 1:
            return  # A child alone was never asked who starts, so the answer before that goes too.
    if state.seats.noise_scores:
        state.setup.seats = replace(state.seats, noise_scores=())
    elif state.seats.picks:
        state.setup.seats = replace(state.seats, picks=())
    else:
        state.clear_set_up()
        state.play.names = ()


@request(Intent.CORRECT)
def correct_the_roll(chat: Chat) -> None:
    """Replaces the latest roll of the wooden die, as after "no, it was the sheep"."""
    state = chat.state
    face = chat.command.figure
    if face is None:
        chat.say("say_again")
    elif not (state.has_game and is_legal(state.game, CorrectRoll(face))):
        chat.say("nothing_to_correct")
    elif face is state.table.reported:
        chat.say("answer", figure=face)
    elif chat.confirm_if_unsure("check_face", figure=face):
        repair(chat, CorrectRoll(face))
        chat.say("answer", figure=face)


@request(Intent.PLACE, needs=Needs.A_GAME_IN_PLAY)
def place_a_figure(chat: Chat) -> None:
    """Puts a figure where a grown-up says that it stands, and says that place back."""
    state = chat.state
    figure = chat.command.figure
    piece = chat.command.place
    if figure is None or piece is None:
        chat.say("say_again")
    elif piece == state.table.positions.of(figure):
        positions.tell(chat, "stands", figure)
    elif piece == TARGET and not is_legal(state.game, Place(figure, piece)):
        chat.say("cannot_board", figure=figure)
    elif chat.confirm_if_unsure("check_place", figure=figure, place=piece):
        repair(chat, Place(figure, piece))
        chat.say("okay")
        positions.tell(chat, "stands", figure)


@request(Intent.GIVE_TURN, needs=Needs.A_GAME_IN_PLAY)
def give_the_turn(chat: Chat) -> None:
    """Gives the turn to the child who was named, unless a ride must come first."""
    child = child_meant(chat)
    if child is None:
        return
    table = chat.state.table
    if table.passenger:
        chat.say("ride_first", figure=table.passenger)
    elif child == table.turn:
        chat.say("okay")
    elif chat.confirm_if_unsure("check_turn", child=child):
        repair(chat, GiveTurn(child))
        chat.say("turn_given", child=child)


@request(Intent.SKIP, needs=Needs.A_GAME_IN_PLAY)
def skip_a_turn(chat: Chat) -> None:
    """Skips a child's turn: this one if it is theirs, or else their next."""
    child = child_meant(chat)
    if child is None:
        return
    if child in chat.state.children.away:
        chat.say("sits_out", child=child)
    elif chat.confirm_if_unsure("check_skip", child=child):
        repair(chat, Skip(child))
        chat.say("skipped", child=child)
