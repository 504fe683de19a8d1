"""The ask-sdk handlers turn a request into a command, and the reply into a response."""

import logging
import time
import traceback
from dataclasses import replace
from typing import Any

from ask_sdk_core.handler_input import HandlerInput
from ask_sdk_core.response_helper import ResponseFactory
from ask_sdk_core.skill import CustomSkill
from ask_sdk_core.skill_builder import SkillBuilder
from ask_sdk_core.utils import get_locale, get_supported_interfaces, get_user_id, is_request_type
from ask_sdk_model import Response

from skill import Intent, Options, Reply
from skill.alexa import screen
from skill.alexa.envelope import SKILL_DISABLED, to_command
from skill.alexa.ssml import SsmlRenderer
from skill.saves import form
from skill.saves.store import ErasurePostponedError, Store
from skill.saves.transaction import Session, Transaction, key_of
from skill.wordings import Cue, echo_wordings

log = logging.getLogger(__name__)


def build_skill(store: Store, seed: int | None = None) -> CustomSkill:
    """Returns the skill, which saves in `store`. A `seed` makes its games repeatable."""
    builder = SkillBuilder()
    is_skill_disabled = is_request_type(SKILL_DISABLED)

    @builder.request_handler(is_skill_disabled)
    def skill_disabled(handler_input: HandlerInput) -> Response:
        return _erase_the_save(handler_input, store)

    @builder.request_handler(lambda _: True)
    def any_other_request(handler_input: HandlerInput) -> Response:
        return _answer(handler_input, store, seed)

    def somebody_is_listening(handler_input: HandlerInput, _: Exception) -> bool:
        return not is_skill_disabled(handler_input)

    builder.exception_handler(somebody_is_listening)(_apologise)
    return builder.create()


def _erase_the_save(handler_input: HandlerInput, store: Store) -> Response:
    """Erases the household's save. The request fails unless the store has done so or will."""
    try:
        store.erase(key_of(str(get_user_id(handler_input))))
    except ErasurePostponedError as error:
        log.warning("A disabled skill's save will be erased as soon as possible. %s", error)
    return Response()


def _answer(handler_input: HandlerInput, store: Store, seed: int | None) -> Response:
    request = handler_input.request_envelope.request
    assert request is not None
    options = _options(handler_input, seed)
    now = int(request.timestamp.timestamp() if request.timestamp else time.time())
    transaction = Transaction(store, str(get_user_id(handler_input)), options, now)

    command = to_command(request)
    manager = handler_input.attributes_manager
    session = None
    if command.intent is not Intent.LAUNCH:
        session = _session_from(manager.session_attributes)
    revision_shown = getattr(request, "token", None)  # A tap says which save its picture was of.
    session, reply = transaction.answer(session, command, request.request_id, revision_shown)

    manager.session_attributes = {} if reply.forget else _attributes_of(session, reply)
    return _build_response(handler_input.response_builder, reply, session, options)


def _options(handler_input: HandlerInput, seed: int | None) -> Options:
    wordings = echo_wordings(str(get_locale(handler_input)))
    has_a_screen = bool(get_supported_interfaces(handler_input).alexa_presentation_apl)
    options = Options(wordings, on_echo=True, on_screen=has_a_screen)
    return options if seed is None else replace(options, seed=seed)


def _attributes_of(session: Session, reply: Reply) -> dict[str, Any]:
    """Returns the session attributes, which Alexa sends back with the next request."""
    return {"asking": reply.question.asking, "save": session.revision, **session.saved.plain}


def _session_from(attributes: Any) -> Session | None:
    """Decodes the session attributes.

    Returns None if the session is new or has ended, or if its attributes are damaged or were
    written by another release.
    """
    try:
        session = Session(form.from_plain(attributes), attributes.get("save"))
        is_under_way = session.state.sitting.opened and session.state.question.asking
    except form.MALFORMED:
        return None
    return session if is_under_way else None


def _build_response(
    builder: ResponseFactory, reply: Reply, session: Session, options: Options
) -> Response:
    to_ssml = SsmlRenderer(options.wordings)
    if reply.is_goodbye:
        return builder.speak(to_ssml(reply.parts)).set_should_end_session(True).response
    if options.on_screen:
        said_at_once, timer_seconds = screen.before_the_timer(reply)
        token = session.revision or "unsaved"
        builder.add_directive(screen.directive(reply, said_at_once, timer_seconds, token))
        if timer_seconds:
            # With no reprompt the microphone stays closed, and the session stays open.
            return builder.speak(to_ssml(said_at_once)).response
    return builder.speak(to_ssml(reply.parts)).ask(to_ssml(reply.reprompt)).response


def _apologise(handler_input: HandlerInput, exception: Exception) -> Response:
    """Logs a fault and says sorry. It drops the session, so the next request reads the save."""
    # The exception's message could quote a slot, so only its type and place are logged.
    place = "".join(traceback.format_tb(exception.__traceback__))
    log.error("%s while answering a request\n%s", type(exception).__name__, place)
    handler_input.attributes_manager.session_attributes = {}
    wordings = echo_wordings(str(get_locale(handler_input)))
    to_ssml = SsmlRenderer(wordings)
    apology = to_ssml(wordings.render([Cue("mishap")]))
    return handler_input.response_builder.speak(apology).ask(apology).response
