"""This module reads `questions.toml`, and gives each question a name that code can use."""

import tomllib
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import Any

from skill.command import parse_tap
from skill.intents import ANYTIME_CHANCES, ASIDES, Intent
from skill.question import Answer, Chance, Cost, Early, Question, lying_over

Answers = dict[Intent, Answer]

_SOURCE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_ENUM_FIELDS: dict[str, type[Enum]] = {
    "means": Intent,
    "chance": Chance,
    "cost": Cost,
    "early": Early,
}


def _intents(names: str) -> tuple[Intent, ...]:
    """The intents in a list such as "yes no"."""
    return tuple(Intent[name] for name in names.upper().split())


def _field_value(field: str, value: Any) -> Any:
    return _ENUM_FIELDS[field][value.upper()] if field in _ENUM_FIELDS else value


def _overridden(defaults: Answers, table: dict[str, dict[str, Any]]) -> Answers:
    """The answers that a table lists. Each has its default, with the table's fields on top."""
    answers: Answers = {}
    for names, fields in table.items():
        changes = {field: _field_value(field, value) for field, value in fields.items()}
        for intent in _intents(names):
            answers[intent] = replace(answers.get(intent, defaults[intent]), **changes)
    return answers


def _usual_answers() -> Answers:
    """How each intent is taken where nothing else is said about it."""
    plain = {intent: Answer(intent, aside=intent in ASIDES) for intent in Intent}
    return plain | _overridden(plain, _SOURCE["usually"])


def _anytime_answers(usual: Answers) -> Answers:
    """How each intent is taken at a question that it doesn't answer."""
    anytime = dict(usual)
    for intent, chance in ANYTIME_CHANCES.items():
        anytime[intent] = replace(usual[intent], chance=Chance[chance.upper()])
    return anytime | _overridden(anytime, _SOURCE["anytime"])


_USUAL = _usual_answers()
_ANYTIME = _anytime_answers(_USUAL)


def _question(name: str, record: dict[str, Any]) -> Question:
    offers = record.get("offers", {})
    fields: dict[str, Any] = record | {
        "answers": _overridden(_USUAL, record["answers"]),
        "otherwise": _USUAL if record.get("holds") else _ANYTIME,
        "offers": {picture: parse_tap(words) for picture, words in offers.items()},
        "quick": _intents(record.get("quick", "")),
    }
    return Question(name, **fields)


BY_NAME = {name: _question(name, record) for name, record in _SOURCE["questions"].items()}

# These are the game's own questions.
PLAYERS = BY_NAME["players"]
LAST_TIME = BY_NAME["last_time"]
CHOOSE = BY_NAME["choose"]
STARTER = BY_NAME["starter"]
ROLL = BY_NAME["roll"]
FACE = BY_NAME["face"]
CLUE = BY_NAME["clue"]
DRIVE = BY_NAME["drive"]
DRIVING = BY_NAME["driving"]
AGAIN = BY_NAME["again"]
HANDS = BY_NAME["hands"]

# An overlay asks these.
CHECK = BY_NAME["check"]
GO_ON = BY_NAME["go_on"]
GUIDE = BY_NAME["guide"]
WHO = BY_NAME["who"]
WORD = BY_NAME["word"]
PAUSED = BY_NAME["paused"]
RESTING = BY_NAME["resting"]


def teaching(word: str) -> Question:
    """What a lesson listens for. That includes what the word could be mistaken for in play."""
    in_play = lying_over(FACE, DRIVE if word == "drive" else ROLL)
    return lying_over(WORD, in_play)
