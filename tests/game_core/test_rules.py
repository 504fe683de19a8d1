import pytest

from game_core import (
    UNDO_DEPTH,
    Boarded,
    EndRide,
    Figure,
    Finished,
    IllegalActionError,
    Missed,
    Move,
    Reseat,
    Roll,
    Rules,
    Undo,
    apply,
    new_game,
)

FARMER, SHEEP, PIG = Figure


def after(game, *steps):
    """A figure stands for rolling it and, if it may, moving it."""
    for step in steps:
        game, _ = apply(game, Roll(step) if isinstance(step, Figure) else step)
        if isinstance(step, Figure) and game.table.die:
            game, _ = apply(game, Move())
    return game


def ride(figure):
    return [*[figure] * 5, EndRide()]


def test_the_fifth_step_boards_and_the_child_who_rolled_drives():
    game = after(new_game(Rules.BASIC, 3, seed=0), *[PIG] * 4, Roll(PIG))
    game, events = apply(game, Move())
    assert events == [Boarded(PIG)]
    assert (game.table.passenger, game.table.driver) == (PIG, 1)
    table = after(game, EndRide()).table
    assert (table.positions.pig, table.rides.pig, table.turn) == (0, 1, 2)


def test_the_basic_game_ends_only_when_the_last_figure_has_been_driven_home():
    game = after(new_game(Rules.BASIC, 2, seed=0), *ride(PIG), *ride(PIG), *ride(SHEEP))
    game = after(game, *[FARMER] * 5)
    assert not game.over
    game, events = apply(game, EndRide())
    assert game.over
    assert events[-1] == Finished(winner=None)


def test_the_owner_drives_but_the_turn_passes_from_the_child_who_rolled():
    game = after(new_game(Rules.OWN_FIGURE, 3, seed=0, picks=(PIG, SHEEP, FARMER)), *[PIG] * 5)
    assert (game.table.turn, game.table.driver) == (1, 0)
    assert after(game, EndRide()).table.turn == 2


def test_an_unowned_figure_is_driven_by_its_mover_and_needs_no_ride():
    game = new_game(Rules.OWN_FIGURE, 2, seed=0, picks=(PIG, SHEEP), starter=1)
    assert after(game, *[FARMER] * 5).table.driver == 1
    assert not after(game, *ride(FARMER), *ride(PIG)).over
    assert after(game, *ride(SHEEP), *ride(PIG)).over


def test_in_the_race_another_face_moves_nothing_and_the_first_ride_wins():
    game = new_game(Rules.RACE, 2, seed=0, picks=(PIG, SHEEP))
    missed, events = apply(game, Roll(SHEEP))
    assert events == [Missed(SHEEP)]
    assert (missed.table.positions, missed.table.turn) == ((0, 0, 0), 1)
    won = after(game, *[SHEEP] * 10, EndRide())
    assert (won.over, won.winner, won.table.never_drove) == (True, 1, [0])


def test_undo_goes_back_across_the_end_and_the_ride():
    before = after(new_game(Rules.RACE, 1, seed=0, picks=(PIG,)), *[PIG] * 4)
    riding = after(before, PIG)
    assert after(riding, EndRide(), Undo()) == riding
    assert after(riding, EndRide(), Undo(), Undo()) == before


def test_undo_has_a_limit():
    game = after(new_game(Rules.BASIC, 1, seed=0), *[PIG, SHEEP, FARMER] * 4)
    game = after(game, *[Undo()] * UNDO_DEPTH)
    assert sum(game.table.positions) == 12 - UNDO_DEPTH
    with pytest.raises(IllegalActionError):
        apply(game, Undo())


def test_reseating_keeps_the_figures_where_they_are():
    game = after(new_game(Rules.OWN_FIGURE, 1, seed=0, picks=(SHEEP,)), PIG, Reseat(3), PIG, PIG)
    assert (game.table.picks, game.table.turn) == ((SHEEP, FARMER, PIG), 2)
    table = after(game, Reseat(2)).table
    assert (table.picks, table.turn, table.positions.pig) == ((SHEEP, FARMER), 0, 3)


@pytest.mark.parametrize(
    ("rules", "players", "extra"),
    [
        (Rules.BASIC, 0, {}),
        (Rules.BASIC, 4, {}),
        (Rules.BASIC, 2, {"starter": 2}),
        (Rules.BASIC, 1, {"picks": (PIG,)}),
        (Rules.RACE, 2, {"picks": (PIG,)}),
        (Rules.RACE, 2, {"picks": (PIG, PIG)}),
    ],
)
def test_an_impossible_game_is_refused(rules, players, extra):
    with pytest.raises(ValueError, match="Cannot start"):
        new_game(rules, players, seed=0, **extra)
