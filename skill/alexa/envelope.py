"""This module reads Alexa's request envelopes, which may be malformed, and finds their commands."""

import json
from dataclasses import replace
from typing import Any

from ask_sdk_core.exceptions import SerializationException
from ask_sdk_core.skill import CustomSkill
from ask_sdk_model import IntentRequest, Request, RequestEnvelope, Slot
from ask_sdk_model.interfaces.alexa.presentation.apl import UserEvent

from skill.alexa.screen import EVENTS
from skill.command import SLOTS, UNKNOWN_CHILD, Command, from_slots
from skill.intents import Intent

SKILL_DISABLED = "AlexaSkillEvent.SkillDisabled"
SCREEN = "Alexa.Presentation.APL"

# SessionEndedRequest needs no answer, because everything has been saved by then.
_ANSWERED_TYPES = ("LaunchRequest", "IntentRequest", f"{SCREEN}.UserEvent", SKILL_DISABLED)
_REQUEST_FIELDS = ("type", "requestId", "timestamp", "locale", "intent", "token", "arguments")
_SPOKEN_INTENTS = {intent.value: intent for intent in Intent if not intent.is_event}
_EMPTY_SLOT_VALUES = (None, "", "?")

# Test clients send a slot's words with no id, so the id is worked out from the words.
_IDS_BY_WORD = {"one": "1", "two": "2", "three": "3", "red": "1", "blue": "2", "green": "3"}
_WORDS_IN_NO_ID = ("the", "a", "tim", "driver")


class BadRequestError(ValueError):
    """A request is refused. The message names the broken rule, and never quotes the request."""


def value_at(data: Any, *path: str) -> Any:
    """Returns the value at that path of nested JSON objects, or None if there is none."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def id_of(event: Any, kind: str) -> Any:
    """Returns the id of the "user" or the "application", from the context or else the session."""
    path = (kind, f"{kind}Id")
    return value_at(event, "context", "System", *path) or value_at(event, "session", *path)


def invoke(skill: CustomSkill, event: Any) -> dict[str, Any]:
    """Answers one request, from JSON to JSON. Raises `BadRequestError` if it is malformed."""
    request_type = value_at(event, "request", "type")
    if not isinstance(request_type, str):
        raise BadRequestError("the request has no type")
    if request_type not in _ANSWERED_TYPES:
        return {"version": "1.0", "response": {}}
    essentials = _essentials(event)
    try:
        envelope = skill.serializer.deserialize(json.dumps(essentials), RequestEnvelope)
        response = skill.invoke(envelope, None)
        return dict(skill.serializer.serialize(response))  # type: ignore[arg-type]
    except (SerializationException, RecursionError) as error:
        raise BadRequestError("the request is malformed") from error


def _essentials(event: Any) -> dict[str, Any]:
    """Returns an envelope with only what the skill reads.

    The SDK raises an error at any screen or field value that is newer than itself.
    """
    user_id = id_of(event, "user")
    if not isinstance(user_id, str):
        raise BadRequestError("the request names no user")
    attributes = value_at(event, "session", "attributes")
    if not isinstance(attributes, dict):
        attributes = {}
    interfaces: dict[str, Any] = {}
    if value_at(event, "context", "System", "device", "supportedInterfaces", SCREEN) is not None:
        interfaces[SCREEN] = {}
    system = {"user": {"userId": user_id}, "device": {"supportedInterfaces": interfaces}}
    request = {key: value for key, value in event["request"].items() if key in _REQUEST_FIELDS}
    return {
        "session": {"attributes": attributes},
        "context": {"System": system},
        "request": request,
    }


def to_command(request: Request) -> Command:
    if isinstance(request, UserEvent):
        event_name = str(request.arguments[0]) if request.arguments else ""
        return EVENTS.get(event_name, Command(Intent.COACHING))
    if not isinstance(request, IntentRequest):
        return Command(Intent.LAUNCH)
    if request.intent is None or request.intent.name not in _SPOKEN_INTENTS:
        return Command(Intent.NOTHING)
    return _spoken_command(_SPOKEN_INTENTS[request.intent.name], request.intent.slots or {})


def _spoken_command(intent: Intent, slots: dict[str, Slot]) -> Command:
    """Returns what an intent means. Alexa puts any stray talk into a slot, which changes that."""
    ids = {name: _slot_id(name, slot) for name, slot in slots.items() if slot and name in SLOTS}
    unlisted_words = {
        name: str(slots[name].value)
        for name in ids
        if not ids[name] and slots[name].value not in _EMPTY_SLOT_VALUES
    }
    if not unlisted_words:
        return from_slots(intent, ids)

    names_a_child = unlisted_words.keys() == {"driver"} and intent is not Intent.DRIVER
    if names_a_child:  # An example is "Emma is out".
        return replace(from_slots(intent, ids), child=UNKNOWN_CHILD)
    if any("tractor ride" in words.lower() for words in unlisted_words.values()):
        return Command(Intent.OPEN)
    is_a_grown_ups_sentence = any(ids.values()) or intent is Intent.COACHING
    return Command(Intent.COACHING if is_a_grown_ups_sentence else Intent.UNLISTED)


def _slot_id(name: str, slot: Slot) -> str:
    """Returns the id of the slot's value, or "" for words that the slot doesn't list."""
    authorities = (slot.resolutions and slot.resolutions.resolutions_per_authority) or []
    for authority in authorities:
        for match in authority.values or []:
            if match.value and match.value.id:
                return match.value.id

    words = [word for word in str(slot.value).lower().split() if word not in _WORDS_IN_NO_ID]
    said = "-".join(words)
    is_a_count = name in ("number", "extra") and said.isdecimal()
    if authorities and not is_a_count:
        return ""  # Alexa has looked these words up, and found nothing.
    slot_id = _IDS_BY_WORD.get(said, said)
    return slot_id if slot_id in SLOTS[name] else ""
