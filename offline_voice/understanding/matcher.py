"""Finds the phrase that accounts for a whole sentence with the fewest words left over."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from typing import NamedTuple

from interaction_model import (
    exact_intents,
    examples,
    expand,
    samples,
    slot_type,
    slot_values,
    source,
)
from offline_voice.understanding.spelling import Tokens, once, plain, tidy
from skill import Intent

# What each word left over costs, and each further phrase.
FILLER, GLUE, ANOTHER_PHRASE = 1, 1.1, 1.5
LONGEST_EXAMPLE = 4  # Words. A longer one is known by its likeness.
_MATCHING = source("matching")
_EXACT, _LEAD_INS = exact_intents(), set(_MATCHING["lead_ins"])
_DENIAL = plain(_MATCHING["denial"])

Slots = tuple[tuple[str, str], ...]


class Match(NamedTuple):
    cost: float
    intent: Intent
    slots: Slots
    loose: bool = False  # It is only an example, or needs glue.


@dataclass(eq=False)
class _Node:
    """Of a tree in which phrases with the same beginning share it."""

    words: dict[str, "_Node"] = field(default_factory=dict)
    slots: dict[str, "_Node"] = field(default_factory=dict)
    intents: dict[Intent, bool] = field(default_factory=dict)  # Whether it is only an example.


class _Path(NamedTuple):
    """A way through the sentence so far."""

    node: _Node
    slots: Slots = ()
    glued: bool = False
    before: tuple[tuple[Intent, Slots], ...] = ()  # The phrases that it has finished.


class Lookup:
    """Wordings of one or more words, and what each stands for."""

    def __init__(self, wordings: Mapping[str, str], spell: Callable[[str], Tokens]) -> None:
        self._values = {spell(wording): value for wording, value in wordings.items()}
        self._longest = max(map(len, self._values))

    def at(self, words: Tokens, start: int) -> Iterator[tuple[int, str]]:
        """Where each wording that starts there ends, and its value."""
        for end in range(start + 1, min(start + self._longest, len(words)) + 1):
            if words[start:end] in self._values:
                yield end, self._values[words[start:end]]

    def is_in(self, words: Tokens) -> bool:
        return any(any(self.at(words, start)) for start in range(len(words)))

    def named_in(self, words: Tokens) -> list[str]:
        """The values in their order, without any that is denied: "not the pig"."""
        named, at = [], 0
        while at < len(words):
            end, value = max(self.at(words, at), default=(at + 1, ""))
            if value and words[:at][-1:] != _DENIAL:
                named.append(value)
            at = end
        return named

    def begins_with(self, words: Tokens) -> bool:
        return any(wording[: len(words)] == words for wording in self._values)


def _easily_lost(names: tuple[str, ...]) -> set[str]:
    """Names that plain spelling would drop, as "Ann", or confuse, as "Reed" or "Anna" and "Ana"."""
    others = {word for wording in slot_values()["driver"] for word in tidy(wording)}
    own = {word for name in names for word in tidy(f"{name} {name}'s")}
    spellings = Counter(map(plain, own | others))
    return {word for word in own - others if not plain(word) or spellings[plain(word)] > 1}


@cache
def _token(word: str) -> Tokens:
    return (word,) if word.startswith("{") else plain(word)


def tokens(sample: str) -> Tokens:
    """In plain spelling, with the slots left as they are."""
    return once(token for word in sample.split() for token in _token(word))


@cache
def _tree() -> _Node:
    root = _Node()
    for name, phrases in samples().items():
        short = [text for text in examples().get(name, ()) if text.count(" ") < LONGEST_EXAMPLE]
        for number, phrase in enumerate((*phrases, *short)):
            node = root
            for token in tokens(phrase):
                branches = node.slots if token.startswith("{") else node.words
                key = token.strip("{}")
                node = branches[key] = branches.get(key) or _Node()
            if node is not root:
                node.intents.setdefault(Intent(name), number >= len(phrases))
    return root


class Matcher:
    def __init__(self, names: tuple[str, ...]) -> None:
        values = slot_values(names)
        self._root = _tree()
        self.plain = partial(plain, exact=_easily_lost(names))
        self.slots = {kind: Lookup(wordings, self.plain) for kind, wordings in values.items()}
        self.fillers = self._any_of([*expand(*_MATCHING["fillers"]), *values["grown_up"]])
        self.marks = {
            kind: self._any_of(expand(*one)) for kind, one in _MATCHING["coaching"].items()
        }
        self.marks["name"] = self._any_of([*names, *expand("(red|blue|green) driver")])
        self._glue = self._any_of(expand(*_MATCHING["glue"]))

    def matches(self, words: Tokens) -> list[Match]:
        """The best first."""
        found = [
            Match(cost, intent, path.slots, path.glued or example)
            for path, cost in self._paths(words)[-1].items()
            for intent, example in path.node.intents.items()
            if _may_end(path, intent)
        ]
        return sorted(found, key=lambda match: (match.cost, match.loose))

    def is_unfinished(self, words: Tokens) -> bool:
        """Whether more words could make a phrase of it, as with "roll the"."""
        paths = self._paths(words)
        return any(path.node.words or path.node.slots for path in paths[-1]) or any(
            self.slots[slot_type(slot)].begins_with(words[at:])
            for at in range(1, len(words))
            for path in paths[at]
            for slot in path.node.slots
        )

    def without_fillers(self, words: Tokens) -> Tokens:
        spans = (
            range(at, end) for at in range(len(words)) for end, _ in self.fillers.at(words, at)
        )
        fillers = {place for span in spans for place in span}
        return tuple(word for place, word in enumerate(words) if place not in fillers)

    def _any_of(self, wordings: Iterable[str]) -> Lookup:
        return Lookup(dict.fromkeys(wordings, ""), self.plain)

    def _paths(self, words: Tokens) -> list[dict[_Path, float]]:
        """For each place in the sentence, the paths that reach it and their least cost."""
        reached: list[dict[_Path, float]] = [{} for _ in range(len(words) + 1)]
        reached[0][_Path(self._root)] = 0

        def offer(end: int, path: _Path, cost: float) -> None:
            reached[end][path] = min(cost, reached[end].get(path, cost))

        for at in range(len(words)):
            for path, cost in list(reached[at].items()):
                for intent in path.node.intents:
                    before = tuple(dict.fromkeys((*path.before, (intent, path.slots))))
                    if len(before) <= 2 and _may_end(path, intent):
                        offer(
                            at,
                            _Path(self._root, glued=path.glued, before=before),
                            cost + ANOTHER_PHRASE,
                        )
            for path, cost in reached[at].items():
                for end, onward, price in self._steps(path, words, at):
                    offer(end, onward, cost + price)
        return reached

    def _steps(self, path: _Path, words: Tokens, at: int) -> Iterator[tuple[int, _Path, float]]:
        node = path.node
        if onward := node.words.get(words[at]):
            yield at + 1, path._replace(node=onward), 0
        for slot, onward in node.slots.items():
            for end, value in self.slots[slot_type(slot)].at(words, at):
                yield end, path._replace(node=onward, slots=(*path.slots, (slot, value))), 0
        for end, _ in self.fillers.at(words, at):
            yield end, path, FILLER
        for end, _ in self._glue.at(words, at):
            yield end, path._replace(glued=True), GLUE


def _may_end(path: _Path, intent: Intent) -> bool:
    """It may follow itself, as in "pig, the piggy", or a lead-in."""
    exact = intent in _EXACT
    lead_ins = {Intent.WAIT} if exact and intent not in _LEAD_INS else _LEAD_INS
    follows = all(one == (intent, path.slots) or one[0] in lead_ins for one in path.before)
    return follows and not (path.glued and (exact or bool(path.before)))


@lru_cache(8)
def matcher(names: tuple[str, ...]) -> Matcher:
    return Matcher(names)
