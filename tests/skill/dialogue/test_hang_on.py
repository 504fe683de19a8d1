"""After "hang on" the game really waits, on the picture board too."""

import pytest

from skill import Intent


@pytest.fixture
def driving(offline):
    """One child is on a ride, which the board would end five seconds after its story."""
    family = offline(players=1, on_screen=True)
    family.type("the pig is in the trailer", "drive")
    return family


@pytest.mark.parametrize(
    "meanwhile", ["good boy", "moo", "louder", "where is the pig", "we need more time"]
)
def test_a_ride_on_hold_never_ends_by_itself(driving, meanwhile):
    assert "I'll wait" in driving.type("hang on")
    driving.wait(60)
    driving.type(meanwhile)
    driving.wait(60)
    assert driving.asking == "ride"
    assert driving.game["rides"]["pig"] == 0


def test_a_ride_on_hold_has_a_button_that_ends_it(driving):
    assert driving.scene.offers == {}
    driving.type("hang on")
    driving.send(driving.scene.offers["done"])
    assert driving.game["rides"]["pig"] == 1


@pytest.mark.parametrize(
    "then", [("again",), ("done", "the sheep is in the trailer", "drive")], ids=["same", "next"]
)
def test_after_a_new_story_a_ride_ends_by_itself_again(driving, then):
    driving.type("hang on", *then)
    driving.wait(6)
    assert driving.reply.understood.intent is Intent.DONE
    assert driving.asking == "roll"


def test_coaching_does_not_bring_the_nudges_back(offline):
    family = offline(players=1)
    family.say("hang on", "good boy")
    assert family.reply.nudge_after is None
    family.say("help")
    assert family.reply.nudge_after == 10
