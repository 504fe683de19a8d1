"""A family may at any time ask how the game stands, undo, start again, wait, pause or stop."""

import pytest

from simulation.alexa import intent
from skill import Command, Intent

PIG_TO_THE_TRAILER = ["pig"] * 5


@pytest.fixture
def child_alone(offline):
    """One child plays offline, has moved the pig one step, and is about to roll again."""
    family = offline(players=1)
    family.roll("pig")
    return family


def test_questions_are_answered_and_change_nothing(playing):
    playing.roll("pig", "pig", "sheep")
    game_before = playing.game
    assert playing.say("whose turn is it").lower().count("blue driver") == 1
    assert playing.say("where is the pig").startswith("The pig is two steps from the start.")
    assert "Farmer Tim is on the start. The sheep is one step" in playing.say("where is everyone")
    assert "The pig is two steps" in playing.say("she knocked everything over")
    assert "everyone wins" in playing.say("what are the rules")
    assert playing.game == game_before


def test_whose_turn_names_the_child_in_the_middle_of_a_move(playing):
    playing.say("roll")
    assert playing.say("whose turn").startswith("It's your turn, red driver.")


def test_how_the_game_stands_is_told_truly(playing):
    playing.roll(*PIG_TO_THE_TRAILER)
    playing.roll("sheep", "sheep", "sheep")
    assert "we all win together. The sheep is in front." in playing.say("who's winning")

    steps_left = playing.say("how many more")
    assert steps_left.startswith(
        "Farmer Tim needs five more steps. The sheep needs two more steps."
    )
    assert "pig" not in steps_left

    rides_left = playing.say("who hasn't had a ride")
    assert rides_left.startswith("Farmer Tim and the sheep still need a ride.")
    assert "Who hasn't driven yet? Blue driver!" in rides_left

    playing.finish()
    assert playing.say("who won").startswith("We all won together!")


def test_a_race_has_a_leader_and_then_a_winner(start_with_three_children):
    family = start_with_three_children("race")
    assert "Nobody has won yet. Nobody is in front" in family.say("who won")
    family.roll("sheep", "sheep")
    assert "The sheep is in front" in family.say("who's winning")
    family.type("the sheep is in the trailer", "done")
    assert family.say("who won").startswith("Tom, you won the race!")


def test_repeat_says_the_same_again_without_moving_again(playing):
    reply = playing.say("use the wooden dice", "pig")
    assert playing.say("repeat", "say that again") == f"I said: {reply}"
    assert playing.positions["pig"] == 1


def test_undo_says_what_to_put_back(playing):
    playing.roll("pig", "sheep", "sheep")
    assert "Put the sheep back one step from the start" in playing.say("undo the last move")
    assert "Put the sheep back on the start" in playing.say("undo the last move")
    assert "Put the pig back on the start" in playing.say("undo the last move")
    assert sum(playing.positions.values()) == 0
    assert playing.game["turn"] == 0


def test_undo_goes_back_only_so_far(playing):
    faces = ["pig", "sheep", "farmer"] * 3
    playing.roll(*faces)
    for _ in faces:
        playing.say("undo the last move")
    assert "nothing to take back" in playing.text


def test_each_question_has_its_own_help(opened):
    helps = [opened.say("help")]
    for answer in ("two", "red", "roll"):
        opened.say(answer)
        helps.append(opened.say("help"))
    beginnings = {text[:20] for text in helps}
    assert len(beginnings) == len(helps)


def test_starting_again_needs_a_yes(playing):
    playing.roll("pig")
    playing.say("start again", "help", "start again", "no")
    assert playing.positions["pig"] == 1
    playing.say("start again", "yes")
    assert playing.positions["pig"] == 0
    assert playing.asking == "roll"


@pytest.mark.parametrize("checked_words", ["forget our game", "let's race", "it's red's turn"])
def test_start_again_is_no_yes_to_another_check(playing, checked_words):
    playing.roll("pig")
    game_before = playing.game
    playing.say(checked_words)
    assert playing.say("start again").endswith("start a new one?")
    assert playing.game == game_before


def test_a_grown_up_is_invited_to_help_only_once(offline):
    family = offline(players=1)
    assert "grown-up" not in family.say("blah")
    assert "grown-up" in family.say("blah")
    for words in ("blah", "help", "blah", "blah"):
        assert "grown-up" not in family.say(words)


@pytest.mark.parametrize("words", ["stop", "okay, stop now", "go back", "go back now, please"])
def test_a_stop_or_undo_that_may_be_for_a_child_needs_a_yes(child_alone, words):
    child_alone.say(words, words)
    assert child_alone.asking == "yes_no"
    assert child_alone.positions["pig"] == 1

    child_alone.say("no")
    assert child_alone.asking == "roll"
    assert child_alone.positions["pig"] == 1

    child_alone.say(words, "yes")
    if "stop" in words:
        assert child_alone.asking is None
    else:
        assert child_alone.positions["pig"] == 0


@pytest.mark.parametrize("words", ["stop the game", "end the game, please"])
def test_a_typed_undo_or_a_longer_stop_needs_no_yes(child_alone, words):
    child_alone.type("undo")
    assert child_alone.positions["pig"] == 0
    child_alone.say(words)
    assert child_alone.asking is None


@pytest.mark.parametrize("words", ["time for bed", "dinner is ready", "we need to stop"])
def test_what_a_television_might_say_ends_a_game_only_after_a_yes(child_alone, words):
    assert child_alone.say(words) == "Do you want to finish for now?"
    child_alone.say("no")
    assert child_alone.asking == "roll"
    child_alone.type(words)
    assert child_alone.asking is None


def test_a_doubtful_stop_needs_a_yes_however_it_is_worded(child_alone):
    assert child_alone.send(Command(Intent.STOP, doubtful=True)) == "Do you want to finish for now?"


def test_a_check_lapses_when_play_goes_on(child_alone):
    child_alone.say("stop", "roll", "yes")
    assert child_alone.asking == "figure"


def test_a_paused_game_takes_no_other_command(child_alone):
    game_before = child_alone.game
    child_alone.type("pause")
    child_alone.type("undo", "pig", "start again", "yes", "the pig is on the start")
    assert child_alone.asking == "paused"
    assert child_alone.game == game_before
    assert child_alone.reply.nudge_after is None


@pytest.mark.parametrize(
    ("words", "asking"),
    [("let's play", "roll"), ("we're back", "roll"), ("roll", "figure")],
)
def test_coming_back_or_rolling_ends_a_pause(child_alone, words, asking):
    child_alone.say("pause", words)
    assert child_alone.means == "resume"
    assert child_alone.asking == asking


def test_hang_on_stops_the_nudges_and_keeps_the_question_open(child_alone):
    child_alone.say("roll", "hang on")
    assert child_alone.asking == "figure"
    assert child_alone.reply.nudge_after is None
    assert "?" not in child_alone.text

    child_alone.say(child_alone.game["die"])
    assert child_alone.asking == "roll"
    assert child_alone.reply.nudge_after == 10


def test_an_echo_cannot_change_its_own_volume(echo):
    assert "buttons on the Echo" in echo.say("louder")


@pytest.mark.parametrize("event", [name for name in Intent if name.is_event])
def test_an_event_that_an_echo_sends_as_an_intent_is_ignored(echo, event):
    assert echo.request(intent(event)) == "Red driver, can you say: roll the dice?"
    assert echo.asking == "roll"
