"""Between Alexa's JSON and the SDK's objects, for requests that may be malformed."""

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
_ANSWERED = ("LaunchRequest", "IntentRequest", f"{SCREEN}.UserEvent", SKILL_DISABLED)
_INTENTS = {intent.value: intent for intent in Intent if not intent.is_event}
# Test clients send a slot's words with no id.
_IDS = {"one": "1", "two": "2", "three": "3", "red": "1", "blue": "2", "green": "3"}
_SPARE_WORDS = ("the", "a", "tim", "driver")


class BadRequestError(ValueError):
    """Its message names the rule that was broken, and never quotes the request."""


def dig(data: Any, *path: str) -> Any:
    """The value at that path of nested objects, or None."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def identity(event: Any, kind: str) -> Any:
    """The id of the "user" or "application", which Alexa puts in the context and the session."""
    path = (kind, f"{kind}Id")
    return dig(event, "context", "System", *path) or dig(event, "session", *path)


def invoke(skill: CustomSkill, event: Any) -> dict[str, Any]:
    """Answers one request. The SDK is given only what the skill reads, because it raises on any
    request type, screen or field value that is newer than itself."""
    kind = dig(event, "request", "type")
    if not isinstance(kind, str):
        raise BadRequestError("the request has no type")
    if kind not in _ANSWERED:  # Among them SessionEndedRequest: all is saved by then.
        return {"version": "1.0", "response": {}}
    user = identity(event, "user")
    if not isinstance(user, str):
        raise BadRequestError("the request names no user")
    attributes = dig(event, "session", "attributes")
    fields = ("type", "requestId", "timestamp", "locale", "intent", "token", "arguments")
    has_a_screen = dig(event, "context", "System", "device", "supportedInterfaces", SCREEN)
    device: Any = {"supportedInterfaces": {} if has_a_screen is None else {SCREEN: {}}}
    essentials = {
        "session": {"attributes": attributes if isinstance(attributes, dict) else {}},
        "context": {"System": {"user": {"userId": user}, "device": device}},
        "request": {key: value for key, value in event["request"].items() if key in fields},
    }
    try:
        envelope = skill.serializer.deserialize(json.dumps(essentials), RequestEnvelope)
        return dict(skill.serializer.serialize(skill.invoke(envelope, None)))  # type: ignore[arg-type]
    except (SerializationException, RecursionError) as error:
        raise BadRequestError("the request is malformed") from error


def to_command(request: Request) -> Command:
    if isinstance(request, UserEvent):
        return EVENTS.get(str(*(request.arguments or ())[:1]), Command(Intent.COACHING))
    if not isinstance(request, IntentRequest):
        return Command(Intent.LAUNCH)
    if request.intent is None or request.intent.name not in _INTENTS:
        return Command(Intent.NOTHING)
    intent, slots = _INTENTS[request.intent.name], request.intent.slots or {}
    ids = {name: _id(name, slot) for name, slot in slots.items() if slot and name in SLOTS}
    unlisted = {name for name in ids if not ids[name] and slots[name].value not in (None, "", "?")}
    if unlisted == {"driver"} and intent is not Intent.DRIVER:  # As in "Emma is out".
        return replace(from_slots(intent, ids), child=UNKNOWN_CHILD)
    if any("tractor ride" in str(slots[name].value).lower() for name in unlisted):
        return Command(Intent.OPEN)
    if unlisted and (any(ids.values()) or intent is Intent.COACHING):  # A grown-up's sentence.
        return Command(Intent.COACHING)
    return Command(Intent.UNLISTED) if unlisted else from_slots(intent, ids)


def _id(name: str, slot: Slot) -> str:
    """Empty for words that the slot doesn't list: Alexa puts any stray talk there."""
    authorities = (slot.resolutions and slot.resolutions.resolutions_per_authority) or []
    for match in (match for authority in authorities for match in authority.values or []):
        if match.value and match.value.id:
            return match.value.id
    said = "-".join(word for word in str(slot.value).lower().split() if word not in _SPARE_WORDS)
    is_a_count = name in ("number", "extra") and said.isdecimal()
    whole = _IDS.get(said, said) if is_a_count or not authorities else ""
    return whole if whole in SLOTS[name] else ""
