"""An Echo learns its pace from the hands alone, and only so far."""

import re

import pytest

from benchmarks.echo import speaking_seconds
from simulation.alexa import intent


def play_a_turn(echo):
    """Plays up to the instruction to move, and returns how long that reply takes, in seconds."""
    echo.say("roll")
    echo.say(echo.game["die"])
    return speaking_seconds(echo.ssml)


def put_the_figures_back(echo):
    """Keeps the game from reaching a ride. It gives the hands a task too, as a move does."""
    echo.say("undo")


def listen_to_the_end(echo):
    echo.wait(seconds=speaking_seconds(echo.ssml) + 5)


@pytest.mark.parametrize(
    "name", ["AMAZON.RepeatIntent", "AMAZON.HelpIntent", "AMAZON.FallbackIntent", "WaitIntent"]
)
def test_time_that_goes_on_other_words_is_not_taken_for_slow_hands(echo, name):
    usual = play_a_turn(echo)
    for _ in range(5):
        put_the_figures_back(echo)
        for _ in range(3):
            listen_to_the_end(echo)
            echo.request(intent(name))
        listen_to_the_end(echo)
        assert play_a_turn(echo) <= usual + 1  # The wording varies a little.


def test_a_late_request_is_not_taken_for_slow_hands(echo):
    usual = play_a_turn(echo)
    echo.wait(seconds=40)
    echo.say("make it easier")
    assert play_a_turn(echo) <= usual + 1


def test_a_session_that_had_to_be_reopened_still_shows_slow_hands(echo):
    usual = play_a_turn(echo)
    echo.say("say that again")
    echo.time_out(seconds=70)
    echo.launch()
    assert play_a_turn(echo) > usual + 2


@pytest.mark.parametrize("requests", [[], ["we need more time"] * 3])
def test_the_hands_never_get_more_than_32_seconds(echo, requests):
    echo.say(*requests)
    for _ in range(8):
        play_a_turn(echo)
        put_the_figures_back(echo)
        echo.wait(seconds=200)
    play_a_turn(echo)
    pauses_ms = [int(pause) for pause in re.findall(r'<break time="(\d+)ms"', echo.ssml)]
    footsteps_seconds = 3
    assert footsteps_seconds + sum(pauses_ms) / 1000 == pytest.approx(32, abs=0.1)
