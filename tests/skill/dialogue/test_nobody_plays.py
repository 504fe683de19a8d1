"""A sound that may only have been the room takes the game no further than a clue."""

import pytest

from skill import Command, Die, Figure, Intent


def after_a_roll(offline, *, doubtful):
    family = offline(players=1)
    family.send(Command(Intent.ROLL, doubtful=doubtful))
    return family, Figure(family.game["die"])


def test_silence_after_a_doubtful_roll_never_moves_a_figure(offline):
    family, _ = after_a_roll(offline, doubtful=True)
    assert family.keep_silent().startswith("Here's another clue.")
    while family.reply.nudge_after:
        family.keep_silent()
    assert (family.asking, sum(family.positions.values())) == ("figure", 0)


def test_nor_do_more_doubtful_sounds(offline):
    family, figure = after_a_roll(offline, doubtful=True)
    for command in [Command(Intent.ATTEMPT, doubtful=True)] * 3:
        assert family.send(command) == ""
    other = next(one for one in Figure if one is not figure)
    assert family.send(Command(Intent.FIGURE, figure=other, doubtful=True)) == ""
    assert sum(family.positions.values()) == 0


@pytest.mark.parametrize(("seconds", "moves"), [(0, 1), (30, 0)])
def test_a_doubtful_right_answer_counts_if_it_is_prompt(offline, seconds, moves):
    family, figure = after_a_roll(offline, doubtful=True)
    family.now += seconds
    reply = family.send(Command(Intent.FIGURE, figure=figure, doubtful=True))
    assert family.positions[figure] == moves and (moves or reply == "Can you say that again?")


@pytest.mark.parametrize("words", ["gaga", "roll", "don't know"])
def test_anybody_who_follows_it_up_gets_the_ladder_of_clues_back(offline, words):
    family, figure = after_a_roll(offline, doubtful=True)
    family.say(words)
    family.keep_silent()
    assert family.positions[figure] == 1


def test_so_does_any_other_sure_command(offline):
    family, figure = after_a_roll(offline, doubtful=True)
    family.say("whose turn is it")
    family.keep_silent(), family.keep_silent()
    assert family.positions[figure] == 1


def test_with_no_clues_a_doubtful_roll_must_come_twice(offline):
    family, roll = offline(players=1), Command(Intent.ROLL, doubtful=True)
    family.type("no more clues")
    for moves in (0, 1, 1, 2):
        family.send(roll)
        assert sum(family.positions.values()) == moves


def test_a_shy_child_whose_parent_rolls_clearly_finishes(offline):
    family = offline(players=1)
    while not family.game["over"]:
        assert len(family.exchanges) < 200
        words = {"roll": "roll the dice", "ride": "done"}.get(family.asking)
        family.say(words) if words else family.keep_silent()
    assert all(family.game["rides"].values())


def test_a_near_miss_gets_a_short_question_that_has_nobody_roll_again(offline):
    family = offline(players=1, die=Die.REAL)
    assert family.send(Command(Intent.UNCLEAR)) == "Can you say that again?"
    assert family.say("pig").endswith("?") and family.positions["pig"] == 1


def test_a_doubtful_pause_only_waits_and_the_next_roll_counts(offline):
    family = offline(players=1)
    assert family.send(Command(Intent.PAUSE, doubtful=True)) == "Okay, I'll wait."
    family.say("my turn")
    assert family.asking == "figure"


def test_with_no_clues_two_stray_rolls_far_apart_or_one_in_a_ride_move_nothing(offline):
    family, roll = offline(players=1), Command(Intent.ROLL, doubtful=True)
    family.type("no more clues")
    for typed in ((), (), ("the pig is in the trailer", "drive")):
        family.wait(60), family.type(*typed)
        before = family.game
        assert (family.send(roll), family.game) == ("Can you say that again?", before)


def test_a_late_right_answer_counts_when_it_is_said_again(offline):
    family, figure = after_a_roll(offline, doubtful=True)
    family.now += 30
    for moves in (0, 1):
        family.send(Command(Intent.FIGURE, figure=figure, doubtful=True))
        assert family.positions[figure] == moves


@pytest.mark.parametrize("before", [("pause",), ()])
def test_no_other_doubtful_command_leads_to_a_move(offline, before):
    family = offline(players=1)
    family.type(*before)
    for intent in (Intent.ROLL, Intent.SILENCE, Intent.SILENCE, Intent.NO_CLUES):
        family.send(Command(intent, doubtful=intent is not Intent.SILENCE))
    assert family.game["die"] and sum(family.positions.values()) == 0
