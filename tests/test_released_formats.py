"""What any release has saved must open in every later one."""

import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

from offline_voice import settings
from tests.support.command import play

SAVED = Path(__file__).with_name("saved")


def test_a_game_in_format_1_opens_whole(home):
    released = json.loads((SAVED / "game-1.json").read_bytes())
    home.mkdir()
    with contextlib.closing(sqlite3.connect(home / "game.sqlite3")) as database:
        database.executescript(released["sql"])
    offer, resumed, _, undone, _, rolled = play(typed=["yes", "undo", "undo", "done", "roll"])
    assert offer["game"] == released["game"] | {"away": []}
    assert "Mia" in resumed["say"]
    assert undone["game"] == released["game after two undos"] | {"away": []}
    assert rolled["game"]["die"] == released["next roll"]


def test_settings_in_format_1_open_whole(home):
    home.mkdir()
    shutil.copy(SAVED / "settings-1.json", home / "settings.json")
    assert settings.load() == settings.Settings("cori", 120, 60, "farm-en", "USB Mic", "Headphones")
