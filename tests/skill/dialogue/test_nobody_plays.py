"""A doubtful command may only have been a sound in the room, so alone it moves no figure."""

import pytest

from skill import Command, Die, Figure, Intent

DOUBTFUL_ROLL = Command(Intent.ROLL, doubtful=True)
TOO_LATE_SECONDS = 30  # An answer that takes this long doesn't show that somebody is playing.


def doubtful_guess(figure):
    return Command(Intent.FIGURE, figure=figure, doubtful=True)


@pytest.fixture
def in_doubt(offline):
    """A game for one child is at the clue to a doubtful roll."""
    family = offline(players=1)
    family.send(DOUBTFUL_ROLL)
    return family


@pytest.fixture
def rolled(in_doubt):
    """The doubtful roll came up with this figure."""
    return Figure(in_doubt.game["die"])


def test_silence_after_a_doubtful_roll_never_moves_a_figure(in_doubt):
    assert in_doubt.keep_silent().startswith("Here's another clue.")
    while in_doubt.reply.nudge_after:
        in_doubt.keep_silent()
    assert in_doubt.asking == "figure"
    assert sum(in_doubt.positions.values()) == 0


def test_more_doubtful_sounds_after_a_doubtful_roll_move_no_figure(in_doubt, rolled):
    for _ in range(3):
        assert in_doubt.send(Command(Intent.ATTEMPT, doubtful=True)) == ""
    wrong_figure = next(figure for figure in Figure if figure is not rolled)
    assert in_doubt.send(doubtful_guess(wrong_figure)) == ""
    assert sum(in_doubt.positions.values()) == 0


@pytest.mark.parametrize(("seconds", "steps"), [(0, 1), (TOO_LATE_SECONDS, 0)])
def test_a_doubtful_right_answer_counts_if_it_is_prompt(in_doubt, rolled, seconds, steps):
    in_doubt.now += seconds
    reply = in_doubt.send(doubtful_guess(rolled))
    assert in_doubt.positions[rolled] == steps
    if steps == 0:
        assert reply == "Can you say that again?"


@pytest.mark.parametrize("words", ["gaga", "roll", "don't know"])
def test_after_a_sure_try_at_the_clue_a_silence_brings_the_answer(in_doubt, rolled, words):
    in_doubt.say(words)
    in_doubt.keep_silent()
    assert in_doubt.positions[rolled] == 1


def test_after_any_other_sure_command_two_silences_bring_the_answer(in_doubt, rolled):
    in_doubt.say("whose turn is it")
    in_doubt.keep_silent()
    in_doubt.keep_silent()
    assert in_doubt.positions[rolled] == 1


def test_with_no_clues_a_doubtful_roll_must_come_twice(offline):
    family = offline(players=1)
    family.type("no more clues")
    for steps_so_far in (0, 1, 1, 2):
        family.send(DOUBTFUL_ROLL)
        assert sum(family.positions.values()) == steps_so_far


def test_a_shy_child_whose_parent_rolls_clearly_finishes(offline):
    family = offline(players=1)
    while not family.game["over"]:
        assert len(family.exchanges) < 200, "the game is stuck"
        if family.asking == "roll":
            family.say("roll the dice")
        elif family.asking == "ride":
            family.say("done")
        else:
            family.keep_silent()
    assert all(family.game["rides"].values())


def test_a_near_miss_gets_a_short_question_that_has_nobody_roll_again(offline):
    family = offline(players=1, die=Die.REAL)
    assert family.send(Command(Intent.UNCLEAR)) == "Can you say that again?"
    assert family.say("pig").endswith("?")
    assert family.positions["pig"] == 1


def test_a_doubtful_pause_only_waits_and_the_next_roll_counts(offline):
    family = offline(players=1)
    assert family.send(Command(Intent.PAUSE, doubtful=True)) == "Okay, I'll wait."
    family.say("my turn")
    assert family.asking == "figure"


def test_with_no_clues_two_stray_rolls_far_apart_or_one_in_a_ride_move_nothing(offline):
    family = offline(players=1)
    family.type("no more clues")

    def check_that_a_stray_roll_changes_nothing():
        game_before = family.game
        assert family.send(DOUBTFUL_ROLL) == "Can you say that again?"
        assert family.game == game_before

    for _ in range(2):
        family.wait(seconds=60)
        check_that_a_stray_roll_changes_nothing()

    family.wait(seconds=60)
    family.type("the pig is in the trailer", "drive")
    check_that_a_stray_roll_changes_nothing()


def test_a_late_right_answer_counts_when_it_is_said_again(in_doubt, rolled):
    in_doubt.now += TOO_LATE_SECONDS
    in_doubt.send(doubtful_guess(rolled))
    assert in_doubt.positions[rolled] == 0
    in_doubt.send(doubtful_guess(rolled))
    assert in_doubt.positions[rolled] == 1


@pytest.mark.parametrize("typed_first", [("pause",), ()])
def test_a_doubtful_no_more_clues_after_a_doubtful_roll_moves_no_figure(offline, typed_first):
    family = offline(players=1)
    family.type(*typed_first)
    family.send(DOUBTFUL_ROLL)
    family.keep_silent()
    family.keep_silent()
    family.send(Command(Intent.NO_CLUES, doubtful=True))
    assert family.game["die"] is not None
    assert sum(family.positions.values()) == 0
