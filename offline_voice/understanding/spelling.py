"""Words in one plain spelling, however they were typed."""

import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from interaction_model import first_names, source

Tokens = tuple[str, ...]


@cache
def vocabulary() -> list[str]:
    """The built-in speech model's thousands of words."""
    words = Path(__file__).parents[1] / "farm-en" / "graph" / "words.txt"
    return re.findall(r"(?m)^[a-z']+", words.read_text(encoding="utf-8"))


def tidy(text: str) -> Tokens:
    """Words without case, accents or punctuation. The vowel signs of other scripts stay."""
    plain = re.sub("['`\u2018\u2019\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    kept = (letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in plain)
    return tuple("".join(kept).casefold().split())


def _squeezed(word: str) -> str:
    return re.sub(r"(\D)\1+", r"\1", word)


@cache
def _replacements(table: str) -> dict[str, str]:
    return {
        _squeezed(*tidy(other)): _squeezed(*tidy(word))
        for word, others in source("matching")[table].items()
        for other in others
    }


def once(words: Iterable[str]) -> Tokens:
    return tuple(word for word, _ in itertools.groupby(words))


def plain(text: str, exact: Collection[str] = ()) -> Tokens:
    """Also without slips, articles, doubled letters and doubled words, but for the exact ones."""
    words = (word if word in exact else _respelt(word) for word in tidy(text))
    return once(filter(None, words))


def _respelt(word: str) -> str:
    word = _replacements("slips").get(_squeezed(word), _squeezed(word))
    return "" if word in source("matching")["articles"] else word


@cache
def _stand_ins() -> dict[str, str]:
    """Words that sound alike, and "he" for any first name."""
    endings = itertools.product(first_names(), ("", "'s"))
    anybody = {_respelt(tidy(name + end)[0]): _respelt(*tidy(f"he{end}")) for name, end in endings}
    return anybody | _replacements("sound_alikes")


def other_readings(words: Tokens) -> list[Tokens]:
    """The sentence again for each word that may stand for another."""
    alike = _stand_ins()
    return [(*words[:at], alike[w], *words[at + 1 :]) for at, w in enumerate(words) if w in alike]
