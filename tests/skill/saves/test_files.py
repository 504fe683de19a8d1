"""What is on the disk, after a stop, damage, a full disk or a lock."""

import contextlib
import json
import random
import re
import shutil
import signal
import sqlite3
import sys
from pathlib import Path

import pytest
import requests

from simulation.alexa import SimulatedEcho
from simulation.command import COMMAND, free_port, is_open, run, wait_until
from skill.saves import sqlite
from skill.saves.salvage import rows_in
from skill.saves.sqlite import FamilyFile, SqliteStore
from skill.saves.store import DamagedError, StoreError


def households(start, count):
    port = free_port()
    server = start("serve", "--no-verify", "--port", port)
    wait_until(lambda: is_open(port))
    for number in range(count):
        send = lambda event: requests.post(f"http://127.0.0.1:{port}", json=event).json()  # noqa: E731
        SimulatedEcho(send, user=f"household {number}").say("roll")
    return server.process


def count_in_a_copy(file, folder):
    with contextlib.closing(sqlite3.connect(shutil.copy(file, folder / "copy"))) as copy:
        return copy.execute("SELECT count(*) FROM saves").fetchone()[0]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_a_stopped_server_leaves_one_whole_private_file(start, home, tmp_path, ending):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Or the server would ignore it.
    server = households(start, 10)
    server.send_signal(ending)
    assert server.wait() == 0
    [file] = home.iterdir()
    assert (count_in_a_copy(file, tmp_path), file.stat().st_mode & 0o777) == (10, 0o600)


def test_a_running_server_soon_empties_its_log_and_can_be_backed_up(start, home, tmp_path):
    server = households(start, 3)
    manual = (Path(__file__).parents[3] / "docs" / "hosting.md").read_text("utf-8")
    backup = re.search(r'python3 -c "(.*)"', manual)[1]
    backup = backup.replace("/var/lib/tractor-ride", str(home))
    assert run(backup, command=(sys.executable, "-c"), cwd=tmp_path).returncode == 0
    wait_until(lambda: (home / "skill.sqlite3-wal").stat().st_size == 0)
    server.kill()
    for file in (home / "skill.sqlite3", tmp_path / "backup.sqlite3"):
        assert count_in_a_copy(file, tmp_path) == 3


@pytest.fixture
def crowded(tmp_path):
    """A file with 27 households, each rewritten often, and some too long for a page."""
    rng, texts = random.Random(0), {}
    with contextlib.closing(SqliteStore(tmp_path / "crowded")) as store:
        for turn in range(400):
            key = rng.randbytes(32).hex() if turn < 27 else rng.choice(list(texts))
            text = json.dumps([turn, "x" * rng.choice([300, 900, 2500, 3980, 4500, 9000])])
            store.put(key, text, replacing=texts.get(key))
            texts[key] = text
    return tmp_path / "crowded", texts


def test_salvage_finds_each_households_latest_save(crowded):
    file, texts = crowded
    assert sorted(rows_in(file.read_bytes())) == sorted((k, t.encode()) for k, t in texts.items())


def test_a_flipped_bit_costs_at_most_the_household_that_it_touched(crowded, tmp_path):
    file, texts = crowded
    whole, rng, salvages = file.read_bytes(), random.Random(0), 0
    heads = [page + at for page in range(0, len(whole), 4096) for at in (0, 1, 4, 6, 9)]
    for at in [*range(0, 112, 3), *rng.sample(heads, 60), *rng.sample(range(len(whole)), 30)]:
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :])
        whole_saves = 0
        with contextlib.closing(SqliteStore(file)) as store:
            for key, text in texts.items():
                with contextlib.suppress(DamagedError):
                    whole_saves += store.get(key) == text
        assert whole_saves >= 26, at
        for aside in tmp_path.glob("damaged-*"):
            salvages += 1
            aside.unlink()
    assert salvages > 40


def test_a_household_whose_save_was_salvaged_hears_nothing_of_it(echo, saves, tmp_path):
    echo.roll("pig")
    saves.close()
    with open(tmp_path / "saves.sqlite3", "r+b") as file:
        file.write(b"damage")
    assert "couldn't read" not in echo.launch()
    assert (echo.positions["pig"], len([*tmp_path.glob("damaged-*")])) == (1, 1)


@pytest.mark.parametrize("kind", [SqliteStore, FamilyFile])
def test_running_out_of_memory_is_not_damage(tmp_path, monkeypatch, kind):
    def no_memory(*_):
        raise MemoryError

    with contextlib.closing(kind(tmp_path / "saves")) as store:
        store.put("key", "text", replacing=None)
        with monkeypatch.context() as patch, pytest.raises(StoreError, match="memory"):  # noqa: PT012
            patch.setattr(sqlite, "_select", no_memory)
            store.get("key")
        assert (store.get("key"), [*tmp_path.glob("damaged-*")]) == ("text", [])


@pytest.mark.strace
def test_each_move_is_flushed_before_it_is_announced(tmp_path):
    trace = (
        "strace",
        "-y",
        "-e",
        "trace=pwrite64,write,fsync,fdatasync",
        "-o",
        tmp_path / "log",
    )
    serving = """
import sys
from pathlib import Path
from skill.saves.sqlite import SqliteStore
from simulation.alexa import SimulatedEcho
echo = SimulatedEcho.at(SqliteStore(Path(sys.argv[1])))
for words in ("one", "roll", "pig", "sheep"):
    print(echo.say(words), flush=True)
"""
    for command in (
        (*COMMAND, "play", "--text", "--players", "1"),
        (sys.executable, "-c", serving, tmp_path / "hosted.sqlite3"),
    ):
        assert run(command=(*trace, *command), typed="roll\npig\nsheep\n").returncode == 0
        letters = {r"pwrite64\(.*-wal>": "w", r"sync\(.*-wal>": "f", r'write\(1<.*>, "\w': "A"}
        calls = (tmp_path / "log").read_text().splitlines()
        order = "".join(
            one for call in calls for kind, one in letters.items() if re.search(kind, call)
        )
        assert len(re.findall("wf+A", order)) == order.count("A") == 4, order


def test_macos_is_asked_to_flush_the_drive_itself(saves):
    """Only there does it do anything, so here all that can be seen is the request."""
    with saves._open() as database:
        assert database.execute("PRAGMA fullfsync").fetchone() == (1,)
