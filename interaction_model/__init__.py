"""What people may say. Alexa's models, the offline grammar and the matcher all come from here."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
LOCALES = ("en-US", "en-GB", "en-AU", "en-CA", "en-IN")
_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")


@cache
def source(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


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


@cache
def samples() -> dict[str, list[str]]:
    """Each intent's phrases, with their slots still empty."""
    intents = source("phrases")["intents"]
    return {name: expand(*intent["phrases"]) for name, intent in intents.items()}


def exact_intents() -> set[str]:
    """The intents whose phrases count only with no other words around them."""
    intents = source("phrases")["intents"]
    return {name for name, intent in intents.items() if intent.get("exact")}


@cache
def examples() -> dict[str, list[str]]:
    """Each intent's other sentences, as families put them."""
    found: dict[str, list[str]] = {}
    for line in _lines("examples.tsv"):
        name, text = line.split("\t")
        found.setdefault(name, []).append(text)
    return found


def slots_in(sample: str) -> list[str]:
    return re.findall(r"\{(\w+)\}", sample)


def slot_type(slot: str) -> str:
    return slot.removeprefix("other_")


@cache
def slot_values(names: tuple[str, ...] = ()) -> dict[str, dict[str, str]]:
    """For each type of slot, the id that each wording stands for."""
    values = {
        kind: {said: value for value, templates in ids.items() for said in expand(*templates)}
        for kind, ids in source("phrases")["slots"].items()
    }
    for seat, name in enumerate(names, start=1):
        values["driver"] |= dict.fromkeys((name, f"{name}'s"), str(seat))
    return values


def _lines(file: str) -> list[str]:
    lines = (FOLDER / file).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


@cache
def _word_list(name: str) -> list[str]:
    return " ".join(_lines(f"{name}.txt")).split()


def first_names() -> list[str]:
    return _word_list("names")


def decoys() -> list[str]:
    """Words of table talk. Without them, a recogniser bends any speech into a command."""
    return _word_list("decoys")
