"""The rules, as pure functions over frozen state: `apply(game, action) -> (game, events)`.

>>> game = new_game(Rules.BASIC, players=2, seed=1)
>>> game, _ = apply(game, Roll(Figure.PIG))
>>> game, events = apply(game, Move())
>>> game.table.positions, game.table.turn
(PerFigure(farmer=0, sheep=0, pig=1), 1)
"""

from game_core.actions import (
    Action,
    Boarded,
    ComeBack,
    CorrectRoll,
    DropRoll,
    EndRide,
    Event,
    Finished,
    GiveTurn,
    Join,
    Missed,
    Move,
    Moved,
    Place,
    RideEnded,
    Roll,
    Rolled,
    SitOut,
    Skip,
    Undo,
)
from game_core.codec import UnreadableGameError, from_json, to_json
from game_core.rules import IllegalActionError, apply, is_legal, new_game
from game_core.state import MAX_PLAYERS, START, TARGET, UNDO_DEPTH, Figure, Game, Rules, Table

__all__ = [
    "MAX_PLAYERS",
    "START",
    "TARGET",
    "UNDO_DEPTH",
    "Action",
    "Boarded",
    "ComeBack",
    "CorrectRoll",
    "DropRoll",
    "EndRide",
    "Event",
    "Figure",
    "Finished",
    "Game",
    "GiveTurn",
    "IllegalActionError",
    "Join",
    "Missed",
    "Move",
    "Moved",
    "Place",
    "RideEnded",
    "Roll",
    "Rolled",
    "Rules",
    "SitOut",
    "Skip",
    "Table",
    "Undo",
    "UnreadableGameError",
    "apply",
    "from_json",
    "is_legal",
    "new_game",
    "to_json",
]
