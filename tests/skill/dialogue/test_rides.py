"""A figure that reaches the trailer gets a ride, and every child gets to drive."""

import re

import pytest

from simulation.alexa import SimulatedEcho
from skill import Die, Rules

PIG_TO_THE_TRAILER = ["pig"] * 5


@pytest.fixture
def ready_to_drive(playing):
    """The pig is in the trailer, and the red driver has been asked to drive."""
    assert "trailer" in playing.roll(*PIG_TO_THE_TRAILER)
    assert playing.asking == "ride"
    assert playing.game["driver"] == 0
    return playing


@pytest.mark.parametrize(
    ("starting_words", "ending_words"), [("drive the tractor", "done"), ("brum brum", "back")]
)
def test_a_ride_is_a_story_with_a_part_for_the_child(ready_to_drive, starting_words, ending_words):
    family = ready_to_drive
    story = family.say(starting_words)
    assert story.count("Can you") == 2
    assert story.endswith(("say: done!", "say: done?"))

    reply = family.say(ending_words)
    assert "Put the pig back on the start. Farmer Tim and the sheep still need a ride." in reply
    assert family.positions["pig"] == 0
    assert family.game["rides"]["pig"] == 1
    assert family.game["turn"] == 1


def test_an_echo_has_sounds_for_steps_boarding_and_the_ride_and_a_voice_for_the_farmer(echo):
    assert '<voice name="Brian">' in echo.ssml
    echo.say("we need more time", "use the wooden dice", "pig")
    assert "footsteps" in echo.ssml
    echo.roll("pig", "pig", "pig", "pig")
    assert "horns" in echo.ssml
    echo.say("drive")
    assert echo.ssml.count("vehicles/tractors") == 5


def test_whatever_is_called_out_in_a_ride_is_welcome_and_changes_nothing(ready_to_drive):
    family = ready_to_drive
    game_before = family.game
    family.say("pig", "drive")
    for words in ("quack", "sheep", "beep beep", "moo"):
        reply = family.say(words)
        assert not re.search("catch|hear that|grown-up|Can you", reply)
    assert family.game == game_before
    assert family.asking == "ride"


def test_a_roll_before_the_drive_is_turned_aside_once(ready_to_drive):
    family = ready_to_drive
    family.say("roll")
    assert family.asking == "ride"
    assert "Put the pig back on the start. It's your turn, blue driver." in family.say("roll")
    assert family.asking == "figure"
    assert family.game["rides"]["pig"] == 1


def test_a_roll_after_the_drive_ends_the_ride_even_in_a_later_session(echo):
    echo.roll(*PIG_TO_THE_TRAILER)
    echo.say("drive")
    echo.time_out(minutes=10)
    echo.say("roll")
    assert echo.asking == "figure"
    assert echo.game["rides"]["pig"] == 1


def test_each_child_who_never_drove_gets_a_lap_before_playing_again(saves):
    echo = SimulatedEcho.at(saves, "en-GB")
    echo.say("race", "three", "pig", "sheep", "red")
    for _ in range(13):  # Only the red driver's five rolls move the pig.
        echo.roll("pig")
    reply = echo.say("done")
    assert "Put the pig back on the start" in reply
    assert "Red driver, you win" in reply

    for colour in ("Blue", "Green"):
        assert f"{colour} driver, it's your turn to drive" in echo.text
        assert echo.asking == "ride"
        assert echo.game["winner"] == 0
        assert "again" not in echo.text
        assert "again" not in echo.say("drive")
        echo.say("done")
    assert echo.text.endswith("Shall we play again?")
    assert echo.asking == "yes_no"

    assert "trailer" in echo.say("undo")
    assert not echo.game["over"]
    assert echo.asking == "ride"
    assert echo.game["driver"] == 0


def sentences_in(replies):
    """The different sentences. Two that differ only in a child or a figure count as one."""
    child_or_figure = "(?i)(red|blue|green) driver|farmer tim|the (pig|sheep)"
    text = re.sub(child_or_figure, "X", " ".join(replies))
    return set(re.split(r"(?<=[.!?]) ", text))


def stories_in(replies):
    """Each ride's story, as the call-outs that it has for the child."""
    stories = [reply for reply in replies if reply.endswith("done!")]
    return [tuple(re.findall("Can you[^?]*", story)) for story in stories]


@pytest.mark.parametrize(
    "options",
    [
        {"players": 2},
        {"players": 3, "rules": Rules.OWN_FIGURE, "die": Die.REAL},
        {"players": 1, "rules": Rules.RACE},
    ],
)
def test_each_of_five_games_has_eight_new_sentences_and_ten_repeat_no_ride(offline, options):
    sentences_heard = set()
    stories = []
    for games_played in range(10):
        family = offline(**options)  # Every game has the same seed.
        replies = [family.text]
        replies += family.finish()
        new_sentences = sentences_in(replies) - sentences_heard
        if games_played < 5:
            assert len(new_sentences) >= 8
        sentences_heard |= new_sentences
        stories += stories_in(replies)
    assert len(stories) >= 10
    assert len(set(stories)) == len(stories)
