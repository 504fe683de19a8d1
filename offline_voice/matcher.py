"""From words to an intent, for typed, tapped and heard words alike."""

import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from interaction_model import language_model

MOST_WORDS = 40
FILLERS = (
    *("um", "uh", "er", "erm", "ah", "oh", "hmm", "hey", "yay", "oops", "please", "now", "and"),
    *("so", "okay", "ok", "yes", "yeah", "alexa", "thanks"),
)
_DIGITS = dict(zip("123456", ("one", "two", "three", "four", "five", "six"), strict=True))
_PUBLIC_NAMES = {"drive_tractor": "drive", "cancel": "stop"}

Words = tuple[str, ...]


@dataclass(frozen=True)
class Meaning:
    intent: str
    slot: str | None = None
    value: str | None = None

    @property
    def means(self) -> str:
        """The name that `--json` prints."""
        if self.slot and self.intent != "WhereIntent":
            return f"{'number' if self.slot == 'driver' else self.slot}:{self.value}"
        name = re.sub(r"^\w+\.|Intent$", "", self.intent)
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
        return _PUBLIC_NAMES.get(name, name)


@dataclass(frozen=True)
class Phrase:
    sample: str
    filling: str  # What stands in the sample's slot, if it has one.
    meaning: Meaning

    @property
    def text(self) -> str:
        return re.sub(r"\{\w+\}", lambda _: self.filling, self.sample).lower()


@cache
def phrases(names: tuple[str, ...] = ()) -> list[Phrase]:
    """Every sample of the interaction model, with every value of its slot."""
    model = language_model()
    fillings = {
        slot["name"].lower(): [
            (said, value["id"])
            for value in slot["values"]
            for said in (value["name"]["value"], *value["name"]["synonyms"])
        ]
        for slot in model["types"]
    }
    fillings["driver"] += [(name, str(child)) for child, name in enumerate(names, start=1)]
    found = []
    for intent in model["intents"]:
        for sample in intent["samples"]:
            match = re.search(r"\{(\w+)\}", sample)
            slot = match[1] if match else None
            for said, value in fillings[slot] if slot else [("", None)]:
                found.append(Phrase(sample, said, Meaning(intent["name"], slot, value)))
    return found


def tidy(text: str) -> Words:
    """Words without case, accents or punctuation."""
    plain = unicodedata.normalize("NFKD", text).casefold()
    plain = re.sub("['`\u2018\u2019\u0300-\u036f]", "", plain)
    return tuple(_DIGITS.get(word, word) for word in re.findall(r"[^\W_]+", plain))


def _once(words: Sequence[str]) -> Words:
    return tuple(word for word, _ in itertools.groupby(words))


class Matcher:
    """Takes whole phrases with fillers and repeats, not any sentence that holds a game word."""

    def __init__(self, names: tuple[str, ...] = ()) -> None:
        # A child called Tim comes last, so that the name wins over the farmer's.
        ordered = sorted(phrases(names), key=lambda phrase: phrase.filling in names)
        self._meanings = {_once(tidy(phrase.text)): phrase.meaning for phrase in ordered}
        self._beginnings = {words[:end] for words in self._meanings for end in range(len(words))}

    def match(self, text: str) -> Meaning | None:
        words = _once(tidy(text))
        if len(words) > MOST_WORDS:
            return None
        bare = _once([word for word in words if word not in FILLERS])
        if not bare:  # "Yes" and "okay" are fillers, unless they are all there is.
            return next(filter(None, (self._meanings.get((word,)) for word in words)), None)
        if {"yes", "no"} <= {*words}:
            return None
        meaning = self._meanings.get(words) or self._repeated(bare)
        return meaning or (self._meanings.get(bare[1:]) if bare[0] in ("the", "a") else None)

    def is_unfinished(self, text: str) -> bool:
        """Whether more words could make a phrase of it, as with "roll the"."""
        return _once([word for word in tidy(text) if word not in FILLERS]) in self._beginnings

    def _repeated(self, words: Words) -> Meaning | None:
        """One phrase, or several that all mean the same: "pig, the piggy, oink oink"."""
        if words in self._meanings:
            return self._meanings[words]
        reaching: list[list[Meaning]] = [[] for _ in range(len(words) + 1)]
        for start in range(len(words)):
            for end, meaning in self._phrases_from(words, start):
                same = any(earlier.means == meaning.means for earlier in reaching[start])
                if (same or start == 0) and meaning not in reaching[end]:
                    reaching[end].append(meaning)
        return next(iter(reaching[-1]), None)

    def _phrases_from(self, words: Words, start: int) -> Iterator[tuple[int, Meaning]]:
        for end in range(start + 1, len(words) + 1):
            if meaning := self._meanings.get(words[start:end]):
                yield end, meaning


@cache
def matcher(names: tuple[str, ...] = ()) -> Matcher:
    return Matcher(names)
