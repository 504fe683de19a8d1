"""The offline game survives crashes, damage, bad disks and second copies.

The mishaps that involve sound are in test_room.py.
"""

import contextlib
import itertools
import json
import os
import random
import resource
import shutil
import sqlite3
import sys
import tempfile
import time
from pathlib import Path

import pytest

from offline_voice.commands import doctor
from offline_voice.table import household
from offline_voice.table.household import Household, save_file
from simulation.command import play, run
from skill import Command, Intent, Options, UserError
from skill.dialogue import positions
from tests.support.disk import contents_of, files_holding, free_the_disk_of, full_disk

STEPS_PER_RIDE = 5
NOBODY = 65534  # This is the id of the user who owns nothing.


def rolls(count):
    """Returns what a family types to move the pig that many steps, with the rides in between."""
    one_ride = ["I rolled the pig"] * STEPS_PER_RIDE + ["done"]
    return one_ride * (count // STEPS_PER_RIDE)


def steps(game):
    """Returns how many steps the pig has made in all."""
    return game["positions"]["pig"] + STEPS_PER_RIDE * game["rides"]["pig"]


def save_a_game():
    """Saves a game in which the pig has made one step, and returns it."""
    return play("--players", "1", typed=["I rolled the pig"])[-1]["game"]


def offered_game():
    return play()[0]["game"]


def test_kill_9_loses_no_announced_move(start):
    rng = random.Random(0)
    announced = steps(play("--players", "1", typed=rolls(5))[-1]["game"])
    for _ in range(10):
        game = start("play", "--text", "--json")
        assert steps(game.reply()["game"]) >= announced
        game.send("\n".join(["yes", "done", *rolls(200)]))
        first_line = game.line()
        time.sleep(rng.uniform(0, 0.1))
        game.kill()
        whole_lines = [line for line in [first_line, *game.unread_lines()] if line.endswith("\n")]
        announced = steps(json.loads(whole_lines[-1])["game"])
    assert steps(offered_game()) >= announced
    assert announced > 5


@pytest.mark.parametrize("disk", ["fills up", "cannot be written"])
def test_play_goes_on_with_one_message_when_saving_fails(home, disk):
    if disk == "cannot be written":  # Unlike permissions, this stops root too.
        home.write_text("a file where the folder should be")
    typed = "\n".join(rolls(30)) + "\n"
    arguments = ("play", "--text", "--json", "--players", "1")
    result = run(*arguments, typed=typed, preexec_fn=full_disk(13_000))
    replies = [json.loads(line) for line in result.stdout.splitlines()]
    warnings = [reply for reply in replies if "can't save" in reply["say"]]
    assert result.returncode == 0
    assert steps(replies[-1]["game"]) == 30
    assert len(warnings) == 1
    assert len(result.stderr.splitlines()) == 1


def test_on_a_full_disk_the_save_is_offered_and_goes_on_once_there_is_space(start):
    saved = save_a_game()
    game = start("play", "--text", "--json", preexec_fn=full_disk())
    assert game.reply()["game"] == saved
    game.type("I rolled the pig")
    free_the_disk_of(game.process)
    game.process.terminate()
    game.process.wait()
    assert offered_game()["positions"]["pig"] == 2


# Root can write anywhere, so it plays as nobody. It imports first, while it can still read.
PLAY_WITHOUT_ROOT = f"""
import os, sys
import offline_voice.commands.play, encodings.utf_8_sig
from offline_voice import cli
options = cli._parser().parse_args(["play", "--text", "--json"])
if os.geteuid() == 0:
    os.seteuid({NOBODY})
offline_voice.commands.play.run(options)
"""


def test_on_a_read_only_disk_the_save_is_offered(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TRACTOR_HOME", folder)
        saved = save_a_game()
        player = os.geteuid() or NOBODY
        for path, mode in ((save_file(), 0o400), (Path(folder), 0o500)):
            os.chown(path, player, -1)
            path.chmod(mode)
        greeting = json.loads(run(PLAY_WITHOUT_ROOT, command=(sys.executable, "-c")).stdout)
        assert greeting["game"] == saved
        assert "can't save" in greeting["say"]


def test_only_files_that_the_game_made_are_touched(home):
    play("--players", "Marigold", typed=["roll"])
    save_file().rename(home / "game.sqlite3.bak")
    for name in ["game.sqlite3-new", "game.sqlite3-old", "damaged-my-game.sqlite3", "settings.new"]:
        (home / name).write_text("mine")
    before = contents_of(home)
    play("--players", "1", typed=["roll", "louder"])
    save_file().write_bytes(b"damage")
    play("--players", "1", typed=["roll", "forget our game", "yes"])
    assert before.items() <= contents_of(home).items()


def test_saves_are_private_and_older_ones_are_made_so(home, start):
    save_a_game()
    assert save_file().stat().st_mode & 0o077 == 0
    shutil.copy(save_file(), home / f"damaged-{time.time_ns()}-game.sqlite3")
    for file in home.glob("*sqlite3"):
        file.chmod(0o644)
    start("play", "--text", "--json").reply()
    modes = [file.stat().st_mode & 0o777 for file in home.glob("*sqlite3*")]
    assert modes == [0o600] * 4  # They are the save, its log, the log's index and the damaged copy.


def test_a_second_copy_leaves_the_first_alone(start):
    first = start("play", "--text", "--json", "--players", "1")
    first.reply()
    second = run("play", "--text", "--new", typed="roll\n")
    assert second.returncode == 1
    assert second.stdout == ""
    assert "already running" in second.stderr
    assert first.type("I rolled the pig")["game"]["positions"]["pig"] == 1


def launch_and_roll():
    """Returns the greeting, and the reply to one roll."""
    with contextlib.closing(household.saves()) as store:
        game = Household(store, Options())
        greeting = game.send(Command(Intent.LAUNCH))
        rolled = game.send(Command(Intent.ROLL))
    return greeting, rolled


def doctor_sees_damage():
    try:
        doctor._check_the_save()
    except UserError as error:
        return "damaged" in str(error)
    return False


def bits_to_flip(whole):
    """Returns offsets and bits in a database of three pages: its schema, table and index."""
    rng = random.Random(0)
    row_start = whole.index(b'{"format"') - 72  # The row's header and key come before the save.
    headers = [*range(112), *range(4096, 4108), *range(8192, 8204)]
    schema = range(3960, 4096)
    row = range(row_start, 8192)
    index_entry = range(len(whole) - 70, len(whole))
    contents = rng.sample([*schema, *row, *index_entry], 250)
    one_bit_each = [(offset, rng.randrange(8)) for offset in headers + contents]

    write_version = 18  # Damage to this byte makes the file seem read-only.
    row_header = range(row_start, row_start + 8)
    every_bit = list(itertools.product([write_version, *row_header], range(8)))
    return one_bit_each + every_bit


def with_a_damaged_schema(whole):
    return whole.replace(b"CREATE TABLE", b"CREATE T\xc1BLE")


def damaged_copies(whole):
    for offset, bit in bits_to_flip(whole):
        damaged = bytearray(whole)
        damaged[offset] ^= 1 << bit
        yield damaged
    yield with_a_damaged_schema(whole)
    for size in (0, 50, 4096, 10_000):
        yield whole[:size]


def test_any_damage_is_harmless_or_else_told_set_aside_and_followed_by_saving(home):
    typed = ["Mia", "I rolled the pig", "I rolled the sheep"]
    play("--players", "Mia,Tom", "--seed", 1, typed=typed)
    whole = save_file().read_bytes()
    undamaged_greeting, _ = launch_and_roll()
    times_seen = 0
    for damaged in damaged_copies(whole):
        for file in home.glob("*game.sqlite3*"):
            file.unlink()
        save_file().write_bytes(damaged)
        seen_by_the_doctor = doctor_sees_damage()
        greeting, rolled = launch_and_roll()

        was_set_aside = any(home.glob("damaged-*3"))
        family_was_told = "put it aside" in greeting.text
        game_was_lost = greeting.scene != undamaged_greeting.scene
        assert seen_by_the_doctor == was_set_aside
        assert family_was_told == game_was_lost
        if game_was_lost:
            assert seen_by_the_doctor
        assert "can't save" not in greeting.text + rolled.text
        next_greeting, _ = launch_and_roll()
        assert next_greeting.scene.game == rolled.scene.game
        if seen_by_the_doctor:
            times_seen += 1
    assert times_seen > 300


def test_the_command_and_the_doctor_name_a_damaged_file():
    save_a_game()
    save_file().write_bytes(with_a_damaged_schema(save_file().read_bytes()))
    assert "PROBLEM  Saving" in run("doctor").stdout
    assert "put it aside" in play("--new")[0]["say"]
    assert "ok       Saving" in run("doctor").stdout


def test_a_lock_at_launch_is_waited_out(start):
    saved = save_a_game()
    with contextlib.closing(sqlite3.connect(save_file())) as rival:
        rival.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        game = start("play", "--text", "--json")
        time.sleep(5)  # The game waits for six seconds.
    assert game.reply()["game"] == saved
    moved = game.type("I rolled the pig")["game"]
    game.kill()
    assert game.stderr == ""
    assert offered_game() == moved


@pytest.mark.parametrize("max_file_bytes", [resource.RLIM_INFINITY, 0], ids=["usual", "full disk"])
def test_forgetting_leaves_no_name_in_damaged_copies_or_a_readers_log(home, max_file_bytes):
    play("--players", "Marigold", typed=["roll"])
    save_file().write_bytes(b"damage" + save_file().read_bytes()[6:])
    play("--players", "Marigold", typed=["roll"])
    with contextlib.closing(sqlite3.connect(save_file())) as reader:
        reader.executescript("BEGIN; SELECT * FROM saves")
        typed = "roll\nforget our game\nyes\n"
        result = run("play", "--text", typed=typed, preexec_fn=full_disk(max_file_bytes))
        assert result.stdout.endswith("I have forgotten your game. Bye bye!\n")
        assert "Traceback" not in result.stderr
        assert files_holding("Marigold", home) == []
    assert "Welcome to" in play()[0]["say"]


def test_forgetting_says_so_when_it_cannot():
    save_file().mkdir(parents=True)  # Even root can't unlink a folder.
    result = run("play", "--text", "--players", "1", typed="forget our game\nyes\n")
    assert "couldn't delete everything" in result.stdout


def test_a_fault_at_launch_gets_an_apology_and_play_goes_on(saves, monkeypatch, caplog):
    monkeypatch.setattr(positions, "say_all", None)  # The offer of a saved game calls it.
    Household(saves, Options()).send(Command(Intent.ROLL))
    game = Household(saves, Options())
    assert "hit a bump" in game.send(Command(Intent.LAUNCH)).text
    assert "worth reporting" in caplog.text
    assert game.send(Command(Intent.HELP)).scene.game["die"]
