"""These tests look at an SQLite store's files after a stop, damage or a lack of memory."""

import contextlib
import json
import random
import re
import shutil
import signal
import sqlite3
import sys

import pytest

from simulation.command import COMMAND, run, wait_until
from skill.saves import sqlite
from skill.saves.salvage import PAGE_BYTES, rows_in
from skill.saves.sqlite import SingleHouseholdStore, SqliteStore
from skill.saves.store import DamagedError, StoreError
from tests.support.server import RunningSkillServer

CROWD = 27  # This many households share the crowded file.


def server_with_games(start, count):
    """Returns the process of a server on which that many households have begun to play."""
    server = RunningSkillServer(start)
    for number in range(count):
        server.household(f"household {number}").say("roll")
    return server.process


def saves_in_a_copy(file, folder):
    """Counts the saves that a plain copy of the main file holds."""
    copy = shutil.copy(file, folder / "copy")
    with contextlib.closing(sqlite3.connect(copy)) as database:
        return database.execute("SELECT count(*) FROM saves").fetchone()[0]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_a_stopped_server_leaves_one_whole_private_file(start, home, tmp_path, ending):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Or the server would ignore it.
    server = server_with_games(start, 10)
    server.send_signal(ending)
    assert server.wait() == 0
    [file] = home.iterdir()
    assert saves_in_a_copy(file, tmp_path) == 10
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_running_server_soon_empties_its_log(start, home, tmp_path):
    server = server_with_games(start, 3)
    wait_until(lambda: (home / "skill.sqlite3-wal").stat().st_size == 0)
    server.kill()
    assert saves_in_a_copy(home / "skill.sqlite3", tmp_path) == 3


@pytest.fixture
def crowded(tmp_path):
    """Returns a file and the saves in it. Each was rewritten often, and some overflow a page."""
    rng = random.Random(0)
    file = tmp_path / "crowded"
    texts = {}
    with contextlib.closing(SqliteStore(file)) as store:
        for turn in range(400):
            key = rng.randbytes(32).hex() if turn < CROWD else rng.choice(list(texts))
            length = rng.choice([300, 900, 2500, 3980, 4500, 9000])
            text = json.dumps([turn, "x" * length])
            store.put(key, text, replacing=texts.get(key))
            texts[key] = text
    return file, texts


def test_salvage_finds_each_households_latest_save(crowded):
    file, texts = crowded
    expected = [(key, text.encode()) for key, text in texts.items()]
    assert sorted(rows_in(file.read_bytes())) == sorted(expected)


def count_intact_saves(file, texts):
    count = 0
    with contextlib.closing(SqliteStore(file)) as store:
        for key, text in texts.items():
            with contextlib.suppress(DamagedError):
                if store.get(key) == text:
                    count += 1
    return count


def test_a_flipped_bit_costs_at_most_the_household_that_it_touched(crowded, tmp_path):
    file, texts = crowded
    whole = file.read_bytes()
    rng = random.Random(0)
    page_starts = range(0, len(whole), PAGE_BYTES)
    in_page_headers = [start + offset for start in page_starts for offset in (0, 1, 4, 6, 9)]
    in_the_file_header = list(range(0, 112, 3))
    offsets = in_the_file_header + rng.sample(in_page_headers, 60)
    offsets += rng.sample(range(len(whole)), 30)

    salvages = 0
    for offset in offsets:
        damaged = bytearray(whole)
        damaged[offset] ^= 1 << rng.randrange(8)
        file.write_bytes(damaged)
        assert count_intact_saves(file, texts) >= CROWD - 1, offset
        for set_aside in tmp_path.glob("damaged-*"):
            salvages += 1
            set_aside.unlink()
    assert salvages > 40


def test_a_household_whose_save_was_salvaged_hears_nothing_of_it(echo, saves, tmp_path):
    echo.roll("pig")
    saves.close()
    with open(tmp_path / "saves.sqlite3", "r+b") as file:
        file.write(b"damage")
    assert "couldn't read" not in echo.launch()
    assert echo.positions["pig"] == 1
    assert len(list(tmp_path.glob("damaged-*"))) == 1


@pytest.mark.parametrize("store_class", [SqliteStore, SingleHouseholdStore])
def test_running_out_of_memory_is_not_damage(tmp_path, monkeypatch, store_class):
    def no_memory(*_):
        raise MemoryError

    with contextlib.closing(store_class(tmp_path / "saves")) as store:
        store.put("key", "text", replacing=None)
        with monkeypatch.context() as patch:
            patch.setattr(sqlite, "_select", no_memory)
            with pytest.raises(StoreError, match="memory"):
                store.get("key")
        assert store.get("key") == "text"
        assert list(tmp_path.glob("damaged-*")) == []


HOSTED_GAME = """
import sys
from pathlib import Path
from skill.saves.sqlite import SqliteStore
from simulation.alexa import SimulatedEcho
echo = SimulatedEcho.at(SqliteStore(Path(sys.argv[1])))
for words in ("one", "roll", "pig", "sheep"):
    print(echo.say(words), flush=True)
"""
# A letter stands for each kind of system call: a write to the log, its flush, or an announcement.
CALL_PATTERNS = {"w": r"pwrite64\(.*-wal>", "f": r"sync\(.*-wal>", "A": r'write\(1<.*>, "\w'}


def calls_as_letters(trace):
    letters = ""
    for call in trace.splitlines():
        for letter, pattern in CALL_PATTERNS.items():
            if re.search(pattern, call):
                letters += letter
    return letters


@pytest.mark.strace
@pytest.mark.parametrize("game", ["offline", "hosted"])
def test_each_move_is_flushed_before_it_is_announced(tmp_path, game):
    trace = tmp_path / "trace"
    strace = ("strace", "-y", "-e", "trace=pwrite64,write,fsync,fdatasync", "-o", trace)
    commands = {
        "offline": (*COMMAND, "play", "--text", "--players", "1"),
        "hosted": (sys.executable, "-c", HOSTED_GAME, tmp_path / "hosted.sqlite3"),
    }
    assert run(command=strace + commands[game], typed="roll\npig\nsheep\n").returncode == 0
    calls = calls_as_letters(trace.read_text())
    assert calls.count("A") == 4, calls
    assert len(re.findall("wf+A", calls)) == 4, calls


def test_macos_is_asked_to_flush_the_drive_itself(saves):
    """The setting does something only on macOS, so all that can be seen here is the request."""
    with saves._open() as database:
        assert database.execute("PRAGMA fullfsync").fetchone() == (1,)
