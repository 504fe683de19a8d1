"""This module expands the phrases and examples into the model that all of Alexa's locales share."""

import json
from typing import Any

from interaction_model import FOLDER, examples, expand, samples, slot_type, slots_in, source

FILE = FOLDER / "en-US.json"  # Hosts paste it by hand. `tractor bundle` writes each locale's.
DIGITS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}


def render() -> str:
    """The whole model, as JSON."""
    slot_types = source("phrases")["slots"]
    model = {
        "invocationName": source("phrases")["invocation"],
        "intents": [_intent(name) for name in samples()],
        "types": [_slot_type(name, values) for name, values in slot_types.items()],
    }
    return json.dumps({"interactionModel": {"languageModel": model}}, indent=1) + "\n"


def _intent(name: str) -> dict[str, Any]:
    phrases = _allowed_by_amazon([*samples()[name], *examples().get(name, ())])
    slots = sorted(set(slots_in(" ".join(phrases))))
    return {
        "name": name,
        "slots": [{"name": slot, "type": slot_type(slot).upper()} for slot in slots],
        "samples": phrases,
    }


def _slot_type(name: str, values: dict[str, list[str]]) -> dict[str, Any]:
    return {
        "name": name.upper(),
        "values": [_slot_value(value_id, templates) for value_id, templates in values.items()],
    }


def _slot_value(value_id: str, templates: list[str]) -> dict[str, Any]:
    """Lists each wording in digits too, because Alexa writes a number so before it looks it up."""
    wordings = _allowed_by_amazon(expand(*templates))
    name, *synonyms = dict.fromkeys([*wordings, *map(_in_digits, wordings)])
    return {"id": value_id, "name": {"value": name, "synonyms": synonyms}}


def _in_digits(wording: str) -> str:
    return " ".join(DIGITS.get(word, word) for word in wording.split())


def _allowed_by_amazon(phrases: list[str]) -> list[str]:
    trade_mark = source("phrases")["not_for_alexa"]
    return [phrase for phrase in phrases if trade_mark not in phrase]
