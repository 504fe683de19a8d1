"""The reply carries all that a screen draws and offers."""

import pytest

from skill import Die, Figure, Intent, Rules, Via

RED_WINS_THE_RACE = ("race", "two", "pig", "sheep", "red", "the pig is in the trailer", "done")


@pytest.mark.parametrize(
    ("typed", "offers", "backdrop", "current", "addressed"),
    [
        ((), "count-1 count-2 count-3", "day", None, None),
        (("set up",), "yes", "day", None, None),
        (("three", "blue is out"), "child-0 child-2", "day", None, None),
        (("race", "two", "sheep"), "farmer pig", "day", 1, 1),
        (("two", "blue"), "roll", "day", 1, 1),
        (("two", "blue", "roll"), "farmer sheep pig", "day", 1, 1),
        (("two", "blue", "start again"), "go_no", "day", 1, None),
        (("two", "blue", "pause"), "resume", "day", 1, None),
        (("three", "red", "green is out", "we are one"), "child-0 child-1", "day", 0, None),
        (
            ("three", "red", "we are one", "red", "blue", "we are two"),
            "child-0 child-1",
            "day",
            2,
            None,
        ),
        (("one", "the pig is in the trailer"), "drive", "day", 0, 0),
        (("one", "the pig is in the trailer", "drive"), "", "driving", 0, 0),
        (RED_WINS_THE_RACE, "drive", "party", 1, 1),
        ((*RED_WINS_THE_RACE, "done"), "again enough", "party", 0, None),
        (("two", "blue", "stop"), "wake", "night", None, None),
        (("two", "blue", "stop", "let's play"), "go_yes", "day", 1, None),
    ],
)
def test_each_question_has_its_scene(offline, typed, offers, backdrop, current, addressed):
    family = offline()
    family.type(*typed)
    scene = family.scene
    assert list(scene.offers) == offers.split()
    assert scene.backdrop == backdrop
    assert scene.current == current
    assert scene.addressed == addressed
    is_a_check = offers == "go_no"  # A check offers a child only the button that says no.
    assert scene.checking == is_a_check
    assert not scene.throwing
    for offer in scene.offers.values():
        assert offer.via is Via.TAPPED


def test_a_child_who_sits_out_before_the_first_roll_is_shown_and_can_come_back(offline):
    family = offline(players=3, has_microphone=True)
    family.tap(Intent.SIT_OUT, child=0)
    assert family.scene.away == (0,)
    assert family.scene.addressed == 1
    assert family.reply.wants_a_noise

    family.tap(Intent.COME_BACK, child=0)
    assert family.scene.away == ()
    assert family.scene.addressed == 0


def test_a_wrong_guess_and_a_missed_roll_are_shown_once(offline):
    family = offline(players=1)
    family.say("roll")
    rolled = family.game["die"]
    assert family.scene.rolled == rolled
    assert not family.scene.missed

    wrong_figure = next(figure for figure in Figure if figure != rolled)
    family.say(wrong_figure)
    assert family.scene.guessed == wrong_figure
    assert family.scene.rolled is None
    family.say(f"where is the {wrong_figure}")
    assert family.scene.guessed is None

    racing = offline(players=1, rules=Rules.RACE, die=Die.REAL, fresh=True)
    racing.say("pig")  # This is the child's pick.
    assert racing.reply.hands == 0
    assert racing.scene.picks == ("pig",)
    racing.say("sheep")  # This is their roll.
    assert racing.scene.rolled == "sheep"
    assert racing.scene.missed
    assert racing.scene.throwing
    assert racing.reply.hands == 3


@pytest.mark.parametrize("on_screen", [False, True])
def test_only_with_a_screen_does_a_ride_end_by_itself(offline, on_screen):
    family = offline(players=1, on_screen=on_screen)
    family.type("the pig is in the trailer")
    family.wait(seconds=60)
    family.type("drive")
    family.wait(seconds=4)
    assert family.asking == "ride"
    family.wait(seconds=2)
    finished_rides = 1 if on_screen else 0
    assert family.game["rides"]["pig"] == finished_rides
