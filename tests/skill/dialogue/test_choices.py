"""A grown-up can choose riddles, easy clues or none, and the game keeps to that choice."""

import re

import pytest

from skill import Command, Intent


def play_turns(family, turns):
    """Answers rightly at that many turns, and returns whether each had a "clue" or a "riddle".

    The figures go back to the start after each turn, so that no ride comes between.
    """
    kinds = []
    for _ in range(turns):
        family.type("roll")
        question_key = family.reply.parts[-1].cue.key  # It is "riddle_pig", for example.
        kinds.append(question_key.split("_")[0])
        family.type(family.game["die"])
        for figure in ("pig", "sheep", "farmer"):
            family.type(f"the {figure} is on the start")
    return kinds


def test_riddles_are_few_and_can_be_turned_off_and_on(offline):
    family = offline(players=1)
    five_clues = ["clue"] * 5
    assert play_turns(family, 12) == [*five_clues, "riddle", *five_clues, "riddle"]

    play_turns(family, 4)
    family.type("roll", "cow", "cow")  # A wrong answer ends the streak.
    assert play_turns(family, 5) == five_clues

    family.say("make it easier")
    relaunched = offline()
    relaunched.say("yes")
    assert play_turns(relaunched, 8) == ["clue"] * 8

    relaunched.say("make it harder")
    assert play_turns(relaunched, 2) == ["riddle", "clue"]


def test_each_child_earns_their_own_riddles(mia_and_tom):
    assert play_turns(mia_and_tom, 10) == ["clue"] * 10
    assert play_turns(mia_and_tom, 2) == ["riddle", "riddle"]


def test_with_no_clues_a_roll_names_the_figure_and_moves_it(playing):
    playing.say("roll")
    rolled = playing.game["die"]
    assert re.search(r"no more clues.* It's [\w ]+! Move", playing.say("no more clues"))
    assert playing.positions[rolled] == 1
    assert playing.asking == "roll"

    playing.launch()
    playing.say("yes", "roll")
    assert sum(playing.positions.values()) == 2
    assert playing.game["die"] is None

    playing.say("clues again", "roll")
    assert sum(playing.positions.values()) == 2
    assert playing.asking == "figure"


def test_saying_easier_never_brings_the_clues_back_but_its_button_does(mia_and_tom):
    mia_and_tom.say("no more clues", "make it easier")
    assert mia_and_tom.scene.clues == "none"
    mia_and_tom.tap(Intent.EASIER)
    assert mia_and_tom.scene.clues == "easy"


@pytest.mark.parametrize("choice", ["last ride", "no more clues"])
def test_undo_takes_back_a_choice_just_made_and_only_then_a_move(mia_and_tom, choice):
    family = mia_and_tom
    family.roll("pig")
    scene_before = family.scene
    family.type(choice, "undo")
    assert family.scene.standing_requests == scene_before.standing_requests
    assert family.scene.clues == scene_before.clues
    assert family.game == scene_before.game
    family.type("undo")
    assert family.positions["pig"] == 0


@pytest.mark.parametrize(
    ("words", "means"),
    [
        ("you don't wait long enough", "more_time"),
        ("he doesn't need more time", "less_time"),
        ("he doesn't want clues", "no_clues"),
        ("no, we want clues", "clues"),
        ("it's too challenging", "easier"),
        ("stop the hard ones", "easier"),
        ("this isn't the last ride", "play_on"),
        ("no, this is the last ride", "last_ride"),
        ("we can't play the whole game", "nothing"),
    ],
)
def test_no_choice_is_taken_for_its_opposite(mia_and_tom, words, means):
    mia_and_tom.type(words)
    assert mia_and_tom.means == means


def test_the_menu_makes_these_choices_in_a_pause_too(mia_and_tom):
    family = mia_and_tom
    family.say("pause")
    for intent in (Intent.PLAY_ON, Intent.MORE_TIME, Intent.NO_CLUES, Intent.LAST_RIDE):
        family.tap(intent)
    assert family.scene.pace == 2
    assert family.scene.clues == "none"
    assert "last_ride" in family.scene.standing_requests
    assert family.asking == "paused"


def test_a_doubtful_undo_takes_back_no_choice_until_it_is_heard_clearly(offline):
    family = offline(players=1)
    family.type("I rolled the pig", "no more clues")
    without_clues = family.scene.clues
    assert "again" in family.send(Command(Intent.UNDO, doubtful=True))
    assert family.scene.clues == without_clues
    family.say("undo")
    assert family.scene.clues == "riddles"
    assert family.positions["pig"] == 1


def test_undo_takes_back_no_move_after_a_choice_that_was_said_twice(offline):
    family = offline(players=1)
    family.type("I rolled the pig", "no more clues", "no more clues", "undo")
    assert family.scene.clues == "riddles"
    assert family.positions["pig"] == 1
