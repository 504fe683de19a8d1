from xml.etree import ElementTree

import pytest

from game_core import Rules
from simulation.alexa import SimulatedEcho
from skill import Command, Die, Intent, offline_wordings
from skill.alexa.ssml import Speech


def test_set_up_is_two_questions_and_says_who_is_who(opened):
    assert opened.asking == "players"
    assert "is the blue driver" in opened.say("two")
    assert (opened.asking, opened.game) == ("starter", None)
    assert ("open tractor ride" in opened.say("blue")) == isinstance(opened, SimulatedEcho)
    assert (opened.asking, opened.game["turn"], opened.game["players"]) == ("roll", 1, 2)


def test_one_child_has_no_contest(opened):
    opened.say("just one")
    assert opened.asking == "roll"


def test_too_many_children_or_an_absent_driver_are_asked_again(opened):
    assert "room for three" in opened.say("five")
    assert "room for three" in opened.say("three children and one grown up")
    assert opened.asking == "players"
    assert "just two" in opened.say("two", "green")
    assert opened.asking == "starter"


def test_a_figure_is_picked_once_and_the_third_child_gets_the_last(opened):
    assert "already has the pig" in opened.say("let's race", "three", "pig", "me piggy")
    assert "asleep in the barn" in opened.say("horsey")
    assert "Green driver, you have Farmer Tim" in opened.say("I want the sheep")
    opened.say("you choose")
    assert opened.game["rules"] == "race"
    assert opened.game["owners"] == {"pig": 0, "sheep": 1, "farmer": 2}


@pytest.mark.parametrize(
    "words",
    [("two", "pig", "sheep", "three children"), ("three", "blue is out", "yes", "pig")],
)
def test_nobody_is_asked_to_choose_from_one_figure(opened, words):
    assert "Green driver, you have" in opened.say("let's race", *words)
    assert opened.asking == "starter"


def test_the_table_is_laid_out_a_step_at_a_time(opened):
    steps = [opened.say(words) for words in ("how do we set up", "yes", "next", "done")]
    assert all(len(step.split()) <= 20 and step.endswith("?") for step in steps)
    assert all(word in " ".join(steps) for word in ("fence", "blue bird", "trailer", "sheep"))
    assert "I'll wait" in opened.say("no")
    assert opened.say("ready").endswith("How many children are playing?")


def test_an_answer_to_the_game_skips_the_rest_of_the_laying_out(opened):
    opened.say("how do we set up", "two")
    assert opened.asking == "starter"


def test_undo_takes_back_the_starter_then_the_figures_then_the_count(opened):
    opened.say("race", "two", "pig", "sheep", "blue")
    questions = [opened.say("undo the last move") and opened.asking for _ in range(3)]
    assert questions == ["starter", "choose", "players"]
    opened.say("one", "sheep")
    assert (opened.game["rules"], opened.game["owners"]["sheep"]) == ("race", 0)


def test_rolling_at_once_takes_the_defaults_and_says_so(opened):
    reply = opened.say("roll the die")
    assert "Two children" in reply
    assert "basic game" in reply
    assert (opened.asking, opened.game["players"]) == ("figure", 2)


def test_the_defaults_are_the_last_set_up(saves):
    family = SimulatedEcho.at(saves)
    family.say("own figures", "one", "sheep")
    family.roll(*["sheep"] * 5)
    family.say("done", "no")
    family.wait(days=1)
    assert family.launch().endswith("Just one driver, like last time?")
    assert "One child" in family.say("roll the die")
    assert (family.game["rules"], family.game["owners"]["sheep"]) == ("own-figure", 0)


@pytest.mark.parametrize(
    ("answer", "children", "asking"),
    [
        ("yes", ("Mia", "Tom"), "roll"),
        ("two", ("Mia", "Tom"), "starter"),
        ("three", ("Mia", "Tom", "green driver"), "starter"),
        ("one", ("red driver",), "roll"),
        ("Ava and Ben", ("Ava", "Ben"), "starter"),
        ("no", (), "players"),
    ],
)
def test_the_last_names_are_offered_again(offline, answer, children, asking):
    offline(names=("Mia", "Tom")).finish()
    family = offline()
    assert family.text.endswith("Mia! Tom! Are you playing today?")
    family.type(answer)
    assert (family.reply.scene.children, family.asking) == (children, asking)


def test_other_rules_in_mid_game_need_a_yes(playing):
    playing.roll("pig")
    playing.say("let's race", "no")
    assert (playing.game["rules"], playing.positions["pig"]) == ("basic", 1)
    playing.say("let's race", "yes")
    assert playing.asking == "choose"


@pytest.mark.parametrize("words", ["play again", "again!", "one more time", "yes"])
def test_playing_again_keeps_the_set_up(offline, words):
    family = offline(rules=Rules.RACE, players=2, die=Die.REAL)
    family.say("pig", "sheep", "red")
    family.roll(*["pig"] * 9)
    family.say("done", "done", words)
    assert (family.asking, family.game["turn"], family.game["over"]) == ("figure", 1, False)
    assert family.game["owners"] == {"pig": 0, "sheep": 1, "farmer": None}


@pytest.mark.parametrize("words", ["no", "all done", "that's enough"])
def test_not_playing_again_is_a_goodbye(playing, words):
    playing.finish()
    playing.say(words)
    assert playing.asking is None


def test_options_come_in_a_changing_order(offline):
    assert len({offline(players=3, seed=seed).text[-40:] for seed in range(3)}) == 3


def test_names_stay_text(offline):
    family = offline(names=("<b>Zoë & Co", "{child} [engine]"))
    speech = "".join(
        ElementTree.fromstring(
            f"<speak>{Speech(offline_wordings())(family.reply.parts)}</speak>"
        ).itertext()
    )
    assert "<b>Zoë & Co" in speech
    assert "{child} [engine]" in speech


@pytest.mark.parametrize(
    ("scores", "verdict", "starters"),
    [
        ((120, 400, 250), "the biggest", {1}),
        ((0, 0, 90), "the biggest", {2}),
        ((400, 100, 390), "Just as good", {0, 2}),
        ((0, 0, 0), "Such sleepy", {0, 1, 2}),
    ],
)
def test_the_contest_is_kind_to_everyone(offline, scores, verdict, starters):
    family = offline(has_microphone=True, players=3)
    for colour, score in zip(("Red", "Blue", "Green"), scores, strict=True):
        assert family.text.endswith(f"{colour} driver, can you go brum brum?")
        reply = family.send(Command(Intent.TRACTOR_NOISE, number=score))
        assert ("I like those too" in reply) == (score == 0)
    assert verdict in reply
    assert family.game["turn"] in starters


def test_laying_out_the_table_in_mid_game_puts_the_figures_where_they_are(playing):
    playing.roll("pig", "pig")
    last = playing.say("how do we set up", "yes", "yes", "yes")
    assert last.endswith("The pig is two steps from the start. Are they ready?")
    assert "Stand" not in last


@pytest.mark.parametrize("fresh", [False, True])
def test_leaving_a_saved_game_puts_everyone_back(offline, fresh):
    offline(players=1).roll("pig")
    family = offline(fresh=fresh)
    assert "Put everyone back on the start." in (family.text if fresh else family.say("no"))
    assert "Put everyone" not in family.say("yes", "start again", "yes")


def test_a_child_who_sits_out_is_not_asked_to_pick_and_hears_their_figure_later(offline):
    family = offline(names=("Mia", "Tom", "Ava"))
    assert "Tom, who do you want?" in family.type("race", "Mia is out")
    assert "You have the pig" in family.type("sheep", "Mia is back")


def test_undo_brings_the_old_game_back_when_nobody_had_a_figure_to_choose(offline):
    family = offline(players=3)
    family.type("I rolled the pig", "red is out", "blue is out", "let's race", "yes", "undo")
    assert (family.game["rules"], family.positions["pig"]) == ("basic", 1)


@pytest.mark.parametrize("names", [(), ("Mia",)])
def test_a_colour_in_place_of_a_name_is_no_name(offline, names):
    family = offline(names=("Ava", "Tom"))
    family.tap(Intent.PLAYERS, number=2, names=tuple(offline_wordings().children(names)[:2]))
    assert family.scene.names == names == offline().scene.names


def test_names_may_be_typed_in_a_sentence(offline):
    family = offline()
    family.type("Mia and Tom are playing.")
    assert family.scene.names == ("Mia", "Tom")
