import json
from pathlib import Path

import pytest

from interaction_model import FOLDER
from simulation.command import free_port, is_open, run, wait_until

CLIENT = ("node", Path(__file__).parents[1] / "node" / "play.js")


@pytest.mark.node
@pytest.mark.parametrize(
    ("rules", "words", "locale"),
    [
        ("basic", "basic game", "en-US"),
        ("own-figure", "own figures", "en-GB"),
        ("race", "race", "en-US"),
    ],
)
def test_an_independent_client_plays_to_the_end_through_time_outs(start, rules, words, locale):
    port = free_port()
    start("serve", "--no-verify", "--port", port)
    wait_until(lambda: is_open(port))
    result = run(f"http://127.0.0.1:{port}/", FOLDER / "en-US.json", locale, words, command=CLIENT)
    assert result.returncode == 0, result.stderr
    outcome = json.loads(result.stdout)
    assert (outcome["game"]["rules"], outcome["game"]["players"]) == (rules, 3)
    assert sum(map(bool, outcome["game"]["rides"].values())) == (1 if rules == "race" else 3)
    assert outcome["timeOuts"] > 0
    assert " win" in outcome["heard"]
