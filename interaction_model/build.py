"""Expands the phrases and examples into the interaction model that all of Alexa's locales share."""

import json
from typing import Any

from interaction_model import FOLDER, examples, expand, samples, slot_type, slots_in, source

COMMITTED = FOLDER / "en-US.json"  # Hosts paste it by hand. `tractor bundle` writes each locale's.
DIGITS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}


def _allowed(phrases: list[str]) -> list[str]:
    return [phrase for phrase in phrases if source("phrases")["not_for_alexa"] not in phrase]


def _intent(name: str) -> dict[str, Any]:
    phrases = _allowed([*samples()[name], *examples().get(name, ())])
    slots = sorted(set(slots_in(" ".join(phrases))))
    return {
        "name": name,
        "slots": [{"name": slot, "type": slot_type(slot).upper()} for slot in slots],
        "samples": phrases,
    }


def _slot_value(value_id: str, templates: list[str]) -> dict[str, Any]:
    """Alexa writes a number in digits before it looks it up."""
    wordings = _allowed(expand(*templates))
    in_digits = (" ".join(DIGITS.get(word, word) for word in one.split()) for one in wordings)
    name, *synonyms = dict.fromkeys([*wordings, *in_digits])
    return {"id": value_id, "name": {"value": name, "synonyms": synonyms}}


def render() -> str:
    model = {
        "invocationName": source("phrases")["invocation"],
        "intents": list(map(_intent, samples())),
        "types": [
            {"name": kind.upper(), "values": [_slot_value(*value) for value in values.items()]}
            for kind, values in source("phrases")["slots"].items()
        ],
    }
    return json.dumps({"interactionModel": {"languageModel": model}}, indent=1) + "\n"


if __name__ == "__main__":
    COMMITTED.write_text(render(), encoding="utf-8")
