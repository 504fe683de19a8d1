"""The real `tractor play` takes typed lines, and prints what people and scripts are promised."""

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

README = Path(__file__).parents[3] / "README.md"


def lines_in_the_readme(speaker):
    return re.findall(rf"^{speaker}: +(.*)", README.read_text(encoding="utf-8"), re.MULTILINE)


def test_the_readme_game_is_what_the_game_says():
    promised = lines_in_the_readme("Game")
    assert len(promised) >= 2
    typed = ["Mia", *lines_in_the_readme("You")]
    replies = play("--players", "Mia,Tom", "--seed", "2", typed=typed)
    after_the_set_up = replies[2:]
    assert [reply["say"] for reply in after_the_set_up] == promised


def test_json_has_one_line_for_each_line_typed():
    meanings = {
        "two": "number:2",
        "": "nothing",
        "x" * 100_000: "nothing",
        "\ufeffBlue!\r": "number:2",  # It is wrapped as a file from Windows would have it.
        "I rolled the pig": "figure:pig",
    }
    greeting, *replies = play("--seed", "1", typed=list(meanings))
    assert greeting["heard"] is None
    assert greeting["means"] is None
    assert greeting["game"] is None
    assert [reply["means"] for reply in replies] == list(meanings.values())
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
    turns = ["roll", "pig", "sheep"] * 8
    typed = ["one", *turns, "forget our game", "yes"]
    first = play("--seed", 7, typed=typed)
    assert play("--seed", 7, typed=typed) == first
    assert play("--seed", 8, typed=typed) != first


def test_a_saved_game_is_offered_with_its_names():
    left = play("--players", "Mia,Tom", "--die", "real", typed=["tom", "pig", "pig"])[-1]
    offer, resumed = play("--players", "3", typed=["yes"])
    assert offer["asking"] == "yes_no"
    assert resumed["asking"] == "figure"
    assert resumed["game"] == left["game"]
    assert "Tom" in resumed["say"]
    assert play("--new")[0]["asking"] == "players"


def test_louder_and_slower_are_remembered_and_have_limits():
    replies = play(typed=["slower", "too loud", "louder", "louder", "louder", "louder"])
    assert "as far as I can" not in replies[-2]["say"]
    assert "as far as I can" in replies[-1]["say"]
    assert settings.load() == settings.Settings(rate=130, volume=100)

    play(typed=["quieter"] * 9 + ["pause", "louder"])  # A paused game doesn't heed "louder".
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
    questions = " ".join(cli.QUESTIONS)
    assert questions == "players choose starter roll figure ride yes_no who word paused"


@pytest.mark.parametrize("command", ["serve", "play"])
def test_no_audio_code_is_loaded_until_it_is_needed(command):
    code = f"import sys, offline_voice.cli, offline_voice.commands.{command}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"vosk", "miniaudio", "numpy", "pyttsx3"}.isdisjoint(loaded)


def test_an_endless_line_means_nothing_and_needs_no_memory():
    memory_bytes = 150 * 2**20
    line_bytes = 400_000_000

    def limit_the_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))

    typing = f'head -c {line_bytes} /dev/zero | tr "\\0" x; echo; echo two'
    piped_into_the_game = ("sh", "-c", f'({typing}) | "$@"', "sh", *COMMAND)
    replies = play(command=piped_into_the_game, preexec_fn=limit_the_memory)
    assert [reply["means"] for reply in replies] == [None, "nothing", "number:2"]


def test_a_service_prints_no_name_and_nothing_that_it_heard(start):
    game = start("play", "--wait", "--players", "Xqzzy,Mia")
    game.send("let's play\nXqzzy\nI rolled the pig\nstop")
    wait_until(lambda: game.stderr.count("resting") == 2)  # It rests at the start too.
    game.process.terminate()
    assert game.process.wait() == 0
    assert game.unread_lines() == []
    assert not re.search("Xqzzy|Mia|pig", game.stderr)
    assert play()[0]["game"]["positions"]["pig"] == 1


def test_explain_says_what_typed_words_were_taken_for():
    result = run("play", "--text", "--explain", "--players", "1", typed="me do it\n")
    assert result.stderr == 'Typed "me do it". Taken for roll.\n'
