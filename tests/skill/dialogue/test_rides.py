import re

import pytest

from simulation.alexa import SimulatedEcho
from skill import Die, Rules


@pytest.fixture
def riding(playing):
    assert "trailer" in playing.roll(*["pig"] * 5)
    assert (playing.asking, playing.game["driver"]) == ("ride", 0)
    return playing


@pytest.mark.parametrize(("start", "end"), [("drive the tractor", "done"), ("brum brum", "back")])
def test_a_ride_is_a_story_with_a_part_for_the_child(riding, start, end):
    story = riding.say(start)
    assert (story.count("Can you"), story[:-1].endswith("say: done")) == (2, True)
    after = riding.say(end)
    assert "Put the pig back on the start. Farmer Tim and the sheep still need a ride." in after
    assert (riding.positions["pig"], riding.game["rides"]["pig"], riding.game["turn"]) == (0, 1, 1)


def test_an_echo_has_sounds_for_steps_boarding_and_the_ride_and_a_voice_for_the_farmer(echo):
    assert '<voice name="Brian">' in echo.ssml
    echo.say("we need more time", "use the wooden dice", "pig")
    assert "footsteps" in echo.ssml
    echo.roll(*["pig"] * 4)
    assert "horns" in echo.ssml
    echo.say("drive")
    assert echo.ssml.count("vehicles/tractors") == 5


def test_whatever_is_called_out_in_a_ride_is_welcome_and_changes_nothing(riding):
    before = riding.game
    riding.say("pig", "drive")
    for words in ("quack", "sheep", "beep beep", "moo"):
        assert not re.search("catch|hear that|grown-up|Can you", riding.say(words))
    assert (riding.game, riding.asking) == (before, "ride")


def test_a_roll_before_the_drive_is_turned_aside_once(riding):
    riding.say("roll")
    assert riding.asking == "ride"
    assert "Put the pig back on the start. It's your turn, blue driver." in riding.say("roll")
    assert (riding.asking, riding.game["rides"]["pig"]) == ("figure", 1)


def test_a_roll_after_the_drive_ends_the_ride_even_in_a_later_session(echo):
    echo.roll(*["pig"] * 5)
    echo.say("drive")
    echo.time_out(minutes=10)
    echo.say("roll")
    assert (echo.asking, echo.game["rides"]["pig"]) == ("figure", 1)


def test_each_child_who_never_drove_gets_a_lap_before_playing_again(saves):
    family = SimulatedEcho.at(saves, "en-GB")
    family.say("race", "three", "pig", "sheep", "red")
    family.roll(*["pig"] * 13)
    reply = family.say("done")
    assert "Put the pig back on the start" in reply
    assert "Red driver, you win" in reply
    for colour in ("Blue", "Green"):
        assert f"{colour} driver, it's your turn to drive" in family.text
        assert (family.asking, family.game["winner"]) == ("ride", 0)
        assert "again" not in family.text + family.say("drive")
        family.say("done")
    assert (family.text.endswith("Shall we play again?"), family.asking) == (True, "yes_no")
    assert "trailer" in family.say("undo")
    assert (family.game["over"], family.asking, family.game["driver"]) == (False, "ride", 0)


def sentences(replies):
    plain = re.sub("(?i)(red|blue|green) driver|farmer tim|the (pig|sheep)", "X", " ".join(replies))
    return set(re.split(r"(?<=[.!?]) ", plain))


@pytest.mark.parametrize(
    "options",
    [
        {"players": 2},
        {"players": 3, "rules": Rules.OWN_FIGURE, "die": Die.REAL},
        {"players": 1, "rules": Rules.RACE},
    ],
)
def test_each_of_five_games_has_eight_new_sentences_and_ten_repeat_no_ride(offline, options):
    heard, stories = set(), []
    for number in range(10):
        family = offline(**options)  # Even with the same seed.
        replies = [family.text, *family.finish()]
        assert number >= 5 or len(sentences(replies) - heard) >= 8
        heard |= sentences(replies)
        stories += [tuple(re.findall("Can you[^?]*", r)) for r in replies if r.endswith("done!")]
    assert len(set(stories)) == len(stories) >= 10
