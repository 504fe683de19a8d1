"""In the data folder, the game deletes all of its own private files and none of a family's."""

import contextlib
import shutil
import signal
import sqlite3
import sys

import pytest

from offline_voice.home import files, pairing, taught_words
from offline_voice.table.household import save_file
from simulation.command import play, run
from skill import UserError
from tests.support.disk import contents_of, files_holding, write_files
from tests.support.released import SAVED

TIME = "1790000000000000000"  # The game names a file by the time in nanoseconds.
WORD = (SAVED / "word-1.json").read_bytes()
FORGET = ["forget our game", "yes"]
FAMILYS_FILES = {
    "word-list.json": b'["pig", "sheep"]',
    "word-2.json": b'{"format": 1, "word": "pig"}',
    "word-2024.json": b"[]",
    f"word-{TIME} copy.json": WORD,
    f"word-{TIME}.json/notes.txt": b"in a folder",
    "damaged-2024-game.sqlite3": b"mine",
    f"damaged-{TIME}-my-game.sqlite3": b"mine",
    f"damaged-{TIME}-game.sqlite3/notes.txt": b"in a folder",
    "pairing": b"socks with shoes",
    "board-link": b"https://example.org/our-chess-board",
    "tmpabcd1234/draft": b"my novel",
    "tmpefgh5678/draft": WORD,
    "tmpefgh5678/notes.txt": b"beside a draft",
}


def forget():
    assert "I have forgotten" in play(typed=FORGET)[-1]["say"]


def drop_all():
    assert run("teach", "--drop", "all").returncode == 0


@pytest.fixture
def familys_files(home):
    """Fills the data folder with a family's own files, and returns their contents."""
    write_files(home, FAMILYS_FILES)
    (home / "word-1790000000000000001.json").symlink_to(f"word-{TIME} copy.json")
    return contents_of(home)


@pytest.mark.parametrize("delete", [forget, drop_all])
def test_a_familys_files_are_not_deleted(home, familys_files, delete):
    delete()
    assert familys_files.items() <= contents_of(home).items()


def test_a_familys_files_are_not_listed_or_warned_of(familys_files):
    result = run("teach", "--list")
    assert result.stdout == "No words have been taught.\n"
    assert result.stderr == ""


@pytest.mark.parametrize("delete", [forget, drop_all])
def test_our_words_are_listed_and_deleted_even_if_unreadable(home, delete):
    ours = {
        "word-1.json": WORD,
        "word-1790000000000000001.json": WORD,
        "word-1790000000000000002.json": b"\0damage",
        "word-1790000000000000003.json": b'{"format": 2}',
    }
    write_files(home, ours)
    assert len(run("teach", "--list").stdout.splitlines()) == len(ours)
    delete()
    assert list(home.glob("word-*")) == []


def test_a_word_taught_while_the_clock_is_wrong_is_still_known_by_its_name(monkeypatch):
    monkeypatch.setattr(taught_words.time, "time_ns", lambda: 2024)
    taught_words.add(taught_words.read(SAVED / "word-1.json"))
    [path] = taught_words.paths()
    path.write_text("damage")
    assert taught_words.paths() == (path,)


def test_forgetting_deletes_the_pairing_secret(home):
    secret = pairing.secret()
    assert files_holding(secret, home) == ["pairing"]
    forget()
    assert files_holding(secret, home) == []


KILLED_AT_THE_RENAME = """
import os, pathlib, signal
from offline_voice.home import taught_words
from offline_voice.table.household import saves
pathlib.Path.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.parametrize(
    "action",
    [
        "taught_words.add(taught_words.TaughtWord('pig', 'Marigold', '', []))",
        "saves().get('key')",
    ],
    ids=["a word", "a new database"],
)
def test_forgetting_deletes_the_draft_that_a_kill_left(home, action):
    result = run(KILLED_AT_THE_RENAME + action, command=(sys.executable, "-c"))
    assert result.returncode == -signal.SIGKILL
    [draft_folder] = home.iterdir()
    forget()
    assert not draft_folder.exists()
    assert files_holding("Marigold", home) == []


def test_forgetting_deletes_the_drafts_that_earlier_releases_left(home):
    play("--players", "Marigold", typed=["roll"])
    old_drafts = {"tmpab_d1234/draft": WORD[:100], "tmpefgh5678/draft": save_file().read_bytes()}
    write_files(home, old_drafts)
    forget()
    assert list(home.glob("tmp*")) == []


def test_another_programs_database_is_named_and_untouched(home, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "chess")) as database:
        database.execute("CREATE TABLE moves (square TEXT)")
    home.mkdir()
    shutil.copy(tmp_path / "chess", save_file())
    result = run("play", "--text", "--players", "1", typed="roll\nforget our game\nyes\n")
    assert "another program's database" in result.stderr
    assert "another program's database" in run("doctor").stdout
    assert save_file().read_bytes() == (tmp_path / "chess").read_bytes()


def test_a_link_is_not_replaced_by_a_file(home, tmp_path):
    write_files(tmp_path, {"theirs": b"mine"})
    home.mkdir()
    (home / "link").symlink_to(tmp_path / "theirs")
    with pytest.raises(UserError, match="already exists"):
        files.write(home / "link", "ours")
    assert (home / "link").is_symlink()
    assert (tmp_path / "theirs").read_text() == "mine"


def test_an_error_with_no_number_still_names_its_cause():
    assert files.cause_of(shutil.Error("the copy failed")) == "the copy failed"
