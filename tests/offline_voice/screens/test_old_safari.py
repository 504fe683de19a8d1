"""Two linters hold the page to Safari 12, and today's WebKit plays a game on it."""

import contextlib
import os
import signal
import subprocess
from glob import glob

import pytest
import requests

from offline_voice.screens import STATIC
from offline_voice.screens.board import link_file
from simulation.command import free_port, is_open, run, wait_until
from tests.support.show import NODE


@pytest.mark.node
def test_the_scripts_and_styles_need_nothing_that_safari_12_lacks():
    result = run(STATIC, command=("node", NODE / "safari.js"))
    assert result.stdout == ""
    assert result.returncode == 0, result.stderr


class WebKitSession:
    """This session drives WebKitGTK's own small browser, by the WebDriver protocol."""

    def __init__(self, driver_port):
        binary = glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser")[0]
        options = {"webkitgtk:browserOptions": {"binary": binary, "args": ["--automation"]}}
        self._url = f"http://127.0.0.1:{driver_port}/session"
        session = self._send("", capabilities={"alwaysMatch": options})
        self._url += f"/{session['sessionId']}"

    def go_to(self, link):
        self._send("/url", url=link)

    def evaluate(self, expression):
        return self._send("/execute/sync", script=f"return {expression}", args=[])

    def find(self, selector):
        return self.evaluate(f"document.querySelector('{selector}')")

    def click(self, selector):
        """Waits for an element, and clicks it."""
        wait_until(lambda: self.find(selector))
        [element_id] = self.find(selector).values()
        self._send(f"/element/{element_id}/click")

    def close(self):
        with contextlib.suppress(requests.RequestException):
            requests.delete(self._url, timeout=10)

    def _send(self, path, **data):
        return requests.post(self._url + path, json=data, timeout=60).json()["value"]


@pytest.fixture
def webkit(tmp_path):
    port = free_port()
    environment = [f"HOME={tmp_path}", "WEBKIT_DISABLE_COMPOSITING_MODE=1"]
    command = ["xvfb-run", "-a", "env", *environment, "WebKitWebDriver", f"--port={port}"]
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as driver:
        wait_until(lambda: is_open(port))
        with contextlib.closing(WebKitSession(port)) as session:
            yield session
        os.killpg(driver.pid, signal.SIGTERM)


@pytest.mark.browser
def test_a_whole_game_by_clicks_in_webkit(start, webkit):
    def click(offer):
        webkit.click(f'.answer[data-offer="{offer}"][aria-disabled=false]')
        return game.reply()

    def pigs_x():
        pig = "document.querySelector('#walking-pig rect')"
        return webkit.evaluate(f"{pig}.getBoundingClientRect().x")

    port = free_port()
    wooden_race = ("--rules", "race", "--die", "real")
    game = start("play", "--text", "--json", "--board", "--port", port, *wooden_race)
    game.reply()
    game.type("less time")
    webkit.go_to(link_file.read())
    click("count-1")
    webkit.go_to(f"http://127.0.0.1:{port}/")  # It is paired now, so the plain address will do.
    click("pig")

    start_x = pigs_x()
    for _ in range(5):
        piece = click("pig")["game"]["positions"]["pig"]
        if piece >= 2:  # The page may still be drawing the first step.
            assert pigs_x() > start_x + 20
    click("drive")
    assert game.reply()["game"]["winner"] == 0
    assert click("enough")["asking"] is None
    assert webkit.find("#too-old") is None
