"""Serves the page to this computer, or with a secret to the home network."""

import io
import os
import secrets
import socket
import sys
import threading
import webbrowser
from dataclasses import dataclass
from typing import Any

import segno
from flask import Blueprint, Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from offline_voice.home import COMMAND, pairing
from offline_voice.screens import LABELS
from offline_voice.screens.board.board import Board
from offline_voice.table.events import Inputs
from offline_voice.understanding import players
from skill import UserError
from skill.command import Command, Intent, Via, tap
from skill.serving import listen

LOOPBACK = "127.0.0.1"
THREADS, MOST_CONNECTIONS = 16, 200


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


def _choice(body: Any) -> Command | str:
    match body:
        case {"offer": str(name)}:
            return name
        case {"names": [*given]}:
            names = tuple(" ".join(str(name).split()) for name in given)
            try:
                players.check(names)
            except UserError:
                return Command(Intent.PLAYERS, Via.TAPPED, names=names or ("",))
            return Command(Intent.PLAYERS, Via.TAPPED, number=len(names), names=names)
        case {"command": str(words)}:
            return tap(words)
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
    def tapped() -> ResponseReturnValue:
        try:
            body = request.get_json()
            if isinstance(body, dict) and "drop" in body:
                board.drop_word(body["drop"])
                return "", 204
            choice = _choice(body)
        except (LookupError, RecursionError) as error:
            raise BadRequest from error
        return "", 204 if board.tap(body.get("step"), choice) else 409

    app.register_blueprint(page, url_prefix="/<secret>" if door.secret else "")
    return app


def serve(inputs: Inputs, port: int, *, lan: bool) -> Board:
    """In the background, for as long as the program runs."""
    try:
        listening = socket.create_server(("0.0.0.0" if lan else LOOPBACK, port))
    except OSError as error:
        raise UserError(f"The board cannot use port {port}. Choose another with --port.") from error
    hosts = [*pairing.addresses(), LOOPBACK] if lan else [LOOPBACK]
    door = Door(hosts, listening.getsockname()[1], pairing.secret() if lan else None)

    def pair_anew() -> None:
        door.secret = pairing.secret()
        _announce(door)

    board = Board(inputs)
    if lan:
        board.on_forget = pair_anew
    app = create_app(board, door)
    run = listen(app, MOST_CONNECTIONS, sockets=[listening], threads=THREADS)
    threading.Thread(target=run, daemon=True).start()
    threading.Thread(target=_open_browser, args=(board, door.link(LOOPBACK)), daemon=True).start()
    _announce(door)
    return board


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
