"""Between Alexa's JSON and the SDK's objects, for requests that may be malformed."""

import json
import re
from typing import Any

from ask_sdk_core.exceptions import SerializationException
from ask_sdk_core.skill import CustomSkill
from ask_sdk_model import Intent, IntentConfirmationStatus, RequestEnvelope, Slot

from game_core import Figure, Rules
from skill.dialogue.conversation import Said

SKILL_DISABLED = "AlexaSkillEvent.SkillDisabled"
_ANSWERED = ("LaunchRequest", "IntentRequest", SKILL_DISABLED)
_NUMBERS = {"one": 1, "two": 2, "three": 3, "red": 1, "blue": 2, "green": 3}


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
    fields = ("type", "timestamp", "locale", "intent")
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


def user_id(envelope: RequestEnvelope) -> str:
    assert envelope.context and envelope.context.system and envelope.context.system.user
    return str(envelope.context.system.user.user_id)


def _value(slot: Slot | None) -> str:
    """The id that Alexa resolved the slot to, or else the words it heard."""
    if slot is None:
        return ""
    for authority in (slot.resolutions and slot.resolutions.resolutions_per_authority) or []:
        for match in authority.values or []:
            if match.value and match.value.id:
                return match.value.id
    return (slot.value or "").lower()


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else _NUMBERS.get(text)


def read_slots(intent: Intent | None) -> Said:
    if intent is None:
        return Said()
    slots = intent.slots or {}
    figure, rules = _value(slots.get("figure")), _value(slots.get("rules")).replace(" ", "-")
    return Said(
        figure=next((known for known in Figure if known in figure.split()), None),
        number=_number(_value(slots.get("number") or slots.get("driver"))) or None,
        rules=next((known for known in Rules if known == rules), None),
        score=_number(_value(slots.get("score"))) or 0,
        typed=intent.confirmation_status is IntentConfirmationStatus.CONFIRMED,
    )
