"""The self-hosted endpoint."""

import ipaddress
import json
import logging
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from ask_sdk_core.skill import CustomSkill
from flask import Flask, request
from flask.typing import ResponseReturnValue

from skill.alexa.envelope import BadRequestError, identity, invoke
from skill.alexa.verify import Verifier

MOST_BODY_BYTES = 128 * 1024
# A proxy adds one of these, or a browser that some web page is driving.
FROM_ELSEWHERE = ("forwarded", "x-forwarded-", "x-real-ip", "via", "origin")

log = logging.getLogger(__name__)


def create_app(
    skill: Callable[[], CustomSkill], *, skill_id: str | None, verifier: Verifier | None
) -> Flask:
    """`skill` is called for each request: nothing about a game lives in this process."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MOST_BODY_BYTES

    @app.post("/")
    def alexa() -> ResponseReturnValue:
        if verifier is None:
            _refuse_all_but_this_computer()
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


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _refuse_all_but_this_computer() -> None:
    passed_on = any(name.lower().startswith(FROM_ELSEWHERE) for name, _ in request.headers)
    if passed_on or not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
        raise BadRequestError("--no-verify takes no request through a proxy, or for another host")


def _parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise BadRequestError("the body is not JSON, or is nested too deeply") from error
