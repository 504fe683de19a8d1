"""The ask-sdk handlers: read the state, let the dialogue respond, write the state back."""

import logging
import time
import traceback
from typing import Any

from ask_sdk_core.attributes_manager import AbstractPersistenceAdapter
from ask_sdk_core.dispatch_components import AbstractExceptionHandler, AbstractRequestHandler
from ask_sdk_core.exceptions import PersistenceException
from ask_sdk_core.handler_input import HandlerInput
from ask_sdk_core.skill import CustomSkill
from ask_sdk_core.skill_builder import SkillBuilder
from ask_sdk_core.utils import get_locale, get_request_type
from ask_sdk_model import Intent, Response

from skill.dialogue import opening, routes
from skill.dialogue.conversation import Conversation
from skill.dialogue.prompts import prompt
from skill.dialogue.setting_up import new_setup
from skill.envelope import SKILL_DISABLED, read_slots, user_id
from skill.options import LocalIntent, Options
from skill.saves import DamagedSaveError, Save
from skill.state import State, UnreadableStateError, from_attributes, to_attributes
from skill.words import Words

log = logging.getLogger(__name__)


def build_skill(adapter: AbstractPersistenceAdapter, options: Options | None = None) -> CustomSkill:
    options = options or Options()
    builder = SkillBuilder()
    for handler in (IntentHandler, LaunchHandler, DisabledHandler):
        builder.add_request_handler(handler(adapter, options))
    builder.add_exception_handler(MishapHandler(options))
    return builder.create()


class _Handler(AbstractRequestHandler):
    request_type: str

    def __init__(self, adapter: AbstractPersistenceAdapter, options: Options) -> None:
        self._adapter, self._options = adapter, options

    def can_handle(self, handler_input: HandlerInput) -> bool:
        return get_request_type(handler_input) == self.request_type

    def _save(self, handler_input: HandlerInput) -> Save:
        return Save(self._adapter, user_id(handler_input.request_envelope))

    def _conversation(self, handler_input: HandlerInput, intent: Intent | None) -> Conversation:
        request = handler_input.request_envelope.request
        now = request.timestamp.timestamp() if request and request.timestamp else time.time()
        words = Words(str(get_locale(handler_input)), local=self._options.local)
        return Conversation(
            State(new_setup(self._options)), read_slots(intent), self._options, words, int(now)
        )


class LaunchHandler(_Handler):
    request_type = "LaunchRequest"

    def handle(self, handler_input: HandlerInput) -> Response:
        chat, save = self._conversation(handler_input, None), self._save(handler_input)
        opening.launch(chat, _load(chat, save))
        return _finish(handler_input, chat, save)


class IntentHandler(_Handler):
    request_type = "IntentRequest"

    def handle(self, handler_input: HandlerInput) -> Response:
        intent: Intent | None = getattr(handler_input.request_envelope.request, "intent", None)
        name = self._known_name(intent)
        chat, save = self._conversation(handler_input, intent), self._save(handler_input)
        try:
            chat.state = from_attributes(handler_input.attributes_manager.session_attributes)
        except UnreadableStateError:  # A new session, or damaged attributes.
            opening.one_shot(chat, _load(chat, save), name)
        routes.respond(chat, name)
        return _finish(handler_input, chat, save)

    def _known_name(self, intent: Intent | None) -> str:
        name = (intent and intent.name) or ""
        allowed = self._options.local or name not in list(LocalIntent)
        return name if allowed and name in routes.HANDLERS else "AMAZON.FallbackIntent"


class DisabledHandler(_Handler):
    request_type = SKILL_DISABLED

    def handle(self, handler_input: HandlerInput) -> Response:
        self._save(handler_input).delete()
        return Response()


class MishapHandler(AbstractExceptionHandler):
    """Drops the session's state, so that the next request starts from the checkpoint."""

    def __init__(self, options: Options) -> None:
        self._options = options

    def can_handle(self, handler_input: HandlerInput, exception: Exception) -> bool:
        return True

    def handle(self, handler_input: HandlerInput, exception: Exception) -> Response:
        # The exception's message could quote a slot, so only its type and place are logged.
        place = "".join(traceback.format_tb(exception.__traceback__))
        log.error("%s while answering a request\n%s", type(exception).__name__, place)
        if get_request_type(handler_input) == SKILL_DISABLED:
            return Response()
        handler_input.attributes_manager.session_attributes = {}
        apology = Words(str(get_locale(handler_input)), local=self._options.local).line("mishap")
        return handler_input.response_builder.speak(apology).ask(apology).response


def _load(chat: Conversation, save: Save) -> State | None:
    try:
        return save.load()
    except DamagedSaveError:
        chat.say("damaged_save")
    except PersistenceException as error:
        chat.state.may_save = False
        _warn_unsaved(chat, error)
    return None


def _warn_unsaved(chat: Conversation, error: Exception) -> None:
    if not chat.state.warned_unsaved:
        log.warning("The game cannot be saved. Check the disk's space and permissions. %s", error)
        chat.state.warned_unsaved = True
        chat.reply.insert(0, chat.line("unsaved"))


def _checkpoint(chat: Conversation, save: Save) -> dict[str, Any]:
    """Saves before the reply goes out, so that no announced move can be lost."""
    attributes = to_attributes(chat.state)
    try:
        if chat.state.may_save:
            save.store(attributes)
    except (PersistenceException, DamagedSaveError) as error:
        _warn_unsaved(chat, error)
        return to_attributes(chat.state)
    return attributes


def _finish(handler_input: HandlerInput, chat: Conversation, save: Save) -> Response:
    chat.state.spoke_at = chat.now
    if not chat.repeating:
        chat.talk.last_reply = " ".join(chat.reply)
    if chat.forgetting:
        save.delete()
    else:
        handler_input.attributes_manager.session_attributes = _checkpoint(chat, save)
    builder = handler_input.response_builder
    if chat.leaving:
        return builder.speak(" ".join(chat.reply)).set_should_end_session(True).response
    question = prompt(chat)
    return builder.speak(" ".join([*chat.reply, question])).ask(question).response
