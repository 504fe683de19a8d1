"""Between Alexa's JSON and the SDK's objects, for requests that may be malformed."""

import json
from typing import Any

from ask_sdk_core.exceptions import SerializationException
from ask_sdk_core.skill import CustomSkill
from ask_sdk_model import IntentRequest, Request, RequestEnvelope, Slot

from skill.command import SLOTS, Command, Intent, from_slots

SKILL_DISABLED = "AlexaSkillEvent.SkillDisabled"
_ANSWERED = ("LaunchRequest", "IntentRequest", SKILL_DISABLED)
_INTENTS = {intent.value: intent for intent in Intent if not intent.is_event}
# Test clients send a slot's words with no id.
_IDS = {"one": "1", "two": "2", "three": "3", "red": "1", "blue": "2", "green": "3"}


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
    fields = ("type", "requestId", "timestamp", "locale", "intent")
    essentials = {
        "session": {"attributes": attributes if isinstance(attributes, dict) else {}},
        "context": {"System": {"user": {"userId": user}}},
        "request": {key: event["request"].get(key) for key in fields},
    }
    try:
        envelope = skill.serializer.deserialize(json.dumps(essentials), RequestEnvelope)
        return dict(skill.serializer.serialize(skill.invoke(envelope, None)))  # type: ignore[arg-type]
    except (SerializationException, RecursionError) as error:
        raise BadRequestError("the request is malformed") from error


def to_command(request: Request) -> Command:
    if not isinstance(request, IntentRequest):
        return Command(Intent.LAUNCH)
    if request.intent is None or request.intent.name not in _INTENTS:
        return Command(Intent.NOTHING)
    slots = {name: _id(name, slot) for name, slot in (request.intent.slots or {}).items() if slot}
    return from_slots(_INTENTS[request.intent.name], slots)


def _id(name: str, slot: Slot) -> str:
    """The id that Alexa resolved the slot to, or else one among the words it heard."""
    for authority in (slot.resolutions and slot.resolutions.resolutions_per_authority) or []:
        for match in authority.values or []:
            if match.value and match.value.id:
                return match.value.id
    words = (slot.value or "").lower().split()
    candidates = ["-".join(words), *(_IDS.get(word, word) for word in words)]
    return next((word for word in candidates if word in SLOTS.get(name, ())), "")
