"""What any release has saved must open in every later one."""

import contextlib
import json
import re
import shutil
import sqlite3

import pytest

from offline_voice.home import settings
from simulation.alexa import SimulatedEcho
from simulation.command import play
from tests.support.released import SAVED, SKILL_SAVES, check_opens_whole

# Each of these is a database in format 2, saved at an awkward moment.
MOMENTS = json.loads((SAVED / "moments-2.json").read_bytes())


def restore(home, sql):
    """Rebuilds a release's database in the game's folder, from its SQL dump."""
    home.mkdir()
    with contextlib.closing(sqlite3.connect(home / "game.sqlite3")) as database:
        database.executescript(sql)


def as_shown_today(released_game):
    """Adds the key that `--json` has gained since the earliest samples were made."""
    return {"away": []} | released_game


@pytest.mark.parametrize("sample", ["game-1.json", "game-2.json", "game-3.json"])
def test_an_offline_game_opens_whole(home, sample):
    released = json.loads((SAVED / sample).read_bytes())
    restore(home, released["sql"])
    typed = ["yes", "undo", "undo", "done", "use your die", "roll"]
    replies = play(typed=typed)
    offer, resumed, _, undone_twice = replies[:4]
    rolled = replies[-1]
    assert offer["game"] == as_shown_today(released["game"])
    assert re.search("Mia|Ava", resumed["say"] + undone_twice["say"])
    assert undone_twice["game"] == as_shown_today(released["game after two undos"])
    assert rolled["game"]["die"] == released["next roll"]


def test_laps_of_honour_in_format_2_are_still_owed(home):
    restore(home, MOMENTS["owed laps of honour"])
    _, first_lap, second_lap, ended = play(typed=["yes", "done", "done"])
    assert "Tom, it's your turn to drive" in first_lap["say"]
    assert "Ava, it's your turn to drive" in second_lap["say"]
    assert ended["asking"] == "yes_no"
    assert ended["game"]["winner"] == 0


def test_a_set_up_in_format_2_keeps_its_choices_and_the_game_before(home):
    restore(home, MOMENTS["setting up the next game"])
    offer, asked, begun = play(typed=["no", "yes"])
    assert offer["game"]["players"] == 1
    assert offer["game"]["positions"]["pig"] == 1
    assert "Mia! Tom!" in asked["say"]
    assert begun["game"]["rules"] == "race"
    assert begun["asking"] == "figure"


@pytest.mark.parametrize("case", SKILL_SAVES)
def test_a_hosted_game_in_format_1_opens_whole(saves, case):
    released = SKILL_SAVES[case]
    saves.put(released["id"], json.dumps(released["attributes"]), replacing=None)
    check_opens_whole(SimulatedEcho.at(saves), released)


def test_settings_in_format_1_open_whole(home):
    home.mkdir()
    shutil.copy(SAVED / "settings-1.json", home / "settings.json")
    assert settings.load() == settings.Settings(
        voice="cori",
        rate=120,
        volume=60,
        model="farm-en",
        microphone="USB Mic",
        speaker="Headphones",
    )
