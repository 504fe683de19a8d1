import json
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import soundfile

from offline_voice.sound.audio import HEARING_RATE
from simulation.command import play, run
from simulation.speech import in_a_quiet_room

PROJECT = Path(__file__).parents[1]
PIP = (sys.executable, "-m", "pip", "--quiet")
PLATFORMS = [
    *("x86_64-manylinux_2_31", "aarch64-manylinux_2_31", "x86_64-pc-windows-msvc"),
    *("x86_64-apple-darwin", "aarch64-apple-darwin"),
]
PYTHONS = ["3.11", "3.15"]  # The oldest and the newest.


def wheel(folder):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, PROJECT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{PROJECT.as_uri()}"


@pytest.mark.online
@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_plays_when_installed_outside_the_checkout(tmp_path, speech, source):
    venv.create(tmp_path / "venv", symlinks=True)
    install = ("--python", tmp_path / "venv", "install", "--no-compile", source(tmp_path))
    subprocess.run([*PIP, *install], check=True)
    there = {"command": [tmp_path / "venv" / "bin" / "tractor"], "cwd": tmp_path}

    replies = play(typed=["one", "I rolled the pig"], **there)
    assert replies[-1]["game"]["positions"]["pig"] == 1
    soundfile.write(tmp_path / "roll.wav", in_a_quiet_room(speech("Roll the die!")), HEARING_RATE)
    heard = run("hear", "--json", "--asking", "roll", "roll.wav", **there)
    assert json.loads(heard.stdout)["means"] == "roll"
    report = run("doctor", **there).stdout
    assert "ok       Voice" in report
    assert f"`{there['command'][0]} devices`" in report
    assert run("bundle", **there).returncode == 0


@pytest.mark.online
@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("platform", PLATFORMS)
def test_no_computer_needs_a_compiler(platform, python):
    target = ("--python-platform", platform, "--python-version", python)
    wheels = ("--only-binary", ":all:", "--no-binary", "srt")  # Vosk's srt is plain Python.
    uv = (sys.executable, "-m", "uv", "pip", "compile", "--no-python-downloads")
    result = run(PROJECT / "pyproject.toml", *target, *wheels, command=uv)
    assert result.returncode == 0, result.stderr
    assert "vosk==" in result.stdout
