"""This package holds what people may say to the game.

Alexa's models, the offline recogniser's grammars and the phrase matcher all come from its files.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
LOCALES = ("en-US", "en-GB", "en-AU", "en-CA", "en-IN")

# This finds a (required|choice) or an [optional|choice] that has no other inside it.
_INNERMOST_CHOICE = re.compile(r"\((?P<required>[^()\[\]]*)\)|\[(?P<optional>[^()\[\]]*)\]")


@cache
def source(name: str) -> dict[str, Any]:
    """Returns the contents of one of this package's TOML files: "phrases" or "matching"."""
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def expand(*templates: str) -> list[str]:
    """Returns every phrase that the templates allow, once each.

    >>> expand("[the] (die|dice)")
    ['die', 'dice', 'the die', 'the dice']
    """
    phrases = []
    for template in templates:
        choice = _INNERMOST_CHOICE.search(template)
        if choice is None:
            phrases.append(" ".join(template.split()))
            continue
        before = template[: choice.start()]
        after = template[choice.end() :]
        for option in _options(choice):
            phrases += expand(before + option + after)
    return list(dict.fromkeys(phrases))


def _options(choice: re.Match[str]) -> list[str]:
    """Returns the texts that may stand in the place of a choice. An optional one may be empty."""
    if choice["required"]:
        return choice["required"].split("|")
    return ["", *choice["optional"].split("|")]


@cache
def samples() -> dict[str, list[str]]:
    """Returns each intent's phrases, by its Alexa name. Slots such as {figure} are left empty."""
    intents = source("phrases")["intents"]
    return {name: expand(*intent["phrases"]) for name, intent in intents.items()}


def exact_intents() -> set[str]:
    """Returns the intents whose phrases count only with no other words around them."""
    intents = source("phrases")["intents"]
    return {name for name, intent in intents.items() if intent.get("exact")}


@cache
def examples() -> dict[str, list[str]]:
    """Returns each intent's example sentences: the longer and rarer ways that families put it."""
    by_intent: dict[str, list[str]] = {}
    for line in _lines_without_comments("examples.tsv"):
        intent, sentence = line.split("\t")
        by_intent.setdefault(intent, []).append(sentence)
    return by_intent


def slots_in(sample: str) -> list[str]:
    """Returns the names of a phrase's slots, in order.

    >>> slots_in("the {figure} is {place}")
    ['figure', 'place']
    """
    return re.findall(r"\{(\w+)\}", sample)


def slot_type(slot: str) -> str:
    """Returns the type of a slot. A phrase with two of a type calls one `other_figure`, say."""
    return slot.removeprefix("other_")


@cache
def slot_values(names: tuple[str, ...] = ()) -> dict[str, dict[str, str]]:
    """Returns, for each type of slot, its wordings and the id that each stands for.

    The children's `names`, in the order of their seats, become further wordings of "driver".

    >>> slot_values()["figure"]["piggy"]
    'pig'
    >>> slot_values(("Mia", "Tom"))["driver"]["Tom's"]
    '2'
    """
    by_type: dict[str, dict[str, str]] = {}
    for type_name, templates_by_id in source("phrases")["slots"].items():
        by_type[type_name] = {
            wording: value_id
            for value_id, templates in templates_by_id.items()
            for wording in expand(*templates)
        }
    for seat, name in enumerate(names, start=1):
        by_type["driver"][name] = str(seat)
        by_type["driver"][f"{name}'s"] = str(seat)
    return by_type


def first_names() -> list[str]:
    """Returns the common first names that the speech model knows and the voice has recorded."""
    return _words_in("names.txt")


def decoys() -> list[str]:
    """Returns words of table talk. Without them, a recogniser bends any speech into a command."""
    return _words_in("decoys.txt")


@cache
def _words_in(file_name: str) -> list[str]:
    return " ".join(_lines_without_comments(file_name)).split()


def _lines_without_comments(file_name: str) -> list[str]:
    lines = (FOLDER / file_name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
