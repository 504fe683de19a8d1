"""This Flask app is the endpoint that Alexa calls when the skill runs on a host's own server."""

import ipaddress
import json
import logging
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from ask_sdk_core.skill import CustomSkill
from flask import Flask, request
from flask.typing import ResponseReturnValue

from skill.alexa.envelope import BadRequestError, id_of, invoke
from skill.alexa.verify import Verifier
from skill.saves.store import StoreError

MAX_BODY_BYTES = 128 * 1024
# A header that starts so was added by a proxy, or by a browser that a web page is driving.
FORWARDING_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "origin")

log = logging.getLogger(__name__)


def create_app(
    skill: Callable[[], CustomSkill], *, skill_id: str | None, verifier: Verifier | None
) -> Flask:
    """Returns the app. With no `verifier`, it answers only this computer.

    `skill` is called for each request, since nothing about a game lives in this process.
    """
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES

    @app.post("/")
    def alexa() -> ResponseReturnValue:
        if verifier is None:
            _refuse_all_but_this_computer()
        body = request.get_data()
        event = _parse(body)
        if skill_id and id_of(event, "application") != skill_id:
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
        return {"error": str(error)}, HTTPStatus.BAD_REQUEST

    @app.errorhandler(StoreError)
    def report_failed_erasure(error: StoreError) -> ResponseReturnValue:
        """Fails the event for a disabled skill. Every other request plays on without its save."""
        log.error("A disabled skill's save could not be erased. %s", error)
        return {"error": "the save could not be erased"}, HTTPStatus.INTERNAL_SERVER_ERROR

    return app


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _refuse_all_but_this_computer() -> None:
    is_forwarded = any(name.lower().startswith(FORWARDING_HEADERS) for name, _ in request.headers)
    hostname = urlsplit(f"//{request.host}").hostname or ""
    if is_forwarded or not is_loopback(hostname):
        raise BadRequestError("--no-verify takes no request through a proxy, or for another host")


def _parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise BadRequestError("the body is not JSON, or is nested too deeply") from error
