"""These tests check what must hold in every game, by playing random ones."""

import json
import statistics
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game_core import (
    UNDO_DEPTH,
    ComeBack,
    CorrectRoll,
    DropRoll,
    EndRide,
    Figure,
    GiveTurn,
    IllegalActionError,
    Join,
    Move,
    Place,
    Roll,
    Rules,
    SitOut,
    Skip,
    Undo,
    UnreadableGameError,
    apply,
    from_json,
    is_legal,
    new_game,
    to_json,
)
from game_core.state import flaw

SEATING = GiveTurn | Skip | SitOut | ComeBack | Join
# A game with a fair die takes this many rolls on average, with one, two and three children.
MEAN_ROLLS = {
    Rules.BASIC: (20.808, 20.808, 20.808),
    Rules.OWN_FIGURE: (15, 18.691, 20.808),
    Rules.RACE: (15.0, 23.4, 31.3),
}


def game_of(rules, players, seed):
    picks = () if rules is Rules.BASIC else tuple(Figure)[:players]
    return new_game(rules, players, seed=seed, picks=picks)


def next_action(game):
    """Returns the action that the game is waiting for."""
    if game.table.die:
        return Move()
    if game.table.passenger:
        return EndRide()
    return Roll()


def after(game, action):
    changed, _ = apply(game, action)
    return changed


def played_out(game):
    while not game.over:
        game = after(game, next_action(game))
    return game


games = st.builds(game_of, st.sampled_from(Rules), st.integers(1, 3), st.integers())
# The pieces and the children run one past each end, so that some of these are illegal.
surprises = st.one_of(
    st.sampled_from([Undo(), Move(), EndRide(), DropRoll(), Join()]),
    st.builds(Place, st.sampled_from(Figure), st.integers(-1, 6)),
    *(st.builds(action, st.sampled_from(Figure)) for action in (Roll, CorrectRoll)),
    *(st.builds(action, st.integers(-1, 3)) for action in (GiveTurn, Skip, SitOut, ComeBack)),
)
# In a script, None stands for the action that the game is waiting for.
scripts = st.lists(st.one_of(st.none(), st.none(), st.none(), surprises), min_size=80, max_size=160)


def walk(game, script):
    """Yields each legal action between the games before and after it. The others must raise."""
    for action in script:
        action = action or next_action(game)
        if not is_legal(game, action):
            with pytest.raises(IllegalActionError):
                apply(game, action)
            continue
        before = game
        game = after(before, action)
        yield before, action, game


@given(games, scripts)
def test_every_state_is_possible_and_survives_json(game, script):
    for _, _, reached in walk(game, script):
        assert flaw(reached.rules, reached.table) is None
        assert len(reached.history) <= UNDO_DEPTH
        assert from_json(json.loads(json.dumps(to_json(reached)))) == reached
        can_go_on = is_legal(reached, next_action(reached))
        assert can_go_on != reached.over


@given(games, scripts)
def test_only_the_rolled_figure_moves_and_only_by_one(game, script):
    for before, action, reached in walk(game, script):
        was = before.table
        now = reached.table
        if isinstance(action, Move):
            assert now.positions == was.positions.changed(was.die, was.positions.of(was.die) + 1)
            if not (was.away or was.skipping):
                next_child = (was.turn + 1) % now.players
                assert now.turn == (was.turn if now.passenger else next_child)
            if before.rules is Rules.RACE:
                assert was.picks[was.turn] is was.die
        elif isinstance(action, Roll | DropRoll | SEATING):
            assert (now.positions, now.rides) == (was.positions, was.rides)


@given(games, scripts)
def test_nothing_but_undo_takes_away_what_was_earned(game, script):
    for before, action, reached in walk(game, script):
        was = before.table
        now = reached.table
        if not isinstance(action, Undo):
            assert was.driven <= now.driven
            assert now.picks[: len(was.picks)] == was.picks
            if before.over:
                assert reached.over
                assert reached.winner == before.winner
        if isinstance(action, SEATING):
            assert now.driver == was.driver
        if reached.winner is not None:
            assert now.driven == {(reached.winner, now.picks[reached.winner])}


@given(games, scripts)
def test_every_game_can_still_be_finished(game, script):
    last = game
    for _, _, reached in walk(game, script):
        last = reached
    assert played_out(last).table.rolls < last.table.rolls + 1000


@given(games, scripts)
def test_undo_restores_the_table(game, script):
    for before, action, reached in walk(game, script):
        if isinstance(action, DropRoll):
            assert before.table not in reached.history[-1:]
        elif not isinstance(action, Move | Undo):
            assert after(reached, Undo()).table == before.table


@given(games, st.data())
def test_damaged_json_is_refused_or_is_a_possible_game(game, data):
    stored = to_json(after(game, Roll()))
    junk = st.sampled_from([None, -1, 7, 1.5, True, "cow", [], {}, [[]], [0, 0], {"pig": 9}])
    value = data.draw(junk)
    key = data.draw(st.sampled_from(sorted(stored)))
    stored[key] = value
    try:
        game = from_json(stored)
    except UnreadableGameError:
        return
    assert flaw(game.rules, after(game, next_action(game)).table) is None


@pytest.mark.parametrize("rules", Rules)
@pytest.mark.parametrize("players", [1, 2, 3])
def test_games_last_as_long_as_they_should(rules, players):
    expected = MEAN_ROLLS[rules][players - 1]
    rolls = [played_out(game_of(rules, players, seed)).table.rolls for seed in range(800)]
    standard_error = statistics.stdev(rolls) / len(rolls) ** 0.5
    assert statistics.mean(rolls) == pytest.approx(expected, abs=3.5 * standard_error)


def test_the_die_is_fair():
    def first_face(seed):
        return after(game_of(Rules.BASIC, 1, seed), Roll()).table.die

    counts = Counter(map(first_face, range(6000)))
    for figure in Figure:
        assert abs(counts[figure] - 2000) < 120


def test_the_same_seed_gives_the_same_game():
    first = played_out(game_of(Rules.RACE, 3, seed=5))
    second = played_out(game_of(Rules.RACE, 3, seed=5))
    assert first == second
