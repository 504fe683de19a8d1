"""The page and its requests, for this computer, or with a secret for the home network."""

import contextlib
from typing import Any

from flask import Blueprint, Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from offline_voice.screens import LABELS
from offline_voice.screens.board.computer import Computer
from offline_voice.screens.board.door import is_here
from offline_voice.understanding import players
from skill import UserError, offline_wordings
from skill.command import Command, Via, parse_tap

WORDS = LABELS["board"]


def _posted() -> dict[str, Any]:
    with contextlib.suppress(RecursionError):
        if isinstance(body := request.get_json(), dict):
            return body
    raise BadRequest


def _choice(body: dict[str, Any]) -> Command | str:
    match body:
        case {"offer": str(name)}:
            return name
        case {"names": [*names]} if names and all(isinstance(name, str) for name in names):
            return players.named(tuple(" ".join(name.split()) for name in names), Via.TAPPED)
        case {"command": str(words)}:
            with contextlib.suppress(LookupError):
                return parse_tap(words)
    raise BadRequest


def create_app(computer: Computer, restarting: str) -> Flask:
    """`restarting` says how to start the game again."""
    board, door = computer.board, computer.door
    app, page = Flask(__name__, static_folder=None), Blueprint("page", __name__, "static")
    # Any other Host is some site whose name has been pointed at this computer.
    app.config.update(TRUSTED_HOSTS=door.hosts, MAX_CONTENT_LENGTH=2000)

    @app.url_value_preprocessor
    def drop_the_secret(_: str | None, values: dict[str, Any] | None) -> None:
        (values or {}).pop("secret", None)

    @app.before_request
    def refuse_strangers() -> None:
        admitted = door.admits(request.remote_addr, request.path.split("/")[1])
        if not admitted or request.origin not in (None, f"http://{request.host}"):
            abort(403, WORDS["unpaired"])

    @app.after_request
    def keep_to_itself(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = "default-src 'self'; frame-ancestors 'none'"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"
        return response

    @app.errorhandler(UserError)
    def explain(error: UserError) -> ResponseReturnValue:
        return {"problem": str(error)}, 409

    @page.get("/")
    def board_page() -> ResponseReturnValue:
        words = WORDS | {"restarting": restarting, "colours": offline_wordings().children()}
        return render_template("board.html", figures=LABELS["figures"], words=words)

    @page.get("/state")
    def state() -> ResponseReturnValue:
        news = board.state_after(request.args.get("after", ""))
        refuse_strangers()  # It may have been unpaired while it waited.
        return news

    @page.post("/tap")
    def tapped() -> ResponseReturnValue:
        choice = _choice(body := _posted())
        if not board.tap(body.get("step"), choice):
            raise UserError(WORDS["tap_too_late"])
        return "", 204

    @page.get("/computer")
    def computers_news() -> ResponseReturnValue:
        return computer.news() | {"here": is_here(request.remote_addr)}

    @page.post("/computer")
    def chore() -> ResponseReturnValue:
        body = _posted()
        computer.do(body.get("chore"), body.get("value"), here=is_here(request.remote_addr))
        return "", 204

    page.add_url_rule("/devices", view_func=computer.devices)
    app.register_blueprint(page)
    app.register_blueprint(page, name="paired", url_prefix="/<secret>")
    return app
