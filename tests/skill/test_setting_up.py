from xml.etree import ElementTree

import pytest

from game_core import Rules
from skill.options import Die, LocalIntent
from tests.support.alexa import intent


def test_set_up_is_two_questions_and_says_who_is_who(opened):
    family = opened()
    assert family.asking == "players"
    assert "is the blue driver" in family.say("two")
    assert (family.asking, family.game) == ("starter", None)
    assert "open tractor ride" in family.say("blue")
    assert (family.asking, family.game["turn"], family.game["players"]) == ("roll", 1, 2)


def test_one_child_has_no_contest(opened):
    family = opened()
    family.say("just one")
    assert family.asking == "roll"


def test_too_many_children_or_an_absent_driver_are_asked_again(opened):
    family = opened()
    assert "room for three" in family.say("five")
    assert family.asking == "players"
    assert "just two" in family.say("two", "green")
    assert family.asking == "starter"


def test_a_figure_is_picked_once_and_the_third_child_gets_the_last(opened):
    family = opened()
    assert "already has the pig" in family.say("let's race", "three", "pig", "piggy")
    assert "Green driver has Farmer Tim" in family.say("sheep")
    family.say("you choose")
    assert (family.game["rules"], family.game["owners"]) == (
        "race",
        {"pig": 0, "sheep": 1, "farmer": 2},
    )


def test_the_set_up_can_be_explained_without_losing_the_question(opened):
    family = opened()
    reply = family.say("how do we set up")
    assert all(word in reply for word in ("fence", "blue bird", "trailer"))
    assert reply.endswith("How many children are playing?")


def test_rolling_at_once_takes_the_defaults_and_says_so(opened):
    family = opened()
    reply = family.say("roll the die")
    assert "Two children" in reply
    assert "basic game" in reply
    assert (family.asking, family.game["players"]) == ("figure", 2)


def test_the_defaults_are_the_last_set_up(opened):
    family = opened()
    family.say("own figures", "one", "sheep")
    family.roll(*["sheep"] * 5)
    family.say("done", "no")
    family.wait(days=1)
    family.launch()
    assert "One child" in family.say("roll the die")
    assert (family.game["rules"], family.game["owners"]["sheep"]) == ("own-figure", 0)


def test_the_number_of_children_can_be_corrected_but_counting_aloud_changes_nothing(playing):
    playing.roll("pig")
    playing.say("three")
    assert playing.game["players"] == 2
    assert "green driver" in playing.say("there are three of us")
    assert (playing.game["players"], playing.positions["pig"]) == (3, 1)


def test_other_rules_in_mid_game_need_a_yes(playing):
    playing.roll("pig")
    playing.say("let's race", "no")
    assert (playing.game["rules"], playing.positions["pig"]) == ("basic", 1)
    playing.say("let's race", "yes")
    assert playing.asking == "choose"


def test_playing_again_keeps_the_set_up(opened):
    family = opened(rules=Rules.RACE, players=2, die=Die.REAL)
    family.say("pig", "sheep", "red")
    family.roll(*["pig"] * 9)
    family.say("done", "play again")
    assert (family.asking, family.game["turn"], family.game["over"]) == ("figure", 1, False)
    assert family.game["owners"] == {"pig": 0, "sheep": 1, "farmer": None}


def test_options_come_in_a_changing_order(opened):
    questions = {opened(players=3, seed=seed, local=True).text[-21:] for seed in range(3)}
    assert len(questions) == 3


def test_names_stay_text(opened):
    family = opened(local=True, players=2, names=("<b>Zoë & Co", "{child} [engine]"))
    speech = ElementTree.fromstring(family.ssml)
    assert "<b>Zoë & Co" in "".join(speech.itertext())
    assert "{child} [engine]" in "".join(speech.itertext())


@pytest.mark.parametrize(
    ("scores", "verdict", "starters"),
    [
        ((120, 400, 250), "biggest rumble", {1}),
        ((0, 0, 90), "biggest rumble", {2}),
        ((400, 100, 390), "just as good", {0, 2}),
        ((0, 0, 0), "sleepy", {0, 1, 2}),
    ],
)
def test_the_contest_is_kind_to_everyone(opened, scores, verdict, starters):
    family = opened(local=True, can_hear_noises=True, players=3)
    for colour, score in zip(("Red", "Blue", "Green"), scores, strict=True):
        assert family.text.endswith(f"{colour} driver, make your best tractor noise!")
        reply = family.request(intent(LocalIntent.TRACTOR_NOISE, "score", str(score)))
        assert ("I like those too" in reply) == (score == 0)
    assert verdict in reply
    assert family.game["turn"] in starters
