"""The board's Flask app serves the page, answers its requests, and turns everybody else away."""

import contextlib
from typing import Any

from flask import Blueprint, Flask, Response, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest, Forbidden

from offline_voice.screens import LABELS
from offline_voice.screens.board.board import Board
from offline_voice.screens.board.server import BoardServer, is_this_computer
from offline_voice.screens.board.system_menu import SystemMenu
from offline_voice.understanding import players
from skill import UserError, offline_wordings
from skill.command import Command, Via, parse_tap

BOARD_LABELS = LABELS["board"]
MOST_REQUEST_BYTES = 2000
# The page for an unpaired browser needs these files. Nothing else is served without the secret.
PUBLIC_PATHS = ("/static/unpaired.css", "/static/unpaired.js")
NO_CONTENT = ("", 204)


def create_app(board: Board, menu: SystemMenu, server: BoardServer, how_to_restart: str) -> Flask:
    """Makes the app. The page shows `how_to_restart` once the game has stopped."""
    app = Flask(__name__)
    app.logger.addFilter(server.access.hide_secret)
    app.config["MAX_CONTENT_LENGTH"] = MOST_REQUEST_BYTES
    # Any other Host is some site whose name has been pointed at this computer.
    app.config["TRUSTED_HOSTS"] = server.hosts
    app.before_request(lambda: _check_access(server))
    app.after_request(_add_privacy_headers)
    app.register_error_handler(Forbidden, _unpaired_page)
    app.register_error_handler(UserError, _problem_as_json)
    app.register_blueprint(_paired_routes(board, menu, server, how_to_restart))
    return app


def _paired_routes(
    board: Board, menu: SystemMenu, server: BoardServer, how_to_restart: str
) -> Blueprint:
    """Makes the routes beneath `/<secret>/`. The page reaches them by relative addresses."""
    routes = Blueprint("paired", __name__, static_folder="static", url_prefix="/<secret>")

    @routes.url_value_preprocessor
    def keep_the_secret_from_the_views(_endpoint: str | None, values: Any) -> None:
        del values["secret"]

    @routes.get("/")
    def page() -> ResponseReturnValue:
        labels = BOARD_LABELS | {
            "how_to_restart": how_to_restart,
            "colours": offline_wordings().children(),
        }
        return render_template("board.html", figures=LABELS["figures"], labels=labels)

    @routes.get("/state")
    def state() -> ResponseReturnValue:
        next_state = board.state_after(request.args.get("after", ""))
        if not _is_paired(server):  # It may have been unpaired while it waited.
            raise Forbidden
        return next_state

    @routes.post("/tap")
    def tap() -> ResponseReturnValue:
        body = _json_body()
        if not board.tap(body.get("step"), _tapped_choice(body)):
            raise UserError(BOARD_LABELS["tap_too_late"])
        return NO_CONTENT

    @routes.get("/system")
    def system_status() -> ResponseReturnValue:
        return menu.status() | {"on_this_computer": _is_from_this_computer()}

    @routes.post("/system")
    def system_action() -> ResponseReturnValue:
        body = _json_body()
        is_local = _is_from_this_computer()
        menu.perform(body.get("action"), body.get("value"), from_this_computer=is_local)
        return NO_CONTENT

    @routes.get("/devices")
    def devices() -> ResponseReturnValue:
        return menu.devices()

    @routes.post("/ticket")
    def ticket() -> ResponseReturnValue:
        if not _is_from_this_computer():  # A ticket would let a tablet outlast being unpaired.
            raise UserError(BOARD_LABELS["menu"]["not_here"])
        return {"ticket": server.access.issue_ticket()}

    return routes


def _check_access(server: BoardServer) -> ResponseReturnValue | None:
    """Lets a paired request through, redirects one with a ticket, and refuses any other."""
    own_origin = f"http://{request.host}"
    if request.origin not in (None, own_origin):
        raise Forbidden
    if _is_paired(server) or request.path in PUBLIC_PATHS:
        return None
    ticket = _first_path_segment()
    if _is_from_this_computer() and server.access.redeem_ticket(ticket):
        return redirect(request.path.replace(ticket, server.access.secret, 1))
    raise Forbidden


def _is_paired(server: BoardServer) -> bool:
    # A tablet's connection may still be open after sharing has been turned off.
    may_connect = _is_from_this_computer() or server.is_shared
    return may_connect and server.access.is_the_secret(_first_path_segment())


def _is_from_this_computer() -> bool:
    return is_this_computer(request.remote_addr)


def _first_path_segment() -> str:
    return request.path.split("/")[1]


def _add_privacy_headers(response: Response) -> Response:
    """Keeps other sites out of the page, and keeps its link and its names from leaving it."""
    response.headers["Content-Security-Policy"] = "default-src 'self'; frame-ancestors 'none'"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cache-Control"] = "no-store"
    return response


def _unpaired_page(_error: Forbidden) -> ResponseReturnValue:
    return render_template("unpaired.html", labels=BOARD_LABELS), 403


def _problem_as_json(error: UserError) -> ResponseReturnValue:
    return {"problem": str(error)}, 409


def _json_body() -> dict[str, Any]:
    try:
        body = request.get_json()
    except RecursionError as error:  # It is nested too deeply.
        raise BadRequest from error
    if not isinstance(body, dict):
        raise BadRequest
    return body


def _tapped_choice(body: dict[str, Any]) -> Command | str:
    """Reads a tap: the name of an offer, or from the menu the children's names or a command."""
    match body:
        case {"offer": str(offer)}:
            return offer
        case {"names": list(names)} if names and all(isinstance(name, str) for name in names):
            evenly_spaced = tuple(" ".join(name.split()) for name in names)
            return players.named(evenly_spaced, Via.TAPPED)
        case {"command": str(words)}:
            with contextlib.suppress(LookupError):
                return parse_tap(words)
    raise BadRequest
