"""These tests check run.py, which installs the game and then starts it."""

import os
import shutil
import signal
import sys
from importlib.metadata import version
from pathlib import Path

from simulation.command import run

SCRIPT = Path(__file__).parents[1] / "run.py"
# Only run.py is told that this is Windows, and that everything is installed.
AS_ON_WINDOWS = f"""
import os, runpy, sys, types
main = runpy.run_path({str(SCRIPT)!r})["main"]
windows = types.SimpleNamespace(name="nt", environ=os.environ)
main.__globals__.update(os=windows, install=lambda extras: None, PYTHON=sys.executable)
main(sys.argv[1:])
"""
RUN_AS_ON_WINDOWS = (sys.executable, "-c", AS_ON_WINDOWS)


def test_on_windows_ctrl_c_ends_the_game_with_no_traceback(start):
    game = start("--text", "--json", command=RUN_AS_ON_WINDOWS, start_new_session=True)
    assert game.reply()["asking"] == "players"
    os.killpg(game.process.pid, signal.SIGINT)  # A console sends it to every program in it.
    assert game.process.wait(timeout=30) == 0
    assert "Traceback" not in game.stderr


def test_a_failed_set_up_shows_its_cause_and_is_tried_again(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    shutil.copy(SCRIPT, tmp_path)
    (tmp_path / "pyproject.toml").write_text('[build-system]\nrequires = ["not-published"]')
    for _attempt in range(2):
        result = run(command=(sys.executable, tmp_path / "run.py"))
        cause, advice = result.stderr.split("Setting up failed.")
        assert result.returncode == 1
        assert "not-published" in cause or "No module named pip" in cause
        for word in ("connection", "pip", "64-bit", "space"):
            assert word in advice


def test_help_and_the_version_are_those_of_the_whole_command():
    help_text = run("--help", command=RUN_AS_ON_WINDOWS).stdout
    list_of_commands = help_text.split("positional")[1]
    assert "shortcut" in list_of_commands

    version_text = run("--version", command=RUN_AS_ON_WINDOWS).stdout
    assert version_text.strip() == version("tractor-ride")
