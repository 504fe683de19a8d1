"""The self-hosted endpoint."""

import json
import logging
from collections.abc import Callable
from typing import Any

from ask_sdk_core.skill import CustomSkill
from cheroot.wsgi import Server
from flask import Flask, request
from flask.typing import ResponseReturnValue

from skill.alexa.envelope import BadRequestError, identity, invoke
from skill.alexa.verify import Verifier

MOST_BODY_BYTES = 128 * 1024

log = logging.getLogger(__name__)


def create_app(
    skill: Callable[[], CustomSkill], *, skill_id: str | None, verifier: Verifier | None
) -> Flask:
    """`skill` is called for each request: nothing about a game lives in this process."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MOST_BODY_BYTES

    @app.post("/")
    def alexa() -> ResponseReturnValue:
        body = request.get_data()
        event = _parse(body)
        if skill_id and identity(event, "application") != skill_id:
            raise BadRequestError("the request is for another skill id")
        if verifier:
            verifier.check(request.headers, body, event)  # type: ignore[arg-type]
        return invoke(skill(), event)

    @app.get("/health")
    def health() -> ResponseReturnValue:
        return {"status": "ok"}

    @app.errorhandler(BadRequestError)
    def refuse(error: BadRequestError) -> ResponseReturnValue:
        log.warning("Refused a request: %s.", error)
        return {"error": str(error)}, 400

    return app


def _parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise BadRequestError("the body is not JSON, or is nested too deeply") from error


def listen(app: Flask, host: str, port: int) -> Callable[[], None]:
    """Binds the port, and returns the function that serves until interrupted."""
    server = Server((host, port), app, numthreads=8, request_queue_size=1024, timeout=10)
    server.max_request_header_size = MOST_BODY_BYTES
    server.keep_alive_conn_limit = 500
    server.prepare()

    def serve() -> None:
        try:
            server.serve()
        finally:
            server.stop()

    return serve
