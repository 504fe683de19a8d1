"""After "last ride", the next ride ends the game with a good night, unless it is taken back."""

import pytest

from skill import Rules


@pytest.mark.parametrize("rules", Rules)
@pytest.mark.parametrize("when", ["before", "boarding", "driving"])
def test_the_last_ride_ends_the_game_with_a_good_night(offline, rules, when):
    family = offline(names=("Mia", "Tom"), rules=rules)
    if rules is not Rules.BASIC:
        family.type("pig", "sheep")
    family.type("Mia", "the pig is next to the tractor")

    if when == "before":
        family.type("last ride")
        assert "our last ride" in family.report("pig")
    else:
        assert "our last ride" not in family.report("pig")
    if when == "boarding":
        family.type("last ride")
    family.type("drive")
    if when == "driving":
        family.type("last ride")

    ending = family.type("done")
    assert "Put the pig back on the start." in ending
    assert ending.endswith("Good night!")
    assert "still need" not in ending
    assert "ending" in family.sounds
    assert family.game["over"]
    assert family.asking is None

    # The next game goes on after its first ride.
    relaunched = offline()
    relaunched.say("yes")
    assert relaunched.type("the pig is in the trailer", "done") != ""
    assert relaunched.asking is not None


def test_a_roll_that_ends_the_last_ride_rolls_nothing(playing):
    playing.say("this is the last ride")
    playing.roll("pig", "pig", "pig", "pig")
    playing.say("use the wooden dice", "I rolled the pig", "drive")
    assert playing.say("I rolled the sheep").endswith("Good night!")


@pytest.mark.parametrize("words", ["undo", "let's keep playing", "not the last ride"])
def test_the_last_ride_can_be_taken_back(mia_and_tom, words):
    family = mia_and_tom
    family.roll("sheep")
    family.say("last ride", "yes", "whose turn is it")
    family.say(words)
    family.type("the pig is in the trailer", "done")
    assert not family.game["over"]
    assert family.positions["sheep"] == 1


def test_a_bare_last_ride_may_be_misheard_so_it_needs_a_yes(mia_and_tom):
    mia_and_tom.say("last ride", "roll")
    assert "last_ride" not in mia_and_tom.scene.standing_requests
    assert mia_and_tom.asking == "figure"


def test_urging_a_child_on_or_ending_a_pause_does_not_take_the_last_ride_back(mia_and_tom):
    family = mia_and_tom
    family.type("last ride")
    family.type("keep going", "let's carry on")
    family.type("pause", "let's keep playing")
    assert "last_ride" in family.scene.standing_requests
    assert family.asking == "roll"
