"""The icon, started as a Linux desktop starts it. The browser only notes what it is to open."""

import contextlib
import os
import pty
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from simulation.command import COMMAND, is_open, run, wait_until


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Waits for the next address that the browser is given."""
    browser, log = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" >> {log}\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))

    def wait():
        wait_until(lambda: log.exists() and log.read_text().endswith("\n"))
        link = log.read_text().strip()
        log.unlink()
        return link

    return wait


@pytest.mark.browser  # It needs none, but it needs the desktop's tools.
def test_a_double_click_starts_the_game_and_a_second_shows_it(tmp_path, monkeypatch, opened):
    monkeypatch.setenv("HOME", str(tmp_path / "my home"))
    monkeypatch.delenv("SUDO_USER", raising=False)
    (spaced := tmp_path / "my games").symlink_to(sys.prefix)
    assert run("shortcut", command=(spaced / "bin" / "python", *COMMAND[1:])).returncode == 0
    icons = sorted((tmp_path / "my home").rglob("*.desktop"))
    assert [icon.parent.name for icon in icons] == ["applications", "Desktop"]
    subprocess.run(["desktop-file-validate", icons[1]], check=True)
    assert Path(icons[1].read_text().split("Icon=")[1].split("\n")[0]).is_file()

    def double_click():
        silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(["gio", "launch", icons[1]], check=True, **silent)
        return opened()

    try:
        link = double_click()
        state = requests.get(f"{link}state").json()
        assert "How many" in state["asked"] and "No microphone" in state["problem"]
        assert double_click() == link
        requests.post(f"{link}computer", json={"chore": "quit"})
        wait_until(lambda: not is_open(urlsplit(link).port))
    finally:
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if str(spaced) in "".join(process.cmdline()[:1]):
                    process.kill()


def test_a_problem_at_the_start_appears_on_a_page(start, opened, tmp_path):
    game = start("play", "--open", "--model", tmp_path / "<none>")
    assert "&lt;none&gt; is not a Vosk model" in requests.get(opened()).text
    assert game.process.wait(60) == 1


def test_the_first_run_in_a_terminal_mentions_it_once():
    def mentions():
        ours, theirs = pty.openpty()
        silent = dict.fromkeys(("stdin", "stdout"), subprocess.DEVNULL)
        subprocess.run([*COMMAND, "play", "--text"], stderr=theirs, check=True, **silent)
        os.write(theirs, b".")
        said = os.read(ours, 999)
        os.close(ours), os.close(theirs)
        return b" shortcut" in said

    assert [mentions(), mentions()] == [True, False]
