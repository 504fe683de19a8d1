"""Starting the board, and the browser: on this game, on one that is running, or on a problem."""

import contextlib
import html
import os
import sys
import threading
import time
import webbrowser

from flask import Response
from werkzeug.serving import make_server

from offline_voice.home import COMMAND, LINK_FILE, data_folder
from offline_voice.screens.board.board import Board
from offline_voice.screens.board.computer import Computer
from offline_voice.screens.board.door import LOOPBACK, Door
from offline_voice.screens.board.server import WORDS, create_app
from offline_voice.table.inputs import Inputs
from skill import UserError

RETURNING_SECONDS, STARTING_SECONDS, FETCHING_SECONDS = 1.2, 8, 60


def prepare_the_board(inputs: Inputs, port: int, *, lan: bool) -> Computer:
    computer = Computer(inputs, Door(port, lan=lan))
    computer.follow_the_log()
    return computer


def open_the_board(computer: Computer, *, by_icon: bool) -> None:
    door = computer.door
    again = f"{COMMAND} play --board{' --lan' * door.lan} --port {door.port}"
    app = create_app(
        computer, WORDS["restart_by_icon" if by_icon else "restart"].format(command=again)
    )
    try:
        door.open(app)
    except UserError:
        if not by_icon:
            raise
        door.port = 0  # Nobody can choose another, so any will do.
        door.open(app)
    arguments = (door.link(), computer.board, by_icon)
    threading.Thread(target=_open_browser, args=arguments, daemon=True).start()


def _open_browser(link: str, board: Board, by_icon: bool) -> None:
    """Unless a page from last time comes back, or the browser would take over the terminal."""
    desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if by_icon or (desktop and sys.stderr.isatty() and not board.visited.wait(RETURNING_SECONDS)):
        webbrowser.open(link)


def show_the_running_game() -> bool:
    """False if it has no board. One that is only just starting gets a moment."""
    for _ in range(STARTING_SECONDS):
        with contextlib.suppress(OSError, ValueError):
            return webbrowser.open((data_folder() / LINK_FILE).read_text("ascii").strip())
        time.sleep(1)
    return False


def show_problem(text: str) -> None:
    """Returns once the page has been fetched."""
    page = Response(WORDS["problem_page"].format(problem=html.escape(text)))
    seen = threading.Event()
    page.call_on_close(seen.set)
    server = make_server(LOOPBACK, 0, page, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    link = f"http://{LOOPBACK}:{server.server_port}/"
    threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    seen.wait(FETCHING_SECONDS)
