"""The codec turns a game into plain JSON values, and reads it back."""

import json
from typing import Any

from game_core.state import UNDO_DEPTH, Figure, Game, PerFigure, Rules, Table, flaw

FORMAT = 1


class UnreadableGameError(ValueError):
    """The data is damaged, or was written by a later release."""


def to_json(game: Game) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "rules": game.rules.value,
        "seed": game.seed,
        **_table_to_json(game.table),
        # It is one string, because Alexa's SDK walks every nested value several times a request.
        "history": json.dumps(list(map(_table_to_json, game.history)), separators=(",", ":")),
    }


def from_json(data: Any) -> Game:
    """Returns the game, or raises `UnreadableGameError` if the data is not a possible one."""
    try:
        if data["format"] != FORMAT:
            raise ValueError(f"this release reads format {FORMAT} only")
        rules = Rules(data["rules"])
        earlier = json.loads(data["history"])[-UNDO_DEPTH:]
        history = tuple(_table_from_json(rules, table) for table in earlier)
        return Game(rules, _whole(data["seed"]), _table_from_json(rules, data), history)
    except (LookupError, TypeError, ValueError, RecursionError) as error:
        raise UnreadableGameError(f"Not a saved game: {error!r}") from error


def _table_to_json(table: Table) -> dict[str, Any]:
    usually_empty = {
        "driver": table.driver,
        "away": sorted(table.away),
        "skipping": sorted(table.skipping),
        "reported": table.reported and table.reported.value,
        "over": table.over or None,
    }
    return {
        "players": table.players,
        "picks": [figure.value for figure in table.picks],
        "turn": table.turn,
        "rolls": table.rolls,
        "die": table.die and table.die.value,
        "positions": table.positions._asdict(),
        "rides": table.rides._asdict(),
        "driven": [[child, figure.value] for child, figure in sorted(table.driven)],
        **{key: value for key, value in usually_empty.items() if value not in (None, [])},
    }


def _table_from_json(rules: Rules, data: Any) -> Table:
    table = Table(
        players=_whole(data["players"]),
        picks=tuple(map(Figure, data["picks"])),
        turn=_whole(data["turn"]),
        rolls=_whole(data["rolls"]),
        die=None if data["die"] is None else Figure(data["die"]),
        positions=_per_figure(data["positions"]),
        rides=_per_figure(data["rides"]),
        driven=frozenset((_whole(child), Figure(figure)) for child, figure in data["driven"]),
        away=frozenset(map(_whole, data.get("away", ()))),
        skipping=frozenset(map(_whole, data.get("skipping", ()))),
        reported=Figure(data["reported"]) if "reported" in data else None,
        over=data.get("over") is True,
    )
    if table.passenger:
        usual_driver = table.driver_for(table.passenger)
        table = table._replace(driver=_whole(data.get("driver", usual_driver)))
    if reason := flaw(rules, table):
        raise ValueError(reason)
    if table.is_finished(rules):
        return table._replace(over=True, die=None)
    return table


def _per_figure(data: Any) -> PerFigure:
    return PerFigure(*[_whole(data[figure]) for figure in PerFigure._fields])


def _whole(value: Any) -> int:
    """Returns the value if it is a whole number. A boolean is not one."""
    if type(value) is not int:
        raise TypeError("expected a whole number")
    return value
