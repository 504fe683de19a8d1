"""These tests check each of the rules with an example."""

import pytest

from game_core import (
    TARGET,
    UNDO_DEPTH,
    Boarded,
    ComeBack,
    CorrectRoll,
    DropRoll,
    EndRide,
    Figure,
    GiveTurn,
    IllegalActionError,
    Join,
    Missed,
    Move,
    PerFigure,
    Place,
    Roll,
    Rules,
    SitOut,
    Skip,
    Undo,
    apply,
    is_legal,
    new_game,
)

FARMER = Figure.FARMER
SHEEP = Figure.SHEEP
PIG = Figure.PIG


def after(game, *steps):
    """Returns the game after these actions. A figure stands for rolling it and for any move."""
    for step in steps:
        if isinstance(step, Figure):
            game, _ = apply(game, Roll(step))
            if game.table.die:
                game, _ = apply(game, Move())
        else:
            game, _ = apply(game, step)
    return game


def times(count, *steps):
    return steps * count


def ride(figure):
    """Returns the steps that take a figure from the start to the end of its ride."""
    return [*times(5, figure), EndRide()]


def own_figures(rules=Rules.OWN_FIGURE):
    """Returns a new game in which child 0 has the pig, 1 the sheep and 2 the farmer."""
    return new_game(rules, 3, seed=0, picks=(PIG, SHEEP, FARMER))


def next_four_turns(game):
    """Returns whose turn it is now, and after each of three more rolls."""
    return [after(game, *times(rolls, PIG)).table.turn for rolls in range(4)]


def test_the_fifth_step_boards_and_the_child_who_rolled_drives():
    game = after(new_game(Rules.BASIC, 3, seed=0), *times(4, PIG), Roll(PIG))
    game, events = apply(game, Move())
    assert events == [Boarded(PIG)]
    assert game.table.passenger == PIG
    assert game.table.driver == 1
    table = after(game, EndRide()).table
    assert table.positions.pig == 0
    assert table.rides.pig == 1
    assert table.turn == 2


def test_the_basic_game_ends_only_when_the_last_figure_has_been_driven_home():
    game = after(new_game(Rules.BASIC, 2, seed=0), *ride(PIG), *ride(PIG), *ride(SHEEP))
    game = after(game, *times(5, FARMER))
    assert not game.over
    game, _ = apply(game, EndRide())
    assert game.over is True
    assert game.winner is None


def test_the_owner_drives_but_the_turn_passes_from_the_child_who_rolled():
    game = after(new_game(Rules.OWN_FIGURE, 3, seed=0, picks=(PIG, SHEEP, FARMER)), *times(5, PIG))
    assert game.table.turn == 1
    assert game.table.driver == 0
    assert after(game, EndRide()).table.turn == 2


def test_an_unowned_figure_is_driven_by_its_mover_and_needs_no_ride():
    game = new_game(Rules.OWN_FIGURE, 2, seed=0, picks=(PIG, SHEEP), starter=1)
    assert after(game, *times(5, FARMER)).table.driver == 1
    assert not after(game, *ride(FARMER), *ride(PIG)).over
    assert after(game, *ride(SHEEP), *ride(PIG)).over


def test_in_the_race_another_face_moves_nothing_and_the_first_ride_wins():
    game = new_game(Rules.RACE, 2, seed=0, picks=(PIG, SHEEP))
    missed, events = apply(game, Roll(SHEEP))
    assert events == [Missed(SHEEP)]
    assert missed.table.positions == PerFigure(farmer=0, sheep=0, pig=0)
    assert missed.table.turn == 1
    won = after(game, *times(10, SHEEP), EndRide())
    assert won.over is True
    assert won.winner == 1
    assert won.table.never_drove == [0]


def test_undo_goes_back_across_the_end_and_the_ride():
    before = after(new_game(Rules.RACE, 1, seed=0, picks=(PIG,)), *times(4, PIG))
    riding = after(before, PIG)
    assert after(riding, EndRide(), Undo()) == riding
    assert after(riding, EndRide(), Undo(), Undo()) == before


def test_undo_has_a_limit():
    game = after(new_game(Rules.BASIC, 1, seed=0), *times(4, PIG, SHEEP, FARMER))
    game = after(game, *times(UNDO_DEPTH, Undo()))
    assert sum(game.table.positions) == 12 - UNDO_DEPTH
    with pytest.raises(IllegalActionError):
        apply(game, Undo())


def test_newcomers_get_the_free_figures_and_nothing_moves():
    game = after(new_game(Rules.OWN_FIGURE, 1, seed=0, picks=(SHEEP,)), PIG, Join(), Join())
    table = after(game, PIG, PIG).table
    assert table.picks == (SHEEP, FARMER, PIG)
    assert table.turn == 2
    assert table.positions.pig == 3
    assert not is_legal(game, Join())


def test_a_child_who_sits_out_misses_turns_and_keeps_seat_figure_and_rides():
    game = after(own_figures(), *ride(SHEEP), SitOut(1))
    assert next_four_turns(game) == [2, 0, 2, 0]
    table = after(game, ComeBack(1)).table
    assert table.picks == (PIG, SHEEP, FARMER)
    assert table.driven == {(1, SHEEP)}


def test_the_mover_drives_for_an_absent_owner_and_the_end_waits_only_for_those_playing():
    game = after(own_figures(), SitOut(1), *times(5, SHEEP))
    assert game.table.driver == 0
    assert game.table.turn == 0
    game = after(game, EndRide(), *ride(PIG), *ride(FARMER))
    assert game.over
    assert after(game, ComeBack(1)).over


def test_a_ride_and_a_win_stay_with_the_child_who_earned_them():
    game = after(own_figures(Rules.RACE), *times(12, PIG), Roll(PIG), SitOut(0), Move())
    assert after(game, Skip(1), EndRide()).winner == 0


def test_the_last_child_cannot_sit_out():
    assert not is_legal(after(own_figures(), SitOut(0), SitOut(2)), SitOut(1))


def test_a_skip_takes_this_turn_or_the_next_one_only():
    table = after(own_figures(), Roll(PIG), Skip(0)).table
    assert table.turn == 1
    assert table.rolls == 1
    assert table.die is None

    game = after(own_figures(), Skip(1))
    assert next_four_turns(game) == [0, 2, 0, 1]


def test_a_given_turn_brings_the_child_back():
    table = after(own_figures(), SitOut(2), GiveTurn(2)).table
    assert table.turn == 2
    assert table.away == set()


def test_a_corrected_roll_replaces_the_move_even_a_boarding_and_twice_over():
    boarded = after(own_figures(), *times(5, PIG))
    table = after(boarded, CorrectRoll(SHEEP), CorrectRoll(FARMER)).table
    assert table.positions == PerFigure(farmer=1, sheep=0, pig=4)
    assert table.turn == 2
    assert table.driver is None
    assert table.rolls == 5
    assert not is_legal(after(boarded, EndRide()), CorrectRoll(SHEEP))
    assert not is_legal(after(own_figures(), Roll(), Move()), CorrectRoll(SHEEP))


def test_a_figure_can_be_placed_into_and_out_of_the_trailer():
    game = after(own_figures(), Place(SHEEP, TARGET))
    assert game.table.driver == 1
    assert not is_legal(game, Place(PIG, TARGET))
    assert after(game, Place(SHEEP, 4)).table.driver is None


def test_taking_a_figure_out_of_the_trailer_ends_the_turn_only_if_it_was_rolled_in():
    one_step_away = after(own_figures(), Place(SHEEP, 4))
    placed_in = after(one_step_away, Place(SHEEP, TARGET), Place(PIG, 1))
    rolled_in = after(one_step_away, Roll(SHEEP), Move())
    assert after(placed_in, Place(SHEEP, 3)).table.turn == 0
    assert after(rolled_in, Place(SHEEP, 3)).table.turn == 1


def test_a_repair_between_a_roll_and_its_move_is_a_step_of_its_own():
    game = after(own_figures(), Roll(PIG), Place(SHEEP, 2), Move(), Undo())
    assert game.table.positions == PerFigure(farmer=0, sheep=2, pig=0)
    assert game.table.die == PIG
    assert after(game, DropRoll()).table.die is None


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


def test_undo_never_brings_a_dropped_roll_back():
    game = after(new_game(Rules.BASIC, 2, seed=0), PIG)
    dropped = after(game, Roll(), DropRoll())
    assert dropped.table.die is None
    assert dropped.history == game.history
