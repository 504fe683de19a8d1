"""This module brings words into one normal spelling, however they were typed or heard."""

import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from interaction_model import first_names, source

Tokens = tuple[str, ...]  # The words of a sentence, in order.

ARTICLES = frozenset(source("matching")["articles"])
_APOSTROPHES_AND_ACCENTS = re.compile("['`\u2018\u2019\u0300-\u036f]")
_WORD_CATEGORIES = "LMN"  # These are Unicode's letters, marks and numbers.


@cache
def vocabulary() -> list[str]:
    """Returns the thousands of words that the built-in speech model knows."""
    word_list = Path(__file__).parents[1] / "farm-en" / "graph" / "words.txt"
    return re.findall(r"(?m)^[a-z']+", word_list.read_text(encoding="utf-8"))


def tokenise(text: str) -> Tokens:
    """Splits text into words without case, accents or punctuation: "Zoë's go!" is "zoes", "go".

    The vowel signs of other scripts stay.
    """
    decomposed = unicodedata.normalize("NFKD", text)
    unaccented = _APOSTROPHES_AND_ACCENTS.sub("", decomposed)
    characters = (
        character if unicodedata.category(character)[0] in _WORD_CATEGORIES else " "
        for character in unaccented
    )
    return tuple("".join(characters).casefold().split())


def normalise(text: str, keep: Collection[str] = ()) -> Tokens:
    """Splits text into words in their normal spelling: "Woll the, the dice!" is "rol", "dice".

    Slips are corrected, and articles, doubled letters and doubled words are dropped. The words in
    `keep` are neither respelt nor taken for articles.
    """
    words = (word if word in keep else _normal_spelling(word) for word in tokenise(text))
    return without_repeats(word for word in words if word)


def without_repeats(words: Iterable[str]) -> Tokens:
    """Drops each word that is the same as the one before it."""
    return tuple(word for word, _ in itertools.groupby(words))


def other_readings(words: Tokens) -> list[Tokens]:
    """Returns variants of a sentence, in each of which one word gives way to its substitute.

    So "free kids" may be read as "three kids", and "Ava rolled a pig" as "he rolled a pig".
    """
    substitutes = _substitutes()
    return [
        (*words[:position], substitutes[word], *words[position + 1 :])
        for position, word in enumerate(words)
        if word in substitutes
    ]


@cache
def _substitutes() -> dict[str, str]:
    """Maps each sound-alike to the word that may be meant, and each first name to "he"."""
    pronouns = {}
    for name in first_names():
        pronouns[_normal_spelling(tokenise(name)[0])] = "he"
        pronouns[_normal_spelling(tokenise(f"{name}'s")[0])] = "hes"
    return pronouns | _corrections("sound_alikes")


def _normal_spelling(word: str) -> str:
    """Undoubles a word's letters and corrects a slip. An article comes back empty."""
    undoubled = _undoubled(word)
    corrected = _corrections("slips").get(undoubled, undoubled)
    return "" if corrected in ARTICLES else corrected


@cache
def _corrections(table: str) -> dict[str, str]:
    """Maps each variant in a table of matching.toml to the word that it stands for."""
    corrections = {}
    for word, variants in source("matching")[table].items():
        [correct] = tokenise(word)
        for variant in variants:
            [incorrect] = tokenise(variant)
            corrections[_undoubled(incorrect)] = _undoubled(correct)
    return corrections


def _undoubled(word: str) -> str:
    """Shortens each run of one letter to a single letter: "rolllll" is "rol". Digits stay."""
    return re.sub(r"(\D)\1+", r"\1", word)
