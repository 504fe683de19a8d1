"""What any release has saved must open in every later one."""

import contextlib
import json
import re
import shutil
import sqlite3

import pytest

from offline_voice.home import settings
from tests.support.alexa import Household
from tests.support.command import play
from tests.support.released import SAVED, SKILL_SAVES, check_opens_whole


@pytest.mark.parametrize("sample", ["game-1.json", "game-2.json"])
def test_an_offline_game_opens_whole(home, sample):
    released = json.loads((SAVED / sample).read_bytes())
    home.mkdir()
    with contextlib.closing(sqlite3.connect(home / "game.sqlite3")) as database:
        database.executescript(released["sql"])
    typed = ["yes", "undo", "undo", "done", "use your die", "roll"]
    offer, resumed, _, undone, *_, rolled = play(typed=typed)
    assert offer["game"] == {"away": []} | released["game"]
    assert re.search("Mia|Ava", resumed["say"] + undone["say"])
    assert undone["game"] == {"away": []} | released["game after two undos"]
    assert rolled["game"]["die"] == released["next roll"]


@pytest.mark.parametrize("case", SKILL_SAVES)
def test_a_hosted_game_in_format_1_opens_whole(saves, case):
    released = SKILL_SAVES[case]
    saves.put(released["id"], json.dumps(released["attributes"]), replacing=None)
    check_opens_whole(Household.at(saves), released)


def test_settings_in_format_1_open_whole(home):
    home.mkdir()
    shutil.copy(SAVED / "settings-1.json", home / "settings.json")
    assert settings.load() == settings.Settings("cori", 120, 60, "farm-en", "USB Mic", "Headphones")
