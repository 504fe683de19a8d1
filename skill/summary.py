"""The game as a screen or a script wants it: the `game` of `tractor play --json`."""

from typing import Any

from game_core import Figure
from skill.state import State


def summarise(state: State) -> dict[str, Any] | None:
    game = state.game
    if game is None:
        return None
    table = game.table
    return {
        "rules": game.rules.value,
        "players": table.players,
        "turn": table.turn,
        "die": table.die,
        "driver": table.driver,
        "positions": table.positions._asdict(),
        "rides": table.rides._asdict(),
        "owners": {figure.value: table.owner(figure) for figure in Figure},
        "over": game.over,
        "winner": game.winner,
    }
