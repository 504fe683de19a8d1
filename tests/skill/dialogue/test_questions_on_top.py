"""A pause, a check, the guide and "who?" lie over the game's question, and lapse by one rule."""

import pytest

from skill import Die, Figure, Intent

OPENERS = ["stop", "start again", "how do we set up", "we are one", "the pig is on the last piece"]


@pytest.fixture
def at_a_clue(offline):
    family = offline(players=2)
    family.say("red", "roll")
    return family


@pytest.mark.parametrize("words", OPENERS)
def test_an_answer_to_the_game_makes_it_lapse(at_a_clue, words):
    rolled = at_a_clue.game["die"]
    at_a_clue.say(words)
    assert at_a_clue.asking in ("yes_no", "who")
    assert at_a_clue.reply.question[Intent.FIGURE].chance > 0
    at_a_clue.say(rolled)
    assert (at_a_clue.asking, at_a_clue.positions[rolled]) == ("roll", 1)


@pytest.mark.parametrize("words", OPENERS)
def test_asides_leave_it_open_and_babble_does_not_for_ever(at_a_clue, words):
    at_a_clue.say(words)
    asking = at_a_clue.asking
    at_a_clue.say("help", "whose turn", "louder", "hang on", "say that again", "gaga")
    at_a_clue.keep_silent()
    assert at_a_clue.asking == asking
    at_a_clue.say("gaga")
    assert (at_a_clue.asking, any(at_a_clue.positions.values())) == ("figure", False)


def test_an_echo_of_a_check_is_no_wooden_roll(offline):
    family = offline(players=1, die=Die.REAL)
    family.say("the pig is two steps from the start", "pig")
    assert not any(family.positions.values())


def test_no_to_who_changes_nothing(at_a_clue):
    before = at_a_clue.game
    assert at_a_clue.say("we are one", "no").startswith("Okay!")
    assert (at_a_clue.asking, at_a_clue.game) == ("figure", before)


@pytest.mark.parametrize(
    "words", ["it says piggy", "me now", "ready", "done", "again", "I got the pig", "gaga", "help"]
)
@pytest.mark.parametrize("die", Die)
def test_little_else_ends_a_pause(offline, words, die):
    family = offline(players=1, die=die)
    family.say("pause", words, words)
    assert (family.means, family.text) == ("nothing", "When you're ready, say: let's play.")
    assert not any(family.positions.values())


def test_the_menu_works_in_a_pause_and_only_its_own_button_ends_it(at_a_clue):
    family = at_a_clue
    family.say("pause")
    family.tap(Intent.PLACE, figure=Figure.PIG, place=3)
    family.tap(Intent.LOUDER)
    assert (family.asking, family.positions["pig"]) == ("paused", 3)
    for intent, answer in ((Intent.START_OVER, Intent.NO), (Intent.START_OVER, Intent.YES)):
        family.tap(intent)
        assert family.asking == "yes_no"
        family.tap(answer)
        assert family.asking == "paused"
    family.tap(Intent.SET_UP)
    family.say("it says piggy")
    assert (family.asking, family.positions["pig"]) == ("paused", 0)
    assert family.send(family.scene.offers["resume"]).startswith("Here we go again!")
    assert family.asking == "roll"


def test_a_typed_stop_ends_a_paused_game(at_a_clue):
    at_a_clue.type("pause", "stop")
    assert at_a_clue.asking is None


def test_after_a_goodbye_only_playing_and_forgetting_get_a_reply(offline, saves):
    family = offline(names=("Mia", "Tom"))
    family.type("Mia", "roll", "stop")
    replies = len(family.exchanges)
    family.type("roll", "yes", "louder", "we're back")
    family.tap(Intent.UNDO)
    assert len(family.exchanges) == replies
    family.say("forget our game", "no")
    assert family.asking is None
    assert family.say("forget our game", "yes").startswith("I have forgotten")
    assert ("Mia" in repr(family.reply), family.asking) == (False, None)
    assert "Welcome to" in family.say("let's play")
    assert "Mia" not in repr(family.reply) + repr(offline().reply)
