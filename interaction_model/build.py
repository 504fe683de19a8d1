"""Expands the phrases and examples into the interaction model that all of Alexa's locales share."""

import json
from typing import Any

from interaction_model import (
    FOLDER,
    LOCALES,
    examples,
    expand,
    samples,
    slot_type,
    slots_in,
    source,
)

COMMITTED = LOCALES[:2]  # Hosts paste these by hand. `tractor bundle` writes all five.


def _intent(name: str) -> dict[str, Any]:
    phrases = [*samples()[name], *examples().get(name, ())]
    slots = sorted(set(slots_in(" ".join(phrases))))
    return {
        "name": name,
        "slots": [{"name": slot, "type": slot_type(slot).upper()} for slot in slots],
        "samples": phrases,
    }


def _slot_value(value_id: str, templates: list[str]) -> dict[str, Any]:
    name, *synonyms = expand(*templates)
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
    for locale in COMMITTED:
        (FOLDER / f"{locale}.json").write_text(render(), encoding="utf-8")
