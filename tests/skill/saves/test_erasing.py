"""A save that must be erased is never offered again, and goes as soon as the disk allows."""

import contextlib
import errno
import sqlite3
from pathlib import Path

import pytest

from simulation.alexa import envelope
from simulation.command import wait_until
from skill.alexa.envelope import SKILL_DISABLED
from skill.alexa.handlers import build_skill
from skill.alexa.web import create_app
from skill.saves import sqlite
from skill.saves.sqlite import SqliteStore
from skill.saves.store import StoreError
from skill.saves.transaction import key_of
from tests.support.disk import (
    files_holding,
    fill_the_disk_of,
    free_the_disk_of,
    full_disk,
    write_files,
)
from tests.support.server import RunningSkillServer

LEAVER = "the household that leaves"
STAYER = "the household that stays"
KEY = key_of(LEAVER)


def disable(family):
    family.request({"type": SKILL_DISABLED})


def forget(family):
    assert "couldn't delete everything" in family.say("forget our game", "yes")


def is_offered_a_game(server, user):
    family = server.household(user)
    family.launch()
    return family.game is not None


def is_erased(home):
    try:
        return not files_holding(KEY, home) and not any(home.glob("*erase*"))
    except FileNotFoundError:  # The server has just deleted a file.
        return False


def leave_on_a_full_disk(server, home, leave):
    """Saves two games, fills the disk, and has one household leave. Returns that household."""
    server.household(STAYER).say("roll")
    family = server.household(LEAVER)
    family.say("roll")
    wait_until(lambda: (home / "skill.sqlite3-wal").stat().st_size == 0)
    fill_the_disk_of(server.process)
    leave(family)
    assert not is_erased(home)
    return family


@pytest.mark.parametrize("leave", [disable, forget])
def test_on_a_full_disk_a_save_is_hidden_and_then_erased_unasked(start, home, leave):
    server = RunningSkillServer(start)
    leave_on_a_full_disk(server, home, leave)
    assert not is_offered_a_game(server, LEAVER)
    assert is_offered_a_game(server, STAYER)
    free_the_disk_of(server.process)
    wait_until(lambda: is_erased(home))
    assert is_offered_a_game(server, STAYER)


def test_an_erasure_outlasts_a_kill_and_a_restart_on_the_full_disk(start, home):
    server = RunningSkillServer(start)
    leave_on_a_full_disk(server, home, disable)
    server.command.kill()
    server = RunningSkillServer(start, preexec_fn=full_disk())
    assert not is_offered_a_game(server, LEAVER)
    server.command.kill()
    RunningSkillServer(start)
    wait_until(lambda: is_erased(home))


def test_a_session_that_was_open_does_not_bring_the_game_back(start, home):
    server = RunningSkillServer(start)
    family = leave_on_a_full_disk(server, home, forget)
    assert "has been forgotten" in family.say("help")
    free_the_disk_of(server.process)
    family.say("help")
    assert not is_offered_a_game(server, LEAVER)


@pytest.fixture
def blocked_by_a_writer(saves, tmp_path, monkeypatch):
    """Saves a game, and returns a context in which another program blocks its erasure."""
    monkeypatch.setattr(sqlite, "LOCK_SECONDS", 0.05)
    saves.put(KEY, "old game", replacing=None)

    @contextlib.contextmanager
    def blocked():
        with contextlib.closing(sqlite3.connect(tmp_path / "saves.sqlite3")) as writer:
            writer.execute("BEGIN IMMEDIATE")
            yield

    return blocked


def test_a_postponed_erasure_spares_the_households_next_game(saves, tmp_path, blocked_by_a_writer):
    with blocked_by_a_writer(), pytest.raises(StoreError):
        saves.erase(KEY)
    saves.put(KEY, "new game", replacing=None)
    saves.close()
    assert saves.get(KEY) == "new game"
    assert files_holding("old game", tmp_path) == []


def test_an_erasure_that_cannot_even_be_noted_fails_the_event_and_is_still_retried(
    saves, tmp_path, blocked_by_a_writer, monkeypatch, caplog
):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "touch", no_space)
    client = create_app(lambda: build_skill(saves), skill_id=None, verifier=None).test_client()
    with blocked_by_a_writer():
        response = client.post("/", json=envelope({"type": SKILL_DISABLED}, user=LEAVER))
        assert saves.get(KEY) is None
    assert response.status_code == 500
    assert "could not be erased" in caplog.text
    saves.close()
    assert is_erased(tmp_path)


def test_an_erasure_that_meets_damage_also_removes_the_salvaged_save(tmp_path):
    path = tmp_path / "damaged.sqlite3"
    with contextlib.closing(SqliteStore(path)) as store:
        store.put(KEY, "a game that is long enough to be salvaged " * 3, replacing=None)
        store.close()
        with open(path, "r+b") as file:
            file.write(b"damage")
        with pytest.raises(StoreError):
            store.erase(KEY)
        assert store.get(KEY) is None
    assert is_erased(tmp_path)


@pytest.mark.parametrize("draft", [".tractor-ride-draft-abcd1234/saves", "tmpabcd1234/draft"])
def test_erasing_deletes_a_draft_that_a_kill_during_salvage_left(saves, tmp_path, draft):
    saves.put(KEY, "game", replacing=None)
    saves.close()
    write_files(tmp_path, {draft: (tmp_path / "saves.sqlite3").read_bytes()})
    saves.erase(KEY)
    assert is_erased(tmp_path)
