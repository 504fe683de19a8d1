"""Crashes, damage, bad disks and second copies. Those that involve sound are in test_room.py."""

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
from offline_voice.table.household import Household, save_file
from simulation.command import play, run
from skill import Command, Intent, Options, UserError
from skill.dialogue import positions
from skill.saves.sqlite import FamilyFile


def rolls(count):
    """Reports that each make one step, with the rides in between."""
    return [words for _ in range(count // 5) for words in [*["I rolled the pig"] * 5, "done"]]


def steps(game):
    return game["positions"]["pig"] + 5 * game["rides"]["pig"]


def test_kill_9_loses_no_announced_move(start):
    rng = random.Random(0)
    announced = steps(play("--players", "1", typed=rolls(5))[-1]["game"])
    for _ in range(10):
        game = start("play", "--text", "--json")
        assert steps(game.reply()["game"]) >= announced
        game.send("\n".join(["yes", "done", *rolls(200)]))
        lines = [game.line()]
        time.sleep(rng.uniform(0, 0.1))
        game.kill()
        whole = [line for line in lines + game.unread_lines() if line.endswith("\n")]
        announced = steps(json.loads(whole[-1])["game"])
    assert steps(play()[0]["game"]) >= announced > 5


def fill_disk(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("disk", ["fills up", "cannot be written"])
def test_play_goes_on_with_one_message_when_saving_fails(home, disk):
    if disk == "cannot be written":  # Unlike permissions, this stops root too.
        home.write_text("a file where the folder should be")
    typed = "\n".join(rolls(30)) + "\n"
    arguments = ("play", "--text", "--json", "--players", "1")
    result = run(*arguments, typed=typed, preexec_fn=lambda: fill_disk(13_000))
    replies = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.returncode, steps(replies[-1]["game"])) == (0, 30)
    assert sum("can't save" in reply["say"] for reply in replies) == 1
    assert len(result.stderr.splitlines()) == 1


def test_on_a_full_disk_the_save_is_offered_and_goes_on_once_there_is_space(start):
    before = play("--players", "1", typed=["I rolled the pig"])[-1]["game"]
    full = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))  # noqa: E731
    game = start("play", "--text", "--json", preexec_fn=full)
    assert game.reply()["game"] == before
    game.type("I rolled the pig")
    resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    game.process.terminate()
    game.process.wait()
    assert play()[0]["game"]["positions"]["pig"] == 2


AS_NOBODY = """
import os, sys
import offline_voice.commands.play, encodings.utf_8_sig
from offline_voice import cli
options = cli._parser().parse_args(["play", "--text", "--json"])
if os.geteuid() == 0:  # Root can write anywhere.
    os.seteuid(65534)
offline_voice.commands.play.run(options)
"""


def test_on_a_read_only_disk_the_save_is_offered(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TRACTOR_HOME", folder)
        before = play("--players", "1", typed=["I rolled the pig"])[-1]["game"]
        for path, mode in ((save_file(), 0o400), (Path(folder), 0o500)):
            os.chown(path, os.geteuid() or 65534, -1)
            path.chmod(mode)
        result = run(AS_NOBODY, command=(sys.executable, "-c"))
        greeting = json.loads(result.stdout)
        assert (greeting["game"], "can't save" in greeting["say"]) == (before, True)


def test_only_files_that_the_game_made_are_touched(home):
    play("--players", "Marigold", typed=["roll"])
    save_file().rename(home / "game.sqlite3.bak")
    others = ["game.sqlite3-new", "game.sqlite3-old", "damaged-my-game.sqlite3", "settings.new"]
    for name in others:
        (home / name).write_text("mine")
    before = {file: file.read_bytes() for file in home.iterdir()}
    play("--players", "1", typed=["roll", "louder"])
    save_file().write_bytes(b"damage")
    play("--players", "1", typed=["roll", "forget our game", "yes"])
    assert {file: file.read_bytes() for file in before} == before


def test_saves_are_private_and_older_ones_are_made_so(home, start):
    play("--players", "1", typed=["roll"])
    assert save_file().stat().st_mode & 0o077 == 0
    shutil.copy(save_file(), home / "damaged-1-game.sqlite3")
    for file in home.glob("*sqlite3"):
        file.chmod(0o644)
    start("play", "--text", "--json").reply()
    assert [file.stat().st_mode & 0o777 for file in home.glob("*sqlite3*")] == [0o600] * 4


def test_a_second_copy_leaves_the_first_alone(start):
    first = start("play", "--text", "--json", "--players", "1")
    first.reply()
    second = run("play", "--text", "--new", typed="roll\n")
    assert (second.returncode, second.stdout) == (1, "")
    assert "already running" in second.stderr
    assert first.type("I rolled the pig")["game"]["positions"]["pig"] == 1


def launch_and_roll():
    with contextlib.closing(FamilyFile(save_file())) as store:
        game = Household(store, Options())
        return game.send(Command(Intent.LAUNCH)), game.send(Command(Intent.ROLL))


def doctor_sees_damage():
    try:
        doctor._read_the_save()
    except UserError as error:
        return "damaged" in str(error)
    return False


def damaged_copies(whole):
    rng, row = random.Random(0), whole.index(b'{"format"') - 72
    headers = [*range(112), *range(4096, 4108), *range(8192, 8204)]
    contents = [*range(3960, 4096), *range(row, 8192), *range(len(whole) - 70, len(whole))]
    flips = [(at, rng.randrange(8)) for at in [*headers, *rng.sample(contents, 250)]]
    for at, bit in [*flips, *itertools.product([18, *range(row, row + 8)], range(8))]:
        yield whole[:at] + bytes([whole[at] ^ 1 << bit]) + whole[at + 1 :]
    yield whole.replace(b"CREATE TABLE", b"CREATE T\xc1BLE")
    yield from (whole[:size] for size in (0, 50, 4096, 10_000))


def test_any_damage_is_harmless_or_else_told_set_aside_and_followed_by_saving(home):
    play(
        "--players", "Mia,Tom", "--seed", 1, typed=["Mia", "I rolled the pig", "I rolled the sheep"]
    )
    whole, told = save_file().read_bytes(), 0
    expected = launch_and_roll()[0].scene
    for damaged in damaged_copies(whole):
        for file in home.glob("*game.sqlite3*"):
            file.unlink()
        save_file().write_bytes(damaged)
        seen = doctor_sees_damage()
        greeting, rolled = launch_and_roll()
        assert seen == bool([*home.glob("damaged-*3")])
        assert ("put it aside" in greeting.text) == (greeting.scene != expected) <= seen
        assert "can't save" not in greeting.text + rolled.text
        assert launch_and_roll()[0].scene.game == rolled.scene.game
        told += seen
    assert told > 300


def test_the_command_and_the_doctor_name_a_damaged_file():
    play("--players", "1", typed=["roll"])
    save_file().write_bytes(save_file().read_bytes().replace(b"CREATE TABLE", b"CREATE T\xc1BLE"))
    assert "PROBLEM  Saving" in run("doctor").stdout
    assert "put it aside" in play("--new")[0]["say"]
    assert "ok       Saving" in run("doctor").stdout


def test_a_lock_at_launch_is_waited_out(start):
    before = play("--players", "1", typed=["I rolled the pig"])[-1]["game"]
    with contextlib.closing(sqlite3.connect(save_file())) as rival:
        rival.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        game = start("play", "--text", "--json")
        time.sleep(5)
    assert game.reply()["game"] == before
    moved = game.type("I rolled the pig")["game"]
    game.kill()
    assert (game.stderr, play()[0]["game"]) == ("", moved)


@pytest.mark.parametrize("disk_size", [resource.RLIM_INFINITY, 0], ids=["usual", "full disk"])
def test_forgetting_leaves_no_name_in_damaged_copies_or_a_readers_log(home, disk_size):
    play("--players", "Marigold", typed=["roll"])
    save_file().write_bytes(b"damage" + save_file().read_bytes()[6:])
    play("--players", "Marigold", typed=["roll"])
    with contextlib.closing(sqlite3.connect(save_file())) as reader:
        reader.executescript("BEGIN; SELECT * FROM saves")
        typed = "roll\nforget our game\nyes\n"
        result = run("play", "--text", typed=typed, preexec_fn=lambda: fill_disk(disk_size))
        assert result.stdout.endswith("I have forgotten your game. Bye bye!\n")
        assert "Traceback" not in result.stderr
        assert [file.name for file in home.iterdir() if b"Marigold" in file.read_bytes()] == []
    assert "Welcome to" in play()[0]["say"]


def test_forgetting_says_so_when_it_cannot(home):
    (home / "damaged-1-game.sqlite3").mkdir(parents=True)  # Which even root can't unlink.
    result = run("play", "--text", "--players", "1", typed="forget our game\nyes\n")
    assert "couldn't delete everything" in result.stdout


def test_a_fault_at_launch_gets_an_apology_and_play_goes_on(saves, monkeypatch, caplog):
    monkeypatch.setattr(positions, "say_all", None)
    Household(saves, Options()).send(Command(Intent.ROLL))
    game = Household(saves, Options())
    assert "hit a bump" in game.send(Command(Intent.LAUNCH)).text
    assert "worth reporting" in caplog.text
    assert game.send(Command(Intent.HELP)).scene.game["die"]
