"""Two linters hold the page to Safari 12, and today's WebKit plays a game on it."""

import contextlib
import os
import signal
import subprocess
from glob import glob

import pytest
import requests

from offline_voice.screens import STATIC
from simulation.command import free_port, is_open, run, wait_until
from tests.support.show import NODE


@pytest.mark.node
def test_the_scripts_and_styles_need_nothing_that_safari_12_lacks():
    result = run(STATIC, command=("node", NODE / "safari.js"))
    assert (result.returncode, result.stdout) == (0, ""), result.stderr


@pytest.fixture
def webkit(tmp_path):
    """Sends one command of the WebDriver protocol."""
    url = f"http://127.0.0.1:{(port := free_port())}/session"
    [browser] = glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser")[:1]
    options = {"webkitgtk:browserOptions": {"binary": browser, "args": ["--automation"]}}
    environment = [f"HOME={tmp_path}", "WEBKIT_DISABLE_COMPOSITING_MODE=1"]
    command = ["xvfb-run", "-a", "env", *environment, "WebKitWebDriver", f"--port={port}"]
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as driver:
        wait_until(lambda: is_open(port))
        session = requests.post(url, json={"capabilities": {"alwaysMatch": options}}, timeout=60)
        url += f"/{session.json()['value']['sessionId']}"
        yield lambda path, **data: requests.post(url + path, json=data, timeout=60).json()["value"]
        with contextlib.suppress(requests.RequestException):
            requests.delete(url, timeout=10)
        os.killpg(driver.pid, signal.SIGTERM)


@pytest.mark.browser
def test_a_whole_game_by_clicks_in_webkit(start, webkit):
    def script(text):
        return webkit("/execute/sync", script=f"return {text}", args=[])

    def click(offer):
        ready = f"""document.querySelector('.answer[data-offer="{offer}"][aria-disabled=false]')"""
        wait_until(lambda: script(ready))
        webkit(f"/element/{next(iter(script(ready).values()))}/click")
        return game.reply()

    def pigs_place():
        return script("document.querySelector('#walking-pig rect').getBoundingClientRect().x")

    port = free_port()
    race = ("--rules", "race", "--die", "real")
    game = start("play", "--text", "--json", "--board", "--port", port, *race)
    game.reply()
    game.type("less time")
    webkit("/url", url=f"http://127.0.0.1:{port}/")
    click("count-1")
    click("pig")
    at_the_start = pigs_place()
    for _ in range(5):
        reply = click("pig")
        assert reply["game"]["positions"]["pig"] < 2 or pigs_place() > at_the_start + 20
    click("drive")
    assert game.reply()["game"]["winner"] == 0
    assert click("enough")["asking"] is None
    assert script("document.querySelector('#too-old')") is None
