"""Crashes, bad disks and second copies. Those that involve sound are in test_room.py."""

import json
import random
import resource
import time

import pytest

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


def fill_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))


@pytest.mark.parametrize("disk", ["fills up", "cannot be written"])
def test_play_goes_on_with_one_message_when_saving_fails(home, disk):
    if disk == "cannot be written":  # Unlike permissions, this stops root too.
        home.write_text("a file where the folder should be")
    typed = "\n".join(rolls(30)) + "\n"
    result = run("play", "--text", "--json", "--players", "1", typed=typed, preexec_fn=fill_disk)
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
