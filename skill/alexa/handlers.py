"""The ask-sdk handlers: a request becomes a command, and the reply becomes a response."""

import contextlib
import logging
import time
import traceback
from dataclasses import replace
from typing import Any

from ask_sdk_core.handler_input import HandlerInput
from ask_sdk_core.skill import CustomSkill
from ask_sdk_core.skill_builder import SkillBuilder
from ask_sdk_core.utils import (
    get_locale,
    get_request_type,
    get_supported_interfaces,
    get_user_id,
    is_request_type,
)
from ask_sdk_model import Response

from skill import Intent, Options
from skill.alexa import screen
from skill.alexa.envelope import SKILL_DISABLED, to_command
from skill.alexa.ssml import Speech
from skill.saves import form
from skill.saves.store import Store
from skill.saves.transaction import Session, Transaction, key_of
from skill.wordings import Cue, echo_wordings

log = logging.getLogger(__name__)


def build_skill(store: Store, seed: int | None = None) -> CustomSkill:
    builder = SkillBuilder()

    @builder.request_handler(is_request_type(SKILL_DISABLED))
    def disabled(handler_input: HandlerInput) -> Response:
        store.erase(key_of(str(get_user_id(handler_input))))
        return Response()

    @builder.request_handler(lambda _: True)
    def anything_else(handler_input: HandlerInput) -> Response:
        return _answer(handler_input, store, seed)

    builder.exception_handler(lambda *_: True)(_apologise)
    return builder.create()


def _answer(handler_input: HandlerInput, store: Store, seed: int | None) -> Response:
    request, manager = handler_input.request_envelope.request, handler_input.attributes_manager
    assert request is not None
    on_screen = bool(get_supported_interfaces(handler_input).alexa_presentation_apl)
    options = Options(echo_wordings(str(request.locale)), on_echo=True, on_screen=on_screen)
    if seed is not None:
        options = replace(options, seed=seed)
    now = int(request.timestamp.timestamp() if request.timestamp else time.time())
    transaction = Transaction(store, str(get_user_id(handler_input)), options, now)

    command, shown = to_command(request), getattr(request, "token", None)
    before = None if command.intent is Intent.LAUNCH else _session(manager.session_attributes)
    session, reply = transaction.answer(before, command, request.request_id, shown)

    attributes = {"asking": reply.question.asking, "save": session.mark, **session.saved.plain}
    manager.session_attributes = {} if reply.forget else attributes
    builder, speech = handler_input.response_builder, Speech(options.wordings)
    if reply.is_goodbye:
        return builder.speak(speech(reply.parts)).set_should_end_session(True).response
    if on_screen:
        said, wait = screen.before_the_timer(reply)
        builder.add_directive(screen.directive(reply, said, wait, session.mark or "unsaved"))
        if wait:  # The microphone stays closed, and the session open.
            return builder.speak(speech(said)).response
    return builder.speak(speech(reply.parts)).ask(speech(reply.reprompt)).response


def _session(attributes: Any) -> Session | None:
    """None if it is new or has ended, or its attributes are damaged or another release's."""
    with contextlib.suppress(*form.MALFORMED):
        session = Session(form.from_plain(attributes), attributes.get("save"))
        if session.state.sitting.opened and session.state.question.asking:
            return session
    return None


def _apologise(handler_input: HandlerInput, exception: Exception) -> Response:
    """Drops the session's state, so that the next request starts from the save."""
    # The exception's message could quote a slot, so only its type and place are logged.
    place = "".join(traceback.format_tb(exception.__traceback__))
    log.error("%s while answering a request\n%s", type(exception).__name__, place)
    if get_request_type(handler_input) == SKILL_DISABLED:
        return Response()
    handler_input.attributes_manager.session_attributes = {}
    words = echo_wordings(str(get_locale(handler_input)))
    apology = Speech(words)(words.render([Cue("mishap")]))
    return handler_input.response_builder.speak(apology).ask(apology).response
