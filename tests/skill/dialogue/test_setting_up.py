"""The set-up settles who plays, with which figures, and who goes first."""

from xml.etree import ElementTree

import pytest

from game_core import Rules
from simulation.alexa import SimulatedEcho
from skill import Command, Die, Intent, offline_wordings
from skill.alexa.ssml import SsmlRenderer

SHEEP_TO_THE_TRAILER = ["sheep"] * 5


def test_set_up_is_two_questions_and_says_who_is_who(opened):
    assert opened.asking == "players"
    assert "is the blue driver" in opened.say("two")
    assert opened.asking == "starter"
    assert opened.game is None

    says_how_to_come_back = "open tractor ride" in opened.say("blue")
    is_on_an_echo = isinstance(opened, SimulatedEcho)
    assert says_how_to_come_back == is_on_an_echo
    assert opened.asking == "roll"
    assert opened.game["turn"] == 1
    assert opened.game["players"] == 2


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
    opened.say("let's race", "three", "pig")
    assert "already has the pig" in opened.say("me piggy")
    assert "asleep in the barn" in opened.say("horsey")
    assert "Green driver, you have Farmer Tim" in opened.say("I want the sheep")
    opened.say("you choose")
    assert opened.game["rules"] == "race"
    assert opened.game["owners"] == {"pig": 0, "sheep": 1, "farmer": 2}


@pytest.mark.parametrize(
    "answers",
    [("two", "pig", "sheep", "three children"), ("three", "blue is out", "yes", "pig")],
)
def test_nobody_is_asked_to_choose_from_one_figure(opened, answers):
    assert "Green driver, you have" in opened.say("let's race", *answers)
    assert opened.asking == "starter"


def test_the_guide_lays_out_the_table_a_step_at_a_time(opened):
    steps = [opened.say(words) for words in ("how do we set up", "yes", "next", "done")]
    for step in steps:
        assert len(step.split()) <= 20
        assert step.endswith("?")
    whole_guide = " ".join(steps)
    for thing in ("fence", "blue bird", "trailer", "sheep"):
        assert thing in whole_guide
    assert "I'll wait" in opened.say("no")
    assert opened.say("ready").endswith("How many children are playing?")


def test_an_answer_to_the_game_skips_the_rest_of_the_guide(opened):
    opened.say("how do we set up", "two")
    assert opened.asking == "starter"


def test_undo_takes_back_the_starter_then_the_figures_then_the_count(opened):
    opened.say("race", "two", "pig", "sheep", "blue")
    for question in ("starter", "choose", "players"):
        assert opened.say("undo the last move") != ""
        assert opened.asking == question
    opened.say("one", "sheep")
    assert opened.game["rules"] == "race"
    assert opened.game["owners"]["sheep"] == 0


def test_rolling_at_once_takes_the_defaults_and_says_so(opened):
    reply = opened.say("roll the die")
    assert "Two children" in reply
    assert "basic game" in reply
    assert opened.asking == "figure"
    assert opened.game["players"] == 2


def test_the_defaults_are_the_last_set_up(saves):
    echo = SimulatedEcho.at(saves)
    echo.say("own figures", "one", "sheep")
    echo.roll(*SHEEP_TO_THE_TRAILER)
    echo.say("done", "no")
    echo.wait(days=1)
    assert echo.launch().endswith("Just one driver, like last time?")
    assert "One child" in echo.say("roll the die")
    assert echo.game["rules"] == "own-figure"
    assert echo.game["owners"]["sheep"] == 0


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
def test_last_times_names_are_offered_again(offline, answer, children, asking):
    offline(names=("Mia", "Tom")).finish()
    family = offline()
    assert family.text.endswith("Mia! Tom! Are you playing today?")
    family.type(answer)
    assert family.scene.children == children
    assert family.asking == asking


def test_other_rules_in_mid_game_need_a_yes(playing):
    playing.roll("pig")
    playing.say("let's race", "no")
    assert playing.game["rules"] == "basic"
    assert playing.positions["pig"] == 1
    playing.say("let's race", "yes")
    assert playing.asking == "choose"


@pytest.mark.parametrize("words", ["play again", "again!", "one more time", "yes"])
def test_playing_again_keeps_the_set_up(offline, words):
    family = offline(rules=Rules.RACE, players=2, die=Die.REAL)
    family.say("pig", "sheep", "red")
    for _ in range(9):  # Only the red driver's five rolls move the pig.
        family.roll("pig")
    family.say("done", "done")  # These end the winner's ride, and the other child's lap of honour.

    family.say(words)
    assert family.asking == "figure"
    assert family.game["turn"] == 1
    assert not family.game["over"]
    assert family.game["owners"] == {"pig": 0, "sheep": 1, "farmer": None}


@pytest.mark.parametrize("words", ["no", "all done", "that's enough"])
def test_not_playing_again_is_a_goodbye(playing, words):
    playing.finish()
    playing.say(words)
    assert playing.asking is None


def test_the_children_who_may_start_are_named_in_a_changing_order(offline):
    replies = [offline(players=3, seed=seed).text for seed in range(3)]
    endings = {reply[-40:] for reply in replies}
    assert len(endings) == len(replies)


def test_names_that_look_like_markup_are_spoken_as_plain_text(offline):
    family = offline(names=("<b>Zoë & Co", "{child} [engine]"))
    to_ssml = SsmlRenderer(offline_wordings())
    speech = ElementTree.fromstring(f"<speak>{to_ssml(family.reply.parts)}</speak>")
    spoken = "".join(speech.itertext())
    assert "<b>Zoë & Co" in spoken
    assert "{child} [engine]" in spoken


@pytest.mark.parametrize(
    ("scores", "verdict", "possible_starters"),
    [
        ((120, 400, 250), "the biggest", {1}),
        ((0, 0, 90), "the biggest", {2}),
        ((400, 100, 390), "Just as good", {0, 2}),
        ((0, 0, 0), "Such sleepy", {0, 1, 2}),
    ],
)
def test_the_contest_is_kind_to_everyone(offline, scores, verdict, possible_starters):
    family = offline(has_microphone=True, players=3)
    for colour, score in zip(("Red", "Blue", "Green"), scores, strict=True):
        assert family.text.endswith(f"{colour} driver, can you go brum brum?")
        reply = family.send(Command(Intent.TRACTOR_NOISE, number=score))
        if score == 0:
            assert "I like those too" in reply
        else:
            assert "I like those too" not in reply
    assert verdict in family.text
    assert family.game["turn"] in possible_starters


def test_in_mid_game_the_guide_puts_the_figures_where_they_are(playing):
    playing.roll("pig", "pig")
    last_step = playing.say("how do we set up", "yes", "yes", "yes")
    assert last_step.endswith("The pig is two steps from the start. Are they ready?")
    assert "Stand" not in last_step


@pytest.mark.parametrize("fresh", [False, True])
def test_leaving_a_saved_game_puts_everyone_back(offline, fresh):
    offline(players=1).roll("pig")
    family = offline(fresh=fresh)
    if not fresh:
        family.say("no")  # They don't want to go on with the saved game.
    assert "Put everyone back on the start." in family.text
    assert "Put everyone" not in family.say("yes", "start again", "yes")


def test_a_child_who_sits_out_is_not_asked_to_pick_and_hears_their_figure_later(offline):
    family = offline(names=("Mia", "Tom", "Ava"))
    assert "Tom, who do you want?" in family.type("race", "Mia is out")
    assert "You have the pig" in family.type("sheep", "Mia is back")


def test_undo_brings_the_old_game_back_when_nobody_had_a_figure_to_choose(offline):
    family = offline(players=3)
    family.type("I rolled the pig", "red is out", "blue is out")
    family.type("let's race", "yes")
    family.type("undo")
    assert family.game["rules"] == "basic"
    assert family.positions["pig"] == 1


@pytest.mark.parametrize("names", [(), ("Mia",)])
def test_a_colour_in_place_of_a_name_is_no_name(offline, names):
    family = offline(names=("Ava", "Tom"))
    names_then_colours = tuple(offline_wordings().children(names)[:2])
    family.tap(Intent.PLAYERS, number=2, names=names_then_colours)
    assert family.scene.names == names
    assert offline().scene.names == names


def test_names_may_be_typed_in_a_sentence(offline):
    family = offline()
    family.type("Mia and Tom are playing.")
    assert family.scene.names == ("Mia", "Tom")
