"""Shows each reply to the page, and turns its taps into commands."""

import contextlib
import logging
import os
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator
from typing import Any

from flask import Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.serving import make_server

from offline_voice import UserError
from offline_voice.events import Inputs, Tapped
from offline_voice.labels import LABELS
from offline_voice.views import Exchange
from skill.command import Command, Intent, Via, from_slots
from skill.questions import Question
from skill.reply import Reply
from skill.words import Sound

HOST = "127.0.0.1"
POLL_SECONDS = 20
TAPPABLE = {intent.name.lower(): intent for intent in Intent if not intent.is_event}


class Board:
    """A view whose state waits to be collected."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._changed = threading.Condition()
        self._state: dict[str, Any] = {"version": "", "listening": False}
        self._reply: Reply | None = None
        self.visited = threading.Event()
        self.collected = threading.Event()

    def show(self, exchange: Exchange) -> None:
        reply = exchange.reply
        with self._changed:
            self._reply = reply
            self._publish(
                **exchange.as_json(),
                step=secrets.token_hex(8),
                children=reply.scene.children,
                picks=reply.scene.picks,
                driving=reply.question is Question.DRIVING,
                rolled=reply.scene.rolled,
                current=reply.scene.current,
                sounds=[part.name for part in reply.parts if isinstance(part, Sound)],
            )

    def show_listening(self, listening: bool) -> None:
        with self._changed:
            self._publish(listening=listening)

    def state_after(self, version: str) -> dict[str, Any]:
        self.visited.set()
        with self._changed:
            self._changed.wait_for(
                lambda: self._state["version"] not in ("", version), POLL_SECONDS
            )
            self.collected.set()
            return self._state

    def tap(self, step: object, command: Command) -> bool:
        """False if the page was showing an older question."""
        with self._changed:
            if self._reply is None or step != self._state["step"]:
                return False
            self._inputs.put(Tapped(command, answers=self._reply))
            return True

    def _publish(self, **news: Any) -> None:
        self._state = {**self._state, **news, "version": secrets.token_hex(8)}
        self.collected.clear()
        self._changed.notify_all()


def create_app(board: Board) -> Flask:
    app = Flask(__name__)
    # Any other Host is some site whose name has been pointed at this computer.
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=1000)

    @app.before_request
    def refuse_other_sites() -> None:
        if request.origin not in (None, f"http://{request.host}"):
            abort(403)

    @app.after_request
    def keep_to_itself(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = "default-src 'self'; frame-ancestors 'none'"
        response.headers["Cache-Control"] = "no-store"
        return response

    @app.get("/")
    def page() -> ResponseReturnValue:
        return render_template("board.html", figures=LABELS["figures"], words=LABELS["board"])

    @app.get("/state")
    def state() -> ResponseReturnValue:
        return board.state_after(request.args.get("after", ""))

    @app.post("/tap")
    def tap() -> ResponseReturnValue:
        match request.get_json():
            case {"step": step, "intent": str(name), **slots} if name in TAPPABLE:
                command = from_slots(
                    TAPPABLE[name], {str(k): str(v) for k, v in slots.items()}, Via.TAPPED
                )
                return "", 204 if board.tap(step, command) else 409
        return "", 400

    return app


@contextlib.contextmanager
def serving(inputs: Inputs, port: int) -> Iterator[Board]:
    board = Board(inputs)
    try:
        listening = socket.create_server((HOST, port))
    except OSError as error:
        raise UserError(f"The board cannot use port {port}. Choose another with --port.") from error
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with listening:
        server = make_server(HOST, port, create_app(board), threaded=True, fd=listening.fileno())
        url = f"http://{HOST}:{listening.getsockname()[1]}/"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    threading.Thread(target=_open_browser, args=(board, url), daemon=True).start()
    print(f"The picture board is at {url}", file=sys.stderr, flush=True)
    try:
        yield board
    finally:
        if board.visited.is_set():
            board.collected.wait(1)  # Let the page show the goodbye.
        server.shutdown()


def _open_browser(board: Board, url: str) -> None:
    """Unless a page from last time comes back, or the browser would take over the terminal."""
    desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if desktop and sys.stderr.isatty() and not board.visited.wait(1.2):
        webbrowser.open(url)
