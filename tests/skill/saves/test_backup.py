"""The backup command, taken from the hosting guide itself, never spoils the last good backup."""

import contextlib
import re
import shlex
import sys
from pathlib import Path

import pytest

from simulation.command import run
from skill.saves.sqlite import SqliteStore
from skill.saves.transaction import key_of
from tests.support.disk import contents_of, full_disk
from tests.support.server import RunningSkillServer

GUIDE = (Path(__file__).parents[3] / "docs" / "hosting.md").read_text("utf-8")
PAGE_BYTES = 4096


@pytest.fixture
def backups(tmp_path):
    """Returns a folder that holds the last good backup."""
    folder = tmp_path / "backups"
    folder.mkdir()
    (folder / "backup.sqlite3").write_text("the last good backup")
    return folder


@pytest.fixture
def back_up(home, backups):
    command = re.search("### Backing up.*?```sh\n(.*?)```", GUIDE, re.DOTALL)[1]
    command = command.replace("/var/lib/tractor-ride", shlex.quote(str(home)))
    command = command.replace("python3", shlex.quote(sys.executable))
    return lambda **options: run(command, command=("sh", "-c"), cwd=backups, **options)


@pytest.fixture
def database(home):
    """Returns the file of a stopped server, with one save."""
    with contextlib.closing(SqliteStore(home / "skill.sqlite3")) as store:
        store.put("key", "game", replacing=None)
    return home / "skill.sqlite3"


def save_in_the_backup(backups, key):
    with contextlib.closing(SqliteStore(backups / "backup.sqlite3")) as restored:
        return restored.get(key)


def test_a_stopped_server_is_backed_up_privately_with_no_trace(home, database, back_up, backups):
    before = contents_of(home)
    assert back_up().returncode == 0
    assert contents_of(home) == before
    [backup] = backups.iterdir()
    assert backup.stat().st_mode & 0o777 == 0o600
    assert save_in_the_backup(backups, "key") == "game"


@pytest.mark.parametrize("state", ["running", "killed"])
def test_a_servers_latest_moves_are_backed_up(start, home, back_up, backups, state):
    server = RunningSkillServer(start)
    users = ["one", "two", "three"]
    for user in users:
        server.household(user).say("roll")
    if state == "killed":
        server.command.kill()
    before = contents_of(home).keys()
    assert back_up().returncode == 0
    assert contents_of(home).keys() == before
    for user in users:
        assert save_in_the_backup(backups, key_of(user))


def delete(database):
    database.unlink()


def truncate(database):
    database.write_bytes(b"")


def erase_every_save(database):
    with contextlib.closing(SqliteStore(database)) as store:
        store.erase("key")


def damage_the_header(database):
    database.write_bytes(b"damage" + database.read_bytes()[6:])


def damage_the_index(database):
    whole = database.read_bytes()
    table = whole[:-PAGE_BYTES]
    index = whole[-PAGE_BYTES:]
    database.write_bytes(table + index.replace(b"key", b"kex"))


def check_it_failed_and_kept_the_backup(result, backups):
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert contents_of(backups) == {"backup.sqlite3": b"the last good backup"}


@pytest.mark.parametrize(
    "spoil", [delete, truncate, erase_every_save, damage_the_header, damage_the_index]
)
def test_a_bad_database_leaves_the_last_backup(home, database, back_up, backups, spoil):
    spoil(database)
    before = contents_of(home)
    check_it_failed_and_kept_the_backup(back_up(), backups)
    assert contents_of(home) == before


def test_a_full_disk_leaves_the_last_backup(database, back_up, backups):
    result = back_up(preexec_fn=full_disk(PAGE_BYTES))
    check_it_failed_and_kept_the_backup(result, backups)
