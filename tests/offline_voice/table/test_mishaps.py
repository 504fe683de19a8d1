"""Crashes, damage, bad disks and second copies. Those that involve sound are in test_room.py."""

import contextlib
import itertools
import json
import random
import resource
import sqlite3
import time

import pytest

from offline_voice import UserError
from offline_voice.commands import doctor
from offline_voice.table.household import Game, save_file
from skill.command import Command, Intent
from skill.dialogue import opening
from skill.options import Options
from skill.saves.sqlite import FamilyFile
from tests.support.command import play, run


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


def test_a_second_copy_leaves_the_first_alone(start):
    first = start("play", "--text", "--json", "--players", "1")
    first.reply()
    second = run("play", "--text", "--new", typed="roll\n")
    assert (second.returncode, second.stdout) == (1, "")
    assert "already running" in second.stderr
    assert first.type("I rolled the pig")["game"]["positions"]["pig"] == 1


def launch_and_roll():
    with contextlib.closing(FamilyFile(save_file())) as store:
        game = Game(store, Options())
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
        assert seen == ("put it aside" in greeting.text) == bool([*home.glob("damaged-*3")])
        assert seen or greeting.scene == expected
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
    monkeypatch.setattr(opening, "say_positions", None)
    Game(saves, Options()).send(Command(Intent.ROLL))
    game = Game(saves, Options())
    assert "hit a bump" in game.send(Command(Intent.LAUNCH)).text
    assert "worth reporting" in caplog.text
    assert game.send(Command(Intent.HELP)).scene.game.die
