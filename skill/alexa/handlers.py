"""The ask-sdk handlers: a request becomes a command, and the reply becomes a response."""

import logging
import time
import traceback
from dataclasses import replace

from ask_sdk_core.dispatch_components import AbstractExceptionHandler, AbstractRequestHandler
from ask_sdk_core.handler_input import HandlerInput
from ask_sdk_core.skill import CustomSkill
from ask_sdk_core.skill_builder import SkillBuilder
from ask_sdk_core.utils import get_locale, get_request_type, get_user_id
from ask_sdk_model import Response

from skill.alexa.attributes import from_attributes, to_attributes
from skill.alexa.envelope import SKILL_DISABLED, to_command
from skill.alexa.ssml import to_ssml
from skill.command import Intent
from skill.options import Options
from skill.saves.keeper import Keeper, key_of
from skill.saves.store import Store
from skill.words import Cue, echo_words

log = logging.getLogger(__name__)


def build_skill(store: Store, seed: int | None = None) -> CustomSkill:
    builder = SkillBuilder()
    builder.add_request_handler(DisabledHandler(store))
    builder.add_request_handler(DialogueHandler(store, seed))
    builder.add_exception_handler(MishapHandler())
    return builder.create()


class DialogueHandler(AbstractRequestHandler):
    def __init__(self, store: Store, seed: int | None) -> None:
        self._store, self._seed = store, seed

    def can_handle(self, handler_input: HandlerInput) -> bool:
        return True

    def handle(self, handler_input: HandlerInput) -> Response:
        request, manager = handler_input.request_envelope.request, handler_input.attributes_manager
        assert request is not None
        options = Options(echo_words(str(request.locale)), on_echo=True)
        if self._seed is not None:
            options = replace(options, seed=self._seed)
        now = int(request.timestamp.timestamp() if request.timestamp else time.time())
        keeper = Keeper(self._store, str(get_user_id(handler_input)), options, now)

        command, session = to_command(request), None
        if command.intent is not Intent.LAUNCH:
            session = from_attributes(manager.session_attributes, options)
        request_id = None if command.intent is Intent.LAUNCH else request.request_id
        session, reply = keeper.answer(session, command, request_id)

        manager.session_attributes = {} if reply.forget else to_attributes(session)
        builder = handler_input.response_builder.speak(to_ssml(reply.parts))
        if reply.question is None:
            return builder.set_should_end_session(True).response
        return builder.ask(to_ssml(reply.reprompt)).response


class DisabledHandler(AbstractRequestHandler):
    def __init__(self, store: Store) -> None:
        self._store = store

    def can_handle(self, handler_input: HandlerInput) -> bool:
        return get_request_type(handler_input) == SKILL_DISABLED

    def handle(self, handler_input: HandlerInput) -> Response:
        self._store.erase(key_of(str(get_user_id(handler_input))))
        return Response()


class MishapHandler(AbstractExceptionHandler):
    """Drops the session's state, so that the next request starts from the save."""

    def can_handle(self, handler_input: HandlerInput, exception: Exception) -> bool:
        return True

    def handle(self, handler_input: HandlerInput, exception: Exception) -> Response:
        # The exception's message could quote a slot, so only its type and place are logged.
        place = "".join(traceback.format_tb(exception.__traceback__))
        log.error("%s while answering a request\n%s", type(exception).__name__, place)
        if get_request_type(handler_input) == SKILL_DISABLED:
            return Response()
        handler_input.attributes_manager.session_attributes = {}
        apology = to_ssml(echo_words(str(get_locale(handler_input))).render([Cue("mishap")]))
        return handler_input.response_builder.speak(apology).ask(apology).response
