"""The icon starts the game as a Linux desktop would. A stand-in browser notes what it is given."""

import contextlib
import os
import pty
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from simulation.command import COMMAND, is_open, run, wait_until
from tests.support.disk import contents_of, full_disk, write_files

ON_THE_DESKTOP = "Desktop/Tractor_Ride.desktop"
IN_THE_MENU = ".local/share/applications/Tractor_Ride.desktop"


@pytest.fixture
def user_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "my home"))
    monkeypatch.delenv("SUDO_USER", raising=False)
    return tmp_path / "my home"


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Returns a function that waits for the next address that the browser is given."""
    log = tmp_path / "opened"
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" >> {log}\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))

    def wait():
        wait_until(lambda: log.exists() and log.read_text().endswith("\n"))
        link = log.read_text().strip()
        log.unlink()
        return link

    return wait


@pytest.fixture
def python_with_a_space(tmp_path):
    """Yields a Python whose path has a space, and afterwards stops whatever it still runs."""
    prefix = tmp_path / "my games"
    prefix.symlink_to(sys.prefix)
    yield prefix / "bin" / "python"
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            command_line = process.cmdline()
            if command_line and str(prefix) in command_line[0]:
                process.kill()


def double_click(icon):
    nowhere = subprocess.DEVNULL
    command = ["gio", "launch", icon]
    subprocess.run(command, check=True, stdin=nowhere, stdout=nowhere, stderr=nowhere)


@pytest.mark.browser  # It needs no browser, but it needs the desktop's tools.
def test_a_double_click_starts_the_game_and_a_second_shows_it(
    user_home, python_with_a_space, opened
):
    assert run("shortcut", command=(python_with_a_space, "-m", "offline_voice")).returncode == 0
    icon = user_home / ON_THE_DESKTOP
    assert set(user_home.rglob("*.desktop")) == {icon, user_home / IN_THE_MENU}
    subprocess.run(["desktop-file-validate", icon], check=True)
    picture = re.search("Icon=(.*)", icon.read_text())[1]
    assert Path(picture).is_file()

    double_click(icon)
    link = requests.get(opened()).url  # The browser is given a ticket, which leads to the link.
    state = requests.get(f"{link}state").json()
    assert "How many" in state["asked"]
    assert "No microphone" in state["problem"]

    double_click(icon)
    assert requests.get(opened()).url == link
    requests.post(f"{link}system", json={"action": "quit"})
    wait_until(lambda: not is_open(urlsplit(link).port))


@pytest.mark.parametrize("place", [ON_THE_DESKTOP, IN_THE_MENU])
def test_somebody_elses_shortcut_of_that_name_is_not_replaced(user_home, place):
    theirs = {place: b"[Desktop Entry]\nExec=another-tractor-game\n"}
    write_files(user_home, theirs)
    result = run("shortcut")
    assert result.returncode == 1
    assert "Rename it" in result.stderr
    assert contents_of(user_home) == theirs


def test_our_own_shortcut_is_replaced_whole_or_not_at_all(user_home):
    assert run("shortcut").returncode == 0
    before = contents_of(user_home)
    cut_short = run("shortcut", preexec_fn=full_disk(20))
    assert "Tractor_Ride.desktop: File too large" in cut_short.stderr
    assert contents_of(user_home) == before
    assert run("shortcut").returncode == 0
    assert os.access(user_home / ON_THE_DESKTOP, os.X_OK)


def test_a_problem_at_the_start_appears_on_a_page(start, opened, tmp_path):
    game = start("play", "--open", "--model", tmp_path / "<none>")
    assert "&lt;none&gt; is not a Vosk model" in requests.get(opened()).text
    assert game.process.wait(60) == 1


def stderr_of_a_game_in_a_terminal():
    our_end, games_end = pty.openpty()
    nowhere = subprocess.DEVNULL
    command = [*COMMAND, "play", "--text"]
    subprocess.run(command, check=True, stdin=nowhere, stdout=nowhere, stderr=games_end)
    os.write(games_end, b".")  # With nothing to read, the read would block.
    printed = os.read(our_end, 999)
    os.close(our_end)
    os.close(games_end)
    return printed


def test_the_first_run_in_a_terminal_mentions_it_once():
    assert b" shortcut" in stderr_of_a_game_in_a_terminal()
    assert b" shortcut" not in stderr_of_a_game_in_a_terminal()
