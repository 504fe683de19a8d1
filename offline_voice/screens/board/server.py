"""Serves the page to this computer, or with a secret to the home network."""

import threading
from typing import Any

from flask import Blueprint, Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from offline_voice.screens import LABELS
from offline_voice.screens.board.computer import Computer
from offline_voice.screens.board.door import Door, is_here
from offline_voice.understanding import players
from skill import UserError
from skill.command import Command, Intent, Via, tap
from skill.serving import listen

THREADS, MOST_CONNECTIONS = 16, 200
WORDS = LABELS["board"]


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


def create_app(door: Door, computer: Computer, play_on: str = "") -> Flask:
    """`play_on` says how to start the game again."""
    board = computer.board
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

    @app.errorhandler(LookupError)
    @app.errorhandler(RecursionError)
    @app.errorhandler(TypeError)
    def refuse_nonsense(_: Exception) -> ResponseReturnValue:
        return BadRequest().get_response()

    @page.get("/")
    def board_page() -> ResponseReturnValue:
        words = WORDS | {"play_on": play_on}
        return render_template("board.html", figures=LABELS["figures"], words=words)

    @page.get("/state")
    def state() -> ResponseReturnValue:
        news = board.state_after(request.args.get("after", ""))
        refuse_strangers()  # It may have been unpaired while it waited.
        return news

    @page.post("/tap")
    def tapped() -> ResponseReturnValue:
        choice = _choice(body := request.get_json())
        if not board.tap(body.get("step"), choice):
            raise UserError(WORDS["tap_too_late"])
        return "", 204

    @page.get("/computer")
    def computers_news() -> ResponseReturnValue:
        return computer.news() | {"code": door.code, "here": is_here(request.remote_addr)}

    @page.post("/computer")
    def chore() -> ResponseReturnValue:
        body = request.get_json()
        computer.do(body["chore"], body.get("value"), here=is_here(request.remote_addr))
        return "", 204

    page.add_url_rule("/devices", view_func=computer.devices)
    app.register_blueprint(page)
    app.register_blueprint(page, name="paired", url_prefix="/<secret>")
    return app


def serve(door: Door, computer: Computer, play_on: str) -> None:
    """In the background, for as long as the program runs."""
    app = create_app(door, computer, play_on)
    listening = door.bind(shared=door.locked_here)
    server = listen(app, MOST_CONNECTIONS, sockets=[listening], threads=THREADS)

    def listen_anew(shared: bool) -> None:
        server.del_channel()
        server.socket.close()
        try:
            server.set_socket(door.bind(shared=shared))
        except UserError as error:
            computer.board.show_problem(str(error))
            server.set_socket(door.bind(shared=not shared))
        server.socket.setblocking(False)

    def forget() -> None:
        computer.last_heard = ""
        door.pair()
        if door.locked_here:
            door.announce()

    computer.share = lambda shared: server.trigger.pull_trigger(lambda: listen_anew(shared))
    computer.board.on_forget = forget
    threading.Thread(target=server.run, daemon=True).start()
    door.announce()
