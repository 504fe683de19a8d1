"""These tests check that the package installs, and then works outside the checkout."""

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
    "x86_64-manylinux_2_31",
    "aarch64-manylinux_2_31",
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
]
PYTHONS = ["3.11", "3.15"]  # These are the oldest and the newest that are supported.


def wheel(folder):
    """Builds a wheel in the folder, and returns its path."""
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, PROJECT], check=True)
    return next(folder.glob("*.whl"))


def git_url(_folder):
    """Returns the address from which pip installs the latest commit."""
    return f"git+{PROJECT.as_uri()}"


def install(requirement, environment):
    """Installs it into a new virtual environment, and returns the path of its `tractor`."""
    venv.create(environment, symlinks=True)
    arguments = ("--python", environment, "install", "--no-compile", requirement)
    subprocess.run([*PIP, *arguments], check=True)
    return environment / "bin" / "tractor"


@pytest.mark.online
@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_plays_when_installed_outside_the_checkout(tmp_path, speech, source):
    tractor = install(source(tmp_path), tmp_path / "venv")
    installed = {"command": [tractor], "cwd": tmp_path}

    replies = play(typed=["one", "I rolled the pig"], **installed)
    assert replies[-1]["game"]["positions"]["pig"] == 1

    soundfile.write(tmp_path / "roll.wav", in_a_quiet_room(speech("Roll the die!")), HEARING_RATE)
    heard = run("hear", "--json", "--asking", "roll", "roll.wav", **installed)
    assert json.loads(heard.stdout)["means"] == "roll"

    report = run("doctor", **installed).stdout
    assert "ok       Voice" in report
    assert f"`{tractor} devices`" in report

    assert run("bundle", **installed).returncode == 0


@pytest.mark.online
@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("platform", PLATFORMS)
def test_no_computer_needs_a_compiler(platform, python):
    target = ("--python-platform", platform, "--python-version", python)
    only_wheels = ("--only-binary", ":all:", "--no-binary", "srt")  # Vosk's srt is plain Python.
    resolver = (sys.executable, "-m", "uv", "pip", "compile", "--no-python-downloads")
    result = run(PROJECT / "pyproject.toml", *target, *only_wheels, command=resolver)
    assert result.returncode == 0, result.stderr
    assert "vosk==" in result.stdout
