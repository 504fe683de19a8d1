"""The rules say which actions are legal, and how each one changes a game."""

import hashlib
from dataclasses import replace

from game_core import actions, events
from game_core.actions import Action
from game_core.events import Event
from game_core.state import MAX_PLAYERS, START, TARGET, UNDO_DEPTH, Figure, Game, Rules, Table, flaw

# A change is the table after an action, with the events that came of it.
Change = tuple[Table, list[Event]]


class IllegalActionError(ValueError):
    """The rules don't allow that now. `is_legal` tells beforehand."""


def new_game(
    rules: Rules,
    players: int,
    *,
    seed: int,
    picks: tuple[Figure, ...] = (),
    starter: int = 0,
    away: frozenset[int] = frozenset(),
) -> Game:
    table = Table(players, picks, turn=starter, away=away)
    if reason := flaw(rules, table):
        raise ValueError(f"Cannot start this game: {reason}.")
    return Game(rules, seed, table)


def is_legal(game: Game, action: Action) -> bool:
    table = game.table
    between_rides = not (table.over or table.passenger)
    match action:
        case actions.Roll():
            return between_rides and table.die is None
        case actions.Move() | actions.DropRoll():
            return table.die is not None
        case actions.EndRide():
            return table.passenger is not None
        case actions.Finish():
            return between_rides
        case actions.Undo():
            return bool(game.history)
        case actions.CorrectRoll():
            return table.reported is not None and _before_the_roll(game) is not None
        case actions.Place(figure, piece) if piece == TARGET:
            in_play = game.rules is not Rules.RACE or table.owner(figure) in table.present
            return between_rides and in_play
        case actions.Place(_, piece):
            return not table.over and START <= piece < TARGET
        case actions.GiveTurn(child):
            return between_rides and child in range(table.players)
        case actions.Skip(child):
            return not table.over and child in table.present
        case actions.SitOut(child):
            return child in table.present and len(table.present) > 1
        case actions.ComeBack(child):
            return child in table.away
        case actions.Join():
            return table.players < MAX_PLAYERS


def apply(game: Game, action: Action) -> tuple[Game, list[Event]]:
    """Returns the game after the action, with the events that came of it."""
    if not is_legal(game, action):
        raise IllegalActionError(f"{action} is not allowed now.")
    if isinstance(action, actions.Undo):
        return replace(game, table=game.history[-1], history=game.history[:-1]), []
    table, results = _change(game, action)
    if table.is_finished(game.rules):
        table = table._replace(over=True, die=None)
    turn_is_under_way = table.die or table.passenger
    if table.turn in table.away and not turn_is_under_way:
        table = _next_child(table)
    return replace(game, table=table, history=_history_after(game, action)), results


def _history_after(game: Game, action: Action) -> tuple[Table, ...]:
    """Returns the tables that undo can go back to, once the action has been applied.

    Most actions add the table as it was before them. A roll and its move are one step, so the move
    adds none, unless a repair came between them. A dropped roll adds none either, and if it was
    the latest step, it takes that step away.
    """
    latest_step_was_the_roll = game.history[-1:] == (_before_the_roll(game),)
    if isinstance(action, actions.DropRoll):
        return game.history[:-1] if latest_step_was_the_roll else game.history
    if isinstance(action, actions.Move) and latest_step_was_the_roll:
        return game.history
    return (*game.history, game.table)[-UNDO_DEPTH:]


def _change(game: Game, action: Action) -> Change:
    """Carries out the action itself. `apply` then sees to the game's end and to absent children."""
    # A reported face can be corrected only until something other than its own move happens.
    table = game.table._replace(reported=None)
    match action:
        case actions.Roll(face):
            return _roll(game.rules, table._replace(reported=face), face or _throw(game))
        case actions.Move():
            return _move(game.table)
        case actions.EndRide():
            table = _end_ride(table)
        case actions.CorrectRoll(face):
            before = _before_the_roll(game)
            assert before is not None
            table, results = _roll(game.rules, before._replace(reported=face), face)
            return _move(table) if table.die else (table, results)
        case actions.Place(figure, piece):
            placed, results = _place(table, figure, piece)
            ride_is_called_off = table.passenger is figure and not placed.passenger
            if ride_is_called_off and _boarded_by_a_roll(game):
                placed = _next_child(placed)  # The child has had their roll, so the turn passes.
            return placed, results
        case actions.Finish():
            table = table._replace(over=True)
        case actions.DropRoll():
            table = table._replace(die=None)
        case actions.GiveTurn(child):
            away = table.away - {child}
            skipping = table.skipping - {child}
            table = table._replace(turn=child, die=None, away=away, skipping=skipping)
        case actions.Skip(child) if child == table.turn and not table.passenger:
            table = _next_child(table._replace(die=None))
        case actions.Skip(child):
            table = table._replace(skipping=table.skipping | {child})
        case actions.SitOut(child):
            table = table._replace(away=table.away | {child}, skipping=table.skipping - {child})
        case actions.ComeBack(child):
            table = table._replace(away=table.away - {child})
        case actions.Join():
            table = _join(table)
    return table, []


def _join(table: Table) -> Table:
    """Seats one more child. If the others have figures of their own, it gets the first free one."""
    picks = table.picks
    if picks:
        free_figure = next(figure for figure in Figure if figure not in picks)
        picks = (*picks, free_figure)
    return table._replace(players=table.players + 1, picks=picks)


def _throw(game: Game) -> Figure:
    """Returns the face of the game's own die, which follows from the seed and the count of rolls.

    Unlike `random`, a hash gives a saved game the same rolls on every version of Python.
    """
    digest = hashlib.sha256(f"{game.seed}:{game.table.rolls}".encode()).digest()
    return list(Figure)[int.from_bytes(digest) % len(Figure)]


def _before_the_roll(game: Game) -> Table | None:
    """Returns the table just before the latest roll, or None if the history doesn't reach it.

    Only a roll raises `rolls`, so that is the newest table in the history with a lower count.
    """
    return next((table for table in game.history[::-1] if table.rolls < game.table.rolls), None)


def _boarded_by_a_roll(game: Game) -> bool:
    """Says whether the passenger was rolled into the trailer, rather than placed there.

    It was if the die has been rolled since the trailer was last empty. If the history doesn't reach
    back that far, a roll is assumed.
    """
    before = next((table for table in game.history[::-1] if not table.passenger), None)
    return before is None or before.rolls < game.table.rolls


def _next_child(table: Table) -> Table:
    """Passes the turn clockwise, past any child who is sitting out or has a turn to miss."""
    child = (table.turn + 1) % table.players
    misses_the_turn = child in table.away | table.skipping
    passed = table._replace(turn=child, skipping=table.skipping - {child})
    return _next_child(passed) if misses_the_turn else passed


def _roll(rules: Rules, table: Table, face: Figure) -> Change:
    table = table._replace(rolls=table.rolls + 1)
    if rules is Rules.RACE and table.owner(face) != table.turn:
        return _next_child(table), [events.Missed(face)]
    return table._replace(die=face), [events.Rolled(face)]


def _move(table: Table) -> Change:
    """Moves the rolled figure one piece on. The turn passes, unless that begins a ride."""
    figure = table.die
    assert figure is not None
    table, results = _place(table._replace(die=None), figure, table.positions.of(figure) + 1)
    if not table.passenger:
        table = _next_child(table)
    return table, results


def _place(table: Table, figure: Figure, piece: int) -> Change:
    """Stands the figure on the piece, which may put it into the trailer or take it out."""
    placed = table._replace(positions=table.positions.changed(figure, piece))
    if piece == TARGET:
        return placed._replace(die=None, driver=table.driver_for(figure)), [events.Boarded(figure)]
    if figure is table.passenger:
        placed = placed._replace(driver=None)
    return placed, [events.Moved(figure, piece)]


def _end_ride(table: Table) -> Table:
    """Counts the ride, puts its passenger back on the start, and passes the turn."""
    figure = table.passenger
    driver = table.driver
    assert figure is not None and driver is not None
    table = table._replace(
        positions=table.positions.changed(figure, START),
        rides=table.rides.changed(figure, table.rides.of(figure) + 1),
        driven=table.driven | {(driver, figure)},
        driver=None,
    )
    return _next_child(table)
