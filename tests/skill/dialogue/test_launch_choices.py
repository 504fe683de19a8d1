"""The choices on the command line are used once, and never undo what the family chooses later."""

import pytest

from offline_voice.table.host import Afterwards
from skill import Command, Die, Intent, Rules

NEW_NAMES = ("Ann", "Bo")


def rename(family):
    family.tap(Intent.PLAYERS, number=2, names=NEW_NAMES)


def test_declining_the_saved_game_in_a_later_sitting_brings_no_choice_back(offline):
    family = offline(names=("Mia", "Tom"), rules=Rules.RACE, die=Die.REAL)
    rename(family)
    family.type("basic game", "use your die", "Ann", "roll", "stop", "let's play", "no")
    assert family.scene.rules is Rules.BASIC
    assert family.scene.names == NEW_NAMES
    assert family.scene.die is Die.VOICE
    assert family.asking == "starter"


def test_they_still_apply_once_the_first_offer_of_a_saved_game_is_declined(offline):
    offline(players=1).roll("pig")
    family = offline(names=("Mia", "Tom"), rules=Rules.RACE)
    family.type("no")
    assert family.scene.rules is Rules.RACE
    assert family.scene.names == ("Mia", "Tom")


def test_going_on_with_the_saved_game_uses_them_up(offline):
    offline(players=1).roll("pig")
    family = offline(names=("Mia", "Tom"), rules=Rules.RACE)
    family.type("yes", "stop", "let's play", "no")
    assert family.scene.rules is Rules.BASIC
    assert family.game["players"] == 1


def test_a_game_that_starts_asleep_keeps_them_for_its_first_sitting_only(offline):
    family = offline(afterwards=Afterwards.WAIT, names=("Mia", "Tom"), rules=Rules.RACE)
    family.type("let's play")
    assert family.scene.rules is Rules.RACE
    assert family.scene.names == ("Mia", "Tom")
    family.type("basic game", "stop", "let's play")
    assert family.scene.rules is Rules.BASIC


@pytest.mark.parametrize("restart", ["start again", "let's race"])
@pytest.mark.parametrize("same_program", [True, False])
def test_names_saved_after_a_restart_outlast_a_stop_before_the_roll(offline, restart, same_program):
    family = offline(names=("Mia", "Tom"))
    family.type("Mia", "I rolled the pig", restart, "yes")
    rename(family)
    family.type("stop")
    if same_program:
        family.type("let's play")
    else:
        family = offline()
    family.type("yes", "I rolled the pig")
    assert family.positions["pig"] == 2
    assert family.scene.names == NEW_NAMES


def test_other_childrens_names_are_not_given_to_the_game_that_was_left(offline):
    offline(names=("Mia", "Tom")).type("Mia", "I rolled the pig")
    offline().type("no", "no", "Ann and Bo", "stop")
    assert offline().scene.names == ("Mia", "Tom")


@pytest.mark.parametrize("goodbye", [Intent.STOP, Intent.LONG_SILENCE])
def test_a_goodbye_at_the_offer_of_a_saved_game_leaves_them_unused(offline, goodbye):
    offline(players=1).roll("pig")
    family = offline(names=NEW_NAMES, rules=Rules.RACE)
    family.send(Command(goodbye))
    family.type("let's play", "no")
    assert family.scene.rules is Rules.RACE
    assert family.scene.names == NEW_NAMES


def test_the_game_that_was_left_gets_the_new_names_even_if_a_child_has_joined_since(offline):
    family = offline(names=("Mia", "Tom"))
    family.type("Mia", "I rolled the pig", "start again", "yes", "three players")
    family.tap(Intent.PLAYERS, number=3, names=(*NEW_NAMES, "Cy"))
    family.type("stop", "let's play", "yes")
    assert family.scene.children == NEW_NAMES
