"""The rules are pure functions over frozen state: `apply(game, action) -> (game, events)`.

>>> game = new_game(Rules.BASIC, players=2, seed=1)
>>> game, _ = apply(game, Roll(Figure.PIG))
>>> game, events = apply(game, Move())
>>> game.table.positions, game.table.turn
(PerFigure(farmer=0, sheep=0, pig=1), 1)
"""

from game_core.actions import *
from game_core.codec import *
from game_core.events import *
from game_core.rules import *
from game_core.state import *
