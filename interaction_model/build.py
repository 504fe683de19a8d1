"""Expands `phrases.toml` into one Alexa interaction model per locale."""

import json
import re
import tomllib
from typing import Any

from interaction_model import FOLDER, LOCALES

_CHOICE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")


def expand(*templates: str) -> list[str]:
    """Every phrase that the templates allow, once each.

    >>> expand("[the] (die|dice)")
    ['die', 'dice', 'the die', 'the dice']
    """
    phrases = []
    for template in templates:
        if choice := _CHOICE.search(template):
            options = choice[1].split("|") if choice[1] else ["", *choice[2].split("|")]
            before, after = template[: choice.start()], template[choice.end() :]
            phrases += expand(*(before + option + after for option in options))
        else:
            phrases.append(" ".join(template.split()))
    return list(dict.fromkeys(phrases))


def _intent(name: str, templates: list[str]) -> dict[str, Any]:
    slots = sorted(set(re.findall(r"\{(\w+)\}", " ".join(templates))))
    return {
        "name": name,
        "slots": [{"name": slot, "type": slot.upper()} for slot in slots],
        "samples": expand(*templates),
    }


def _slot_value(value_id: str, templates: list[str]) -> dict[str, Any]:
    name, *synonyms = expand(*templates)
    return {"id": value_id, "name": {"value": name, "synonyms": synonyms}}


def render() -> str:
    source = tomllib.loads((FOLDER / "phrases.toml").read_text(encoding="utf-8"))
    model = {
        "invocationName": source["invocation"],
        "intents": [_intent(*intent) for intent in source["intents"].items()],
        "types": [
            {"name": slot.upper(), "values": [_slot_value(*value) for value in values.items()]}
            for slot, values in source["slots"].items()
        ],
    }
    return json.dumps({"interactionModel": {"languageModel": model}}, indent=1) + "\n"


if __name__ == "__main__":
    for locale in LOCALES:
        (FOLDER / f"{locale}.json").write_text(render(), encoding="utf-8")
