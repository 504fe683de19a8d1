"""Serves the page to this computer, or with a secret to the home network."""

import contextlib
import io
import logging
import os
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import segno
from flask import Blueprint, Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest
from werkzeug.serving import make_server

from offline_voice import UserError
from offline_voice.home.invocation import COMMAND
from offline_voice.screens.board import pairing
from offline_voice.screens.board.board import Board
from offline_voice.screens.labels import LABELS
from offline_voice.table.events import Inputs
from offline_voice.understanding import players
from skill.command import Command, Intent, Via, from_slots

LOOPBACK = "127.0.0.1"
TAPPABLE = {intent.name.lower(): intent for intent in Intent if not intent.is_event}


@dataclass
class Door:
    """Where the page is. With a secret, every address begins with it."""

    hosts: list[str]
    port: int = 80
    secret: str | None = None

    def link(self, host: str | None = None) -> str:
        return (
            f"http://{host or self.hosts[0]}:{self.port}/{f'{self.secret}/' if self.secret else ''}"
        )


def _command(tap: Any) -> Command:
    match tap:
        case {"intent": "players", "names": [*given]}:
            names = tuple(" ".join(str(name).split()) for name in given)
            try:
                players.check(names)
            except UserError:
                return Command(Intent.PLAYERS, Via.TAPPED, names=names or ("",))
            return Command(Intent.PLAYERS, Via.TAPPED, number=len(names), names=names)
        case {"intent": str(name), **slots} if name in TAPPABLE:
            return from_slots(
                TAPPABLE[name], {str(k): str(v) for k, v in slots.items()}, Via.TAPPED
            )
    raise BadRequest


def create_app(board: Board, door: Door) -> Flask:
    app, page = Flask(__name__, static_folder=None), Blueprint("page", __name__, "static")
    # Any other Host is some site whose name has been pointed at this computer.
    app.config.update(TRUSTED_HOSTS=[*door.hosts, "localhost"], MAX_CONTENT_LENGTH=2000)

    @app.url_value_preprocessor
    def drop_the_secret(_: str | None, values: dict[str, Any] | None) -> None:
        (values or {}).pop("secret", None)

    @app.before_request
    def refuse_strangers() -> None:
        given = request.path.split("/")[1].encode(errors="replace")
        unpaired = door.secret and not secrets.compare_digest(given, door.secret.encode())
        if unpaired or request.origin not in (None, f"http://{request.host}"):
            abort(403, LABELS["board"]["unpaired"])

    @app.after_request
    def keep_to_itself(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = "default-src 'self'; frame-ancestors 'none'"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"
        return response

    @page.get("/")
    def board_page() -> ResponseReturnValue:
        again = f"{COMMAND} play --board{' --lan' * bool(door.secret)}"
        words = LABELS["board"] | {"play_on": LABELS["board"]["play_on"].format(command=again)}
        code = door.secret and segno.make(door.link()).svg_inline(omitsize=True, light="#fff")
        return render_template("board.html", figures=LABELS["figures"], words=words, code=code)

    @page.get("/state")
    def state() -> ResponseReturnValue:
        news = board.state_after(request.args.get("after", ""))
        refuse_strangers()  # It may have been unpaired while it waited.
        return news

    @page.post("/tap")
    def tap() -> ResponseReturnValue:
        body = request.get_json()
        command = _command(body)
        return "", 204 if board.tap(body.get("step"), command) else 409

    app.register_blueprint(page, url_prefix="/<secret>" if door.secret else "")
    return app


@contextlib.contextmanager
def serving(inputs: Inputs, port: int, *, lan: bool) -> Iterator[Board]:
    bound = "0.0.0.0" if lan else LOOPBACK
    try:
        listening = socket.create_server((bound, port))
    except OSError as error:
        raise UserError(f"The board cannot use port {port}. Choose another with --port.") from error
    hosts = [*pairing.addresses(), LOOPBACK] if lan else [LOOPBACK]
    door = Door(hosts, listening.getsockname()[1], pairing.secret() if lan else None)

    def pair_anew() -> None:
        if lan:
            door.secret = pairing.secret()
            _announce(door)

    board = Board(inputs, pair_anew)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with listening:
        app = create_app(board, door)
        server = make_server(bound, port, app, threaded=True, fd=listening.fileno())
    threading.Thread(target=server.serve_forever, daemon=True).start()
    threading.Thread(target=_open_browser, args=(board, door.link(LOOPBACK)), daemon=True).start()
    _announce(door)
    try:
        yield board
    finally:
        server.shutdown()


def _announce(door: Door) -> None:
    code = io.StringIO()
    if door.secret:
        segno.make(door.link()).terminal(code, compact=True, border=2)
    words = LABELS["terminal"]["scan" if door.secret else "board"]
    print(code.getvalue() + words.format(link=door.link()), file=sys.stderr, flush=True)


def _open_browser(board: Board, url: str) -> None:
    """Unless a page from last time comes back, or the browser would take over the terminal."""
    desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if desktop and sys.stderr.isatty() and not board.visited.wait(1.2):
        webbrowser.open(url)
