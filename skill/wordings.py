"""The wordings in `locales/` turn what the dialogue wants to say into lines and sounds."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

from game_core import MAX_PLAYERS, Figure

DEFAULT_LOCALE = "en-US"
LETTERS_A_SECOND = 12  # An Echo speaks about this fast.
CLIP_SECONDS = 3  # A clip from Alexa's sound library is taken to last this long.
_FOLDER = Path(__file__).with_name("locales")
_BRITISH_LOCALES = ("en-GB", "en-AU", "en-IN")
# A wording is cut into pieces here, because each piece has a recording of its own.
_PIECE_BOUNDARY = re.compile(
    r"""(
        \[\w+\]             # A sound.
        | <[^>]+>           # Farmer Tim's words.
        | \{[Cc]hild\}\S*   # A child's name, with its punctuation.
        | (?<=[.!?])\s      # The space between two sentences.
    )""",
    re.VERBOSE,
)


class Character(StrEnum):
    """This is whose voice says a line."""

    NARRATOR = "narrator"
    FARMER = "farmer"


class Role(StrEnum):
    """A cue's role tells the front end how to play it, and whether it may be interrupted."""

    REMARK = "remark"
    INSTRUCTION = "instruction"  # It may not be cut short.
    HANDS = "hands"  # It is the tune that plays while a figure is being moved.
    CALL_OUT = "call_out"  # Its sound is the gap for a child's "moo".
    MUSIC = "music"  # It plays beneath the remarks that follow it.
    QUESTION = "question"


@dataclass(frozen=True)
class Cue:
    """A cue is one thing to say, before it has words."""

    key: str  # The locale files list its wordings under this.
    variant: int = 0  # This picks one of those wordings.
    figure: Figure | None = None
    place: int | None = None
    child: int | None = None
    role: Role = Role.REMARK
    seconds: float = 0  # Each of its sounds goes on for this long. At 0, each plays once.


@dataclass(frozen=True)
class Line:
    """A line is one spoken piece of a cue: a sentence, or a child's name."""

    cue: Cue
    text: str
    speaker: Character = Character.NARRATOR
    name: str | None = None  # This is set if the line is a child's name alone.


@dataclass(frozen=True)
class Sound:
    """A sound is a piece of a cue that has no words: an effect or a tune."""

    cue: Cue
    name: str


Part = Line | Sound


def seconds_on_an_echo(parts: Sequence[Part]) -> float:
    """About how long an Echo takes to play the parts."""
    seconds = 0.0
    for part in parts:
        if isinstance(part, Line):
            seconds += len(part.text) / LETTERS_A_SECOND
        else:
            seconds += max(part.cue.seconds, CLIP_SECONDS)
    return seconds


class Wordings:
    """These are all the words of one front end, in one locale."""

    def __init__(self, *files: str) -> None:
        """Reads the locale files in order. Each after the first lists only what differs."""
        self._values: dict[str, str] = {}
        self.by_key: dict[str, list[list[str]]] = {}  # Each key has wordings, cut into pieces.
        for file in files:
            source = tomllib.loads((_FOLDER / f"{file}.toml").read_text(encoding="utf-8"))
            self._values |= source.get("values", {})
            for key, one_or_more in source["lines"].items():
                wordings = [one_or_more] if isinstance(one_or_more, str) else one_or_more
                self.by_key[key] = [_cut_into_pieces(wording) for wording in wordings]

    def has(self, key: str) -> bool:
        return key in self.by_key

    def count(self, key: str) -> int:
        """How many wordings the line with that key has."""
        return len(self.by_key[key])

    def children(self, names: Sequence[str] = ()) -> list[str]:
        """What to call the child in each seat: their name, or else their colour."""
        colours = [self._values[f"child_{seat}"] for seat in range(MAX_PLAYERS)]
        return [*names, *colours[len(names) :]]

    def render(self, cues: Sequence[Cue], names: Sequence[str] = ()) -> tuple[Part, ...]:
        """The lines and sounds of the cues, in order."""
        return tuple(part for cue in cues for part in self._parts(cue, names))

    def _parts(self, cue: Cue, names: Sequence[str]) -> Iterator[Part]:
        values = self._values_for(cue, names)
        wordings = self.by_key[cue.key]
        for piece in wordings[cue.variant % len(wordings)]:
            if piece.startswith("["):
                yield Sound(cue, piece[1:-1])
            elif piece.startswith("<"):
                yield Line(cue, piece[1:-1], Character.FARMER)
            elif "{child}" in piece.lower():
                yield Line(cue, piece.format_map(values), name=values["child"])
            else:
                yield Line(cue, piece.format_map(values))

    def _values_for(self, cue: Cue, names: Sequence[str]) -> dict[str, str]:
        """What fills in {figure}, {place} and {child}, and {Figure} and so on with a capital."""
        values = {}
        if cue.figure is not None:
            values["figure"] = self._values[cue.figure]
        if cue.place is not None:
            values["place"] = self._values[f"place_{cue.place}"]
        if cue.child is not None:
            values["child"] = self.children(names)[cue.child]
        capitalised = {key.title(): text[0].upper() + text[1:] for key, text in values.items()}
        return values | capitalised


def _cut_into_pieces(wording: str) -> list[str]:
    pieces = _PIECE_BOUNDARY.split(wording)
    return [" ".join(piece.split()) for piece in pieces if piece.strip()]


_load_once = cache(Wordings)


def offline_wordings(*, tapping: bool = False) -> Wordings:
    """The offline game's wordings. `tapping` gives those for a board with no microphone."""
    if tapping:
        return _load_once(DEFAULT_LOCALE, "tapping")
    return _load_once(DEFAULT_LOCALE)


def echo_wordings(locale: str) -> Wordings:
    if locale in _BRITISH_LOCALES:
        return _load_once(DEFAULT_LOCALE, "en-GB", "echo")
    return _load_once(DEFAULT_LOCALE, "echo")
