"""Telling the family how the game stands."""

from game_core import Figure, Rules, Table
from skill.dialogue.conversation import Conversation


def say_positions(chat: Conversation, only: Figure | None = None) -> None:
    positions = chat.game.table.positions
    if only is None and not any(positions):
        chat.say("all_on_start")
        return
    for figure in [only] if only else Figure:
        chat.say(f"on_piece_{positions.of(figure)}", figure=chat.line(figure))


def say_undone(chat: Conversation, undone: Table) -> None:
    """What the family must put back, so that the real table matches again."""
    table = chat.game.table
    chat.say("undone")
    if table.players != undone.players:
        chat.say(f"players_{table.players}")
    for figure in Figure:
        if table.positions.of(figure) != undone.positions.of(figure):
            place = "put_back_in_trailer" if figure is table.passenger else "put_back"
            chat.say(place, figure=chat.line(figure))


def celebrate(chat: Conversation) -> None:
    game = chat.game
    if chat.players == 1:
        chat.say("all_win_alone" if game.rules is Rules.BASIC else "win_alone")
    elif game.winner is not None:
        chat.say("race_win", child=chat.child(game.winner))
    else:
        chat.say("all_win" if game.rules is Rules.BASIC else "own_win")
    if waiting := game.table.never_drove:
        chat.say("lap_of_honor", children=chat.joined("and", [chat.child(c) for c in waiting]))
