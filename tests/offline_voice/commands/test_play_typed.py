import re
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from offline_voice import cli
from offline_voice.home import settings
from simulation.command import COMMAND, next_words, play, run, wait_until


def test_the_readme_game_is_what_the_game_says():
    readme = (Path(__file__).parents[3] / "README.md").read_text(encoding="utf-8")
    said, replies = (re.findall(rf"^{who}: +(.*)", readme, re.MULTILINE) for who in ("You", "Game"))
    lines = play("--players", "Mia,Tom", "--seed", "2", typed=["Mia", *said])
    assert len(replies) >= 2
    assert [line["say"] for line in lines[2:]] == replies


def test_json_has_one_line_for_each_line_typed():
    typed = ["two", "", "x" * 100_000, "\ufeffBlue!\r", "I rolled the pig"]
    greeting, *replies = play("--seed", "1", typed=typed)
    assert (greeting["heard"], greeting["means"], greeting["game"]) == (None, None, None)
    means = ["number:2", "nothing", "nothing", "number:2", "figure:pig"]
    assert [reply["means"] for reply in replies] == means
    assert replies[-1]["game"] == {
        "rules": "basic",
        "players": 2,
        "turn": 0,
        "away": [],
        "die": None,
        "driver": None,
        "positions": {"farmer": 0, "sheep": 0, "pig": 1},
        "rides": {"farmer": 0, "sheep": 0, "pig": 0},
        "owners": {"farmer": None, "sheep": None, "pig": None},
        "over": False,
        "winner": None,
    }


@pytest.mark.parametrize("rules", ["basic", "Own Figure", "RACE"])
def test_a_whole_game_ends_with_a_goodbye(start, rules):
    game = start("play", "--text", "--json", "--rules", rules, "--players", "Mia, Tom", "--seed", 4)
    reply = game.reply()
    while reply["asking"]:
        reply = game.type(next_words(reply))
    assert reply["game"]["over"]
    assert game.process.wait() == 0


def test_the_same_seed_and_words_give_the_same_game():
    typed = ["one", *["roll", "pig", "sheep"] * 8, "forget our game", "yes"]
    first, second, other = (play("--seed", seed, typed=typed) for seed in (7, 7, 8))
    assert first == second != other


def test_a_saved_game_is_offered_with_its_names():
    left = play("--players", "Mia,Tom", "--die", "real", typed=["tom", "pig", "pig"])[-1]
    offer, resumed = play("--players", "3", typed=["yes"])
    assert (offer["asking"], resumed["asking"]) == ("yes_no", "figure")
    assert resumed["game"] == left["game"]
    assert "Tom" in resumed["say"]
    assert play("--new")[0]["asking"] == "players"


def test_louder_and_slower_are_remembered_and_have_limits():
    replies = play(typed=["slower", "too loud", *["louder"] * 4])
    assert ["as far as I can" in reply["say"] for reply in replies[-2:]] == [False, True]
    assert settings.load() == settings.Settings(rate=130, volume=100)
    play(typed=[*["quieter"] * 9, "pause", "louder"])
    assert settings.load().volume == settings.QUIETEST_BY_VOICE


def test_with_no_sound_devices_it_says_so_once_and_plays_on():
    result = run("play", "--players", "1", typed="I rolled the pig\n")
    assert result.returncode == 0
    [notice] = result.stderr.splitlines()
    assert "No microphone or speaker" in notice
    assert f"`{sys.executable} -m offline_voice doctor`" in notice
    assert "You:  I rolled the pig" in result.stdout
    assert "[.] [P] [.] [.] [.] [.]" in result.stdout
    assert "Turn: red driver" in result.stdout


@pytest.mark.parametrize("mode", [("--text",), ()])
def test_ctrl_c_leaves_cleanly_with_the_game_saved(start, mode):
    def let_ctrl_c_through():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    game = start("play", "--json", "--players", "1", *mode, preexec_fn=let_ctrl_c_through)
    game.reply()
    moved = game.type("I rolled the sheep")
    game.process.send_signal(signal.SIGINT)
    assert game.process.wait() == 0
    assert "Traceback" not in game.stderr
    assert play()[0]["game"] == moved["game"]


def test_the_command_offers_every_rule_and_question():
    assert cli.RULES == ["basic", "own-figure", "race"]
    assert (
        " ".join(cli.QUESTIONS) == "players choose starter roll figure ride yes_no who word paused"
    )


@pytest.mark.parametrize("command", ["serve", "play"])
def test_no_audio_code_is_loaded_until_it_is_needed(command):
    code = f"import sys, offline_voice.cli, offline_voice.commands.{command}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"vosk", "miniaudio", "numpy", "pyttsx3"} & set(loaded)


def test_an_endless_line_means_nothing_and_needs_no_memory():
    def little_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (150 * 2**20,) * 2)

    feed = 'head -c 400000000 /dev/zero | tr "\\0" x; echo; echo two'
    command = ("sh", "-c", f'({feed}) | "$@"', "sh", *COMMAND)
    replies = play(command=command, preexec_fn=little_memory)
    assert [reply["means"] for reply in replies] == [None, "nothing", "number:2"]


def test_a_service_prints_no_name_and_nothing_that_it_heard(start):
    game = start("play", "--wait", "--players", "Xqzzy,Mia")
    game.send("let's play\nXqzzy\nI rolled the pig\nstop")
    wait_until(lambda: game.stderr.count("resting") == 2)
    game.process.terminate()
    assert (game.process.wait(), game.unread_lines()) == (0, [])
    assert not re.search("Xqzzy|Mia|pig", game.stderr)
    assert play()[0]["game"]["positions"]["pig"] == 1


def test_explain_says_what_typed_words_were_taken_for():
    result = run("play", "--text", "--explain", "--players", "1", typed="me do it\n")
    assert result.stderr == 'Typed "me do it". Taken for roll.\n'
