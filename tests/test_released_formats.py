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


def restore(home, sql):
    home.mkdir()
    with contextlib.closing(sqlite3.connect(home / "game.sqlite3")) as database:
        database.executescript(sql)


@pytest.mark.parametrize("sample", ["game-1.json", "game-2.json", "game-3.json"])
def test_an_offline_game_opens_whole(home, sample):
    released = json.loads((SAVED / sample).read_bytes())
    restore(home, released["sql"])
    typed = ["yes", "undo", "undo", "done", "use your die", "roll"]
    offer, resumed, _, undone, *_, rolled = play(typed=typed)
    assert offer["game"] == {"away": []} | released["game"]
    assert re.search("Mia|Ava", resumed["say"] + undone["say"])
    assert undone["game"] == {"away": []} | released["game after two undos"]
    assert rolled["game"]["die"] == released["next roll"]


MOMENTS = json.loads((SAVED / "moments-2.json").read_bytes())


def test_laps_of_honour_in_format_2_are_still_owed(home):
    restore(home, MOMENTS["owed laps of honour"])
    _, first, second, ended = play(typed=["yes", "done", "done"])
    assert (
        "Tom, it's your turn to drive" in first["say"]
        and "Ava, it's your turn to drive" in second["say"]
    )
    assert (ended["asking"], ended["game"]["winner"]) == ("yes_no", 0)


def test_a_set_up_in_format_2_keeps_its_choices_and_the_game_before(home):
    restore(home, MOMENTS["setting up the next game"])
    offer, asked, begun = play(typed=["no", "yes"])
    assert (offer["game"]["players"], offer["game"]["positions"]["pig"]) == (1, 1)
    assert "Mia! Tom!" in asked["say"]
    assert (begun["game"]["rules"], begun["asking"]) == ("race", "figure")


@pytest.mark.parametrize("case", SKILL_SAVES)
def test_a_hosted_game_in_format_1_opens_whole(saves, case):
    released = SKILL_SAVES[case]
    saves.put(released["id"], json.dumps(released["attributes"]), replacing=None)
    check_opens_whole(SimulatedEcho.at(saves), released)


def test_settings_in_format_1_open_whole(home):
    home.mkdir()
    shutil.copy(SAVED / "settings-1.json", home / "settings.json")
    assert settings.load() == settings.Settings("cori", 120, 60, "farm-en", "USB Mic", "Headphones")
