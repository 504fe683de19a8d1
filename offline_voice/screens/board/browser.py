"""This module opens the browser: on this game, on one that is running, or on a problem.

Every account can read the browser's command line, so the secret is never put there.
"""

import html
import os
import sys
import threading
import time
import webbrowser
from urllib.parse import urljoin

from flask import Response
from werkzeug.serving import make_server

from offline_voice.screens import LABELS
from offline_voice.screens.board import link_file
from offline_voice.screens.board.board import Board
from offline_voice.screens.board.server import LOOPBACK, BoardServer
from skill import UserError

RECONNECT_SECONDS = 1.2  # A page that was left open last time comes back within this time.
START_UP_SECONDS = 8  # A game that is only just starting gets this long to serve its board.
FETCH_SECONDS = 60  # The browser gets this long to fetch the page about a problem.


def show_this_game(server: BoardServer) -> None:
    webbrowser.open(server.new_ticket_link())


def show_this_game_if_wanted(server: BoardServer, board: Board) -> None:
    """Opens the board for somebody at a desktop's terminal, unless a page is open already."""
    if not (_has_desktop() and sys.stderr.isatty()):
        return
    page_came_back = board.visited.wait(RECONNECT_SECONDS)
    if not page_came_back:
        show_this_game(server)


def _has_desktop() -> bool:
    """Says whether there are windows. Without them, a browser would take over the terminal."""
    return sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ


def show_the_running_game() -> bool:
    """Opens the board of the game that another process is running, and says whether it could."""
    for _ in range(START_UP_SECONDS):
        ticket_link = _ask_for_a_ticket_link()
        if ticket_link is not None:
            return webbrowser.open(ticket_link)
        time.sleep(1)
    return False


def _ask_for_a_ticket_link() -> str | None:
    """Gets a ticket from the running game. It returns None if that has no board, or none yet."""
    import requests  # It is slow to load, and only a second double-click needs it.

    link = link_file.read()
    if link is None:
        return None
    with requests.Session() as session:
        session.trust_env = False  # A proxy must not be sent the secret.
        try:
            ticket = session.post(f"{link}ticket", timeout=START_UP_SECONDS).json()["ticket"]
        except (requests.RequestException, KeyError):
            return None
    return urljoin(link, f"/{ticket}/")


def show_problem(error: Exception) -> None:
    """Shows why the game could not start, and returns once the browser has fetched the page."""
    problem = html.escape(_without_names(error))
    page = Response(LABELS["board"]["problem_page"].format(problem=problem))
    fetched = threading.Event()
    page.call_on_close(fetched.set)

    server = make_server(LOOPBACK, 0, page, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    link = f"http://{LOOPBACK}:{server.server_port}/"
    threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    fetched.wait(FETCH_SECONDS)


def _without_names(error: Exception) -> str:
    """Describes an error for a page that any account can fetch.

    A `UserError` has our own words. The message of any other error could quote a child's name.
    """
    if isinstance(error, UserError):
        return str(error)
    return str(LABELS["board"]["fault"].format(kind=type(error).__name__))
