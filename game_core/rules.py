"""How an action changes a game."""

import hashlib

from game_core.actions import (
    Action,
    Boarded,
    EndRide,
    Event,
    Finished,
    Missed,
    Move,
    Moved,
    Reseat,
    RideEnded,
    Roll,
    Rolled,
    Undo,
)
from game_core.state import MAX_PLAYERS, START, TARGET, UNDO_DEPTH, Figure, Game, Rules, Table, flaw

Outcome = tuple[Game, list[Event]]


class IllegalActionError(ValueError):
    """The rules don't allow that now. `is_legal` tells beforehand."""


def new_game(
    rules: Rules, players: int, *, seed: int, picks: tuple[Figure, ...] = (), starter: int = 0
) -> Game:
    table = Table(players, picks, turn=starter)
    if reason := flaw(rules, table):
        raise ValueError(f"Cannot start this game: {reason}.")
    return Game(rules, seed, table)


def is_legal(game: Game, action: Action) -> bool:
    match action:
        case Roll():
            return not (game.over or game.table.die or game.table.passenger)
        case Move():
            return game.table.die is not None
        case EndRide():
            return game.table.passenger is not None
        case Reseat(players):
            return not game.over and 1 <= players <= MAX_PLAYERS
        case Undo():
            return bool(game.history)


def apply(game: Game, action: Action) -> Outcome:
    if not is_legal(game, action):
        raise IllegalActionError(f"{action} is not allowed now.")
    match action:
        case Roll(face):
            game, events = _roll(game, face or _throw(game))
        case Move():
            game, events = _move(game)
        case EndRide():
            game, events = _end_ride(game)
        case Reseat(players):
            game, events = _reseat(game, players), []
        case Undo():
            return Game(game.rules, game.seed, game.history[-1], game.history[:-1]), []
    return game, [*events, Finished(game.winner)] if game.over else events


def _throw(game: Game) -> Figure:
    # Unlike `random`, a hash gives a saved game the same rolls on every version of Python.
    digest = hashlib.sha256(f"{game.seed}:{game.table.rolls}".encode()).digest()
    return list(Figure)[int.from_bytes(digest) % len(Figure)]


def _step(game: Game, table: Table) -> Game:
    return Game(game.rules, game.seed, table, (*game.history, game.table)[-UNDO_DEPTH:])


def _next_child(table: Table) -> Table:
    return table._replace(turn=(table.turn + 1) % table.players)


def _roll(game: Game, face: Figure) -> Outcome:
    table = game.table._replace(rolls=game.table.rolls + 1)
    if game.rules is Rules.RACE and table.owner(face) != table.turn:
        return _step(game, _next_child(table)), [Missed(face)]
    return _step(game, table._replace(die=face)), [Rolled(face)]


def _move(game: Game) -> Outcome:
    figure = game.table.die
    assert figure is not None
    piece = game.table.positions.of(figure) + 1
    table = game.table._replace(die=None, positions=game.table.positions.changed(figure, piece))
    event = Boarded(figure) if piece == TARGET else Moved(figure, piece)
    if piece != TARGET:
        table = _next_child(table)
    return Game(game.rules, game.seed, table, game.history), [event]  # One step with its roll.


def _end_ride(game: Game) -> Outcome:
    table, figure, driver = game.table, game.table.passenger, game.table.driver
    assert figure is not None and driver is not None
    table = table._replace(
        positions=table.positions.changed(figure, START),
        rides=table.rides.changed(figure, table.rides.of(figure) + 1),
        driven=table.driven | {(driver, figure)},
    )
    return _step(game, _next_child(table)), [RideEnded(figure)]


def _reseat(game: Game, players: int) -> Game:
    table = game.table
    free = [figure for figure in Figure if figure not in table.picks]
    table = table._replace(
        players=players,
        picks=() if game.rules is Rules.BASIC else (*table.picks, *free)[:players],
        driven=frozenset(ride for ride in table.driven if ride[0] < players),
    )
    if table.turn >= players:
        table = table._replace(turn=0, die=None)
    reseated = _step(game, table)
    return _step(game, table._replace(die=None)) if reseated.over else reseated
