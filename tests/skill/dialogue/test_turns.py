"""A turn is a roll, then a clue or the wooden die's face, and then one move."""

import random
import re

import pytest

from skill import Command, Die, Intent, Via

FIGURES = ("farmer", "sheep", "pig")
SHEEP_TO_THE_TRAILER = ["sheep"] * 5


def a_figure_other_than(rolled):
    return next(figure for figure in FIGURES if figure != rolled)


def test_a_turn_is_a_roll_a_clue_and_a_name(playing):
    playing.say("roll the die")
    while playing.game["die"] != "pig":
        playing.say("I don't know", "I don't know")
        playing.say("roll the die")
    assert playing.text.endswith("Who says oink?")
    assert playing.positions["pig"] == 0

    next_driver = "blue" if playing.game["turn"] == 0 else "red"
    reply = playing.say("piggy").lower()
    assert playing.positions["pig"] == 1
    assert "the pig" in reply
    assert next_driver in reply


@pytest.mark.parametrize("words", ["me do it", "my turn", "again!", "ready"])
def test_a_toddlers_words_roll(playing, words):
    playing.say(words)
    assert playing.game["die"] in FIGURES


def test_a_bare_figure_moves_nothing_while_a_roll_is_awaited(playing):
    game_before = playing.game
    playing.say("pig")
    assert playing.game == game_before
    assert playing.asking == "roll"


def test_rolling_twice_does_not_change_the_die(playing):
    playing.say("roll")
    game_before = playing.game
    playing.say("roll")
    assert playing.game == game_before


@pytest.mark.parametrize("words", ["the wrong figure", "horsey", "blah", "roll", "I don't know"])
def test_any_wrong_try_gets_another_clue_and_then_the_answer(playing, words):
    first_clue = playing.say("roll")
    rolled = playing.game["die"]
    if words == "the wrong figure":
        words = a_figure_other_than(rolled)

    assert first_clue not in playing.say(words)
    assert not any(playing.positions.values())

    playing.say(words)
    assert playing.positions[rolled] == 1
    assert sum(playing.positions.values()) == 1
    assert playing.asking == "roll"


def test_the_last_figure_named_counts(playing):
    playing.say("roll")
    rolled = playing.game["die"]
    playing.say(f"{a_figure_other_than(rolled)}, no, {rolled}")
    assert playing.positions[rolled] == 1


def test_silence_gets_another_clue_and_then_the_answer_but_never_rolls(offline):
    family = offline(players=1)
    first_clue = family.say("roll")
    rolled = family.game["die"]
    assert first_clue not in family.keep_silent()
    family.keep_silent()
    assert family.positions[rolled] == 1
    assert family.asking == "roll"

    game_after_the_move = family.game
    assert "Let's check" not in family.keep_silent()
    assert "Let's check" not in family.keep_silent()
    assert family.game == game_after_the_move
    assert family.reply.nudge_after is None

    # Nobody may have heard the move, so it is checked once, when somebody next speaks.
    assert re.match(r"Let's check. [\w ]+ is one step from the start", family.say("roll"))
    assert "Let's check" not in family.say("help")


def test_an_echos_reprompt_is_the_second_clue(echo):
    echo.say("roll")
    reprompt = echo.reprompt
    assert reprompt != ""
    echo.say("blah")
    assert echo.ssml.endswith(reprompt.removeprefix("<speak>"))


@pytest.mark.parametrize("rules", ["basic game", "own figures", "race"])
def test_a_child_who_says_only_roll_and_nonsense_finishes_a_game(opened, rules):
    rng = random.Random(0)
    opened.say(rules)
    for _ in range(600):
        opened.say(rng.choice(["roll", "gaga", "bubu dada"]))
        is_over = opened.game is not None and opened.game["over"]
        if is_over and opened.asking == "yes_no":
            return
    pytest.fail(f"stuck at: {opened.text}")


def test_the_game_says_when_a_figure_nears_the_tractor_and_counts_nothing(playing):
    first, second, third, fourth = [playing.roll("pig").lower() for _ in range(4)]
    for reply in (first, second, third):
        assert "tractor" not in reply
    assert "tractor" in fourth
    for reply in (third, fourth):
        assert not re.search("one|two|more", reply)


@pytest.fixture
def with_the_wooden_die(playing):
    """The family has rolled the pig with the wooden die, and the pig's tune is still playing."""
    playing.say("we have a real die", "pig")
    assert playing.positions["pig"] == 1
    assert playing.asking == "figure"
    return playing


@pytest.mark.parametrize("said_first", [(), ("blah",), ("help",)])
def test_naming_a_figure_while_it_is_moved_is_no_roll_however_often(
    with_the_wooden_die, said_first
):
    family = with_the_wooden_die
    family.say(*said_first)
    assert "Move" not in family.say("piggy!", "yes, the piggy!", "piggy!")
    assert family.positions["pig"] == 1
    assert family.asking == "figure"

    family.wait(seconds=7)
    family.say("pig")
    assert family.positions["pig"] == 2


@pytest.mark.parametrize("words", ["I rolled the pig", "she got another pig"])
def test_a_whole_report_is_a_roll_even_while_that_figure_is_moved(with_the_wooden_die, words):
    with_the_wooden_die.say(words)
    assert with_the_wooden_die.positions["pig"] == 2


@pytest.mark.parametrize("words", ["I want the sheep", "move the sheep", "sheep please"])
def test_a_wish_or_an_instruction_is_no_roll(with_the_wooden_die, words):
    game_before = with_the_wooden_die.game
    with_the_wooden_die.say(words, words)
    assert with_the_wooden_die.game == game_before


def test_a_figures_name_is_a_roll_if_it_comes_later_or_is_typed_or_is_another_face(offline):
    family = offline(players=1, die=Die.REAL)
    family.say("pig")
    family.now += 20
    family.say("pig")
    family.type("pig")
    family.say("pig")  # This is the only one that is taken for a repeat.
    family.say("sheep")
    assert family.positions == {"pig": 3, "sheep": 1, "farmer": 0}


def test_the_game_never_overrules_the_wooden_die(with_the_wooden_die):
    family = with_the_wooden_die
    game_before = family.game
    assert family.say("roll the dice") == "What does your dice show?"
    assert family.game == game_before
    family.say("use your die", "roll the dice")
    assert family.game["die"] in FIGURES


def test_choosing_the_wooden_die_drops_a_roll_that_waits(playing):
    playing.say("roll")
    face = a_figure_other_than(playing.game["die"])
    playing.say("we have a real die", face)
    assert playing.positions[face] == 1
    assert sum(playing.positions.values()) == 1


@pytest.mark.parametrize("words", ["I got the pig", "I rolled the pig", "it says piggy"])
@pytest.mark.parametrize("in_a_ride", [False, True])
def test_while_the_game_holds_its_own_die_no_heard_report_moves_a_figure(playing, words, in_a_ride):
    faces = SHEEP_TO_THE_TRAILER if in_a_ride else ["farmer"]
    playing.roll(*faces)
    game_before = playing.game
    playing.say("drive", words, words)
    assert playing.game == game_before


def test_while_the_game_holds_its_own_die_a_typed_report_counts_only_if_it_says_rolled(offline):
    family = offline(players=1)
    family.type("I got the pig", "we have the pig", "I rolled the sheep")
    assert family.positions == {"farmer": 0, "sheep": 1, "pig": 0}


@pytest.mark.parametrize(
    "repair", [(), ("skip me", "yes"), ("the pig is on the last piece", "yes")]
)
def test_undo_never_brings_the_games_roll_back_under_the_wooden_die(playing, repair):
    playing.roll("sheep", "sheep")
    playing.say("roll", *repair, "we have a real die")
    for _ in range(2):
        playing.say("undo the last move")
        assert playing.game["die"] is None
    sheeps_piece = 1 if repair else 0  # A repair uses up one of the two undos.
    assert playing.positions == {"farmer": 0, "sheep": sheeps_piece, "pig": 0}


@pytest.mark.parametrize("players", [1, 2, 3])
def test_each_child_is_asked_to_roll_in_more_than_one_way(offline, players):
    family = offline(players=players)
    family.type("no more clues")
    family.type("roll", "roll", "roll")  # This gets past the longer words of the first round.
    calls_to_the_first_child = set()
    for _ in range(2 * players):
        family.type("roll")
        if family.game["turn"] == 0:
            calls_to_the_first_child.add(family.reply.picture["asked"])
    assert len(calls_to_the_first_child) == 2


def test_after_a_goodbye_a_tap_that_is_not_on_offer_means_nothing(offline):
    family = offline(players=1)
    family.type("stop the game")
    reply = family.household.send(Command(Intent.HELP, Via.TAPPED))
    assert reply.text == ""
