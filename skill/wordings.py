"""Turns what the dialogue wants to say into lines and sounds, with the wordings in `locales/`."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

from game_core import MAX_PLAYERS, Figure

DEFAULT_LOCALE = "en-US"
LETTERS_A_SECOND, CLIP_SECONDS = 12, 3
_FOLDER = Path(__file__).with_name("locales")
_BRITISH = ("en-GB", "en-AU", "en-IN")
# A wording is cut into sounds, Farmer Tim's words, names, and sentences.
_STANDS_ALONE = re.compile(r"(\[\w+\]|<[^>]+>|\{[Cc]hild\}\S*|(?<=[.!?])\s)")


class Character(StrEnum):
    NARRATOR = "narrator"
    FARMER = "farmer"


class Role(StrEnum):
    REMARK = "remark"
    INSTRUCTION = "instruction"  # It may not be cut short.
    HANDS = "hands"  # The tune that follows one, while a figure is being moved.
    CALL_OUT = "call_out"  # Its sound is the gap for a child's "moo".
    MUSIC = "music"  # It plays beneath the remarks that follow it.
    QUESTION = "question"


@dataclass(frozen=True)
class Cue:
    """One thing to say, before it has words."""

    key: str
    variant: int = 0
    figure: Figure | None = None
    place: int | None = None
    child: int | None = None
    role: Role = Role.REMARK
    seconds: float = 0  # For which each of its sounds goes on, if not just once.


@dataclass(frozen=True)
class Line:
    cue: Cue
    text: str
    speaker: Character = Character.NARRATOR
    name: str | None = None  # If the line is a child's name alone.


@dataclass(frozen=True)
class Sound:
    cue: Cue
    name: str


Part = Line | Sound


def seconds_of(parts: Sequence[Part]) -> float:
    """About as long as an Echo takes over them."""
    return sum(
        len(part.text) / LETTERS_A_SECOND
        if isinstance(part, Line)
        else max(part.cue.seconds, CLIP_SECONDS)
        for part in parts
    )


class Wordings:
    def __init__(self, *files: str) -> None:
        """Each file after the first lists only what differs."""
        self._values: dict[str, str] = {}
        self.wordings: dict[str, list[list[str]]] = {}
        for file in files:
            source = tomllib.loads((_FOLDER / f"{file}.toml").read_text(encoding="utf-8"))
            self._values |= source.get("values", {})
            for key, wordings in source["lines"].items():
                options = [wordings] if isinstance(wordings, str) else wordings
                self.wordings[key] = [_pieces(wording) for wording in options]

    def children(self, names: Sequence[str] = ()) -> list[str]:
        """What to call the child in each seat."""
        return [*names, *(self._values[f"child_{seat}"] for seat in range(len(names), MAX_PLAYERS))]

    def render(self, cues: Sequence[Cue], names: Sequence[str] = ()) -> tuple[Part, ...]:
        return tuple(part for cue in cues for part in self._parts(cue, names))

    def _parts(self, cue: Cue, names: Sequence[str]) -> Iterator[Part]:
        values = {
            "figure": self._values.get(cue.figure or "", ""),
            "place": self._values.get(f"place_{cue.place}", ""),
            "child": "" if cue.child is None else self.children(names)[cue.child],
        }
        values = {key: text for key, text in values.items() if text}  # So a missing one is a fault.
        values |= {key.title(): text[0].upper() + text[1:] for key, text in values.items()}
        wordings = self.wordings[cue.key]
        for piece in wordings[cue.variant % len(wordings)]:
            if piece.startswith("["):
                yield Sound(cue, piece[1:-1])
            elif piece.startswith("<"):
                yield Line(cue, piece[1:-1], Character.FARMER)
            else:
                name = values["child"] if "hild}" in piece else None
                yield Line(cue, piece.format_map(values), name=name)


def _pieces(wording: str) -> list[str]:
    return [" ".join(piece.split()) for piece in _STANDS_ALONE.split(wording) if piece.strip()]


_loaded = cache(Wordings)


def offline_wordings(*, tapping: bool = False) -> Wordings:
    return _loaded(DEFAULT_LOCALE, *["tapping"] * tapping)


def echo_wordings(locale: str) -> Wordings:
    return _loaded(DEFAULT_LOCALE, *["en-GB"] * (locale in _BRITISH), "echo")
