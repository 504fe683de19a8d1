"""This test has virtual-alexa, a client that we did not write, play against the real server."""

import json
from pathlib import Path

import pytest

from interaction_model import FOLDER
from simulation.command import free_port, is_open, run, wait_until

CLIENT = ("node", Path(__file__).parents[1] / "node" / "play.js")


@pytest.mark.node
@pytest.mark.parametrize(
    ("rules", "words", "locale", "figures_that_ride"),
    [
        ("basic", "basic game", "en-US", 3),
        ("own-figure", "own figures", "en-GB", 3),
        ("race", "race", "en-US", 1),
    ],
)
def test_an_independent_client_plays_to_the_end_through_time_outs(
    start, rules, words, locale, figures_that_ride
):
    port = free_port()
    start("serve", "--no-verify", "--port", port)
    wait_until(lambda: is_open(port))
    result = run(f"http://127.0.0.1:{port}/", FOLDER / "en-US.json", locale, words, command=CLIENT)
    assert result.returncode == 0, result.stderr

    outcome = json.loads(result.stdout)
    game = outcome["game"]
    have_ridden = [figure for figure, rides in game["rides"].items() if rides]
    assert game["rules"] == rules
    assert game["players"] == 3
    assert len(have_ridden) == figures_that_ride
    assert outcome["timeOuts"] > 0
    assert " win" in outcome["heard"]
