"""The matcher finds the phrases that account for a whole sentence, with the fewest words left over.

It is a cheapest-path search through the phrase trie, by dynamic programming over the positions in
the sentence. The phrase's own words are free. Fillers and carrier words (see matching.toml) may be
skipped at a cost, and any other word ends the path.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from interaction_model import exact_intents, expand, slot_type, slot_values, source
from offline_voice.understanding.spelling import Tokens, normalise, tokenise
from offline_voice.understanding.trie import TrieNode, phrase_trie
from offline_voice.understanding.wording_table import WordingTable
from skill import Intent

FILLER_COST = 1
CARRIER_WORD_COST = 1.1
FURTHER_PHRASE_COST = 1.5
MOST_EARLIER_PHRASES = 2  # So many different phrases may come before the one that counts.

_MATCHING = source("matching")
_EXACT_INTENTS = exact_intents()
_LEAD_IN_INTENTS = set(_MATCHING["lead_ins"])

FilledSlots = tuple[tuple[str, str], ...]  # Each pair is a slot's name and its value's id.


class Match(NamedTuple):
    """A match is one way to read a whole sentence as a phrase."""

    cost: float  # It is 0 for the very phrase, and grows with each word that is left over.
    intent: Intent
    slots: FilledSlots
    is_loose: bool = False  # The phrase is only an example, or carrier words were skipped.


class _TriePath(NamedTuple):
    """A path is one way to read the sentence up to some position."""

    node: TrieNode  # The current phrase has come this far.
    slots: FilledSlots = ()
    skipped_carrier_words: bool = False
    earlier_phrases: tuple[tuple[Intent, FilledSlots], ...] = ()

    def may_end_as(self, intent: Intent) -> bool:
        """Whether the words so far may count as that intent, whose phrase ends at this node.

        A phrase may follow only itself ("pig, the piggy") or a lead-in ("we moved it, roll").
        Carrier words may surround only a single phrase, and not that of an exact intent.
        """
        is_exact = intent in _EXACT_INTENTS
        if self.skipped_carrier_words and (is_exact or self.earlier_phrases):
            return False
        may_only_follow_wait = is_exact and intent not in _LEAD_IN_INTENTS
        lead_ins = {Intent.WAIT} if may_only_follow_wait else _LEAD_IN_INTENTS
        return all(
            earlier_intent in lead_ins or (earlier_intent, earlier_slots) == (intent, self.slots)
            for earlier_intent, earlier_slots in self.earlier_phrases
        )


_PathCosts = dict[_TriePath, float]


class Matcher:
    """A matcher compares sentences with the listed phrases, knowing one family's names."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self._root = phrase_trie()
        self._fragile_names = _fragile_names(names)
        values = slot_values(names)
        self.slot_wordings = {
            type_name: WordingTable(wordings, self.normalise)
            for type_name, wordings in values.items()
        }
        self.coaching_markers = {
            kind: self._table_of(expand(*templates))
            for kind, templates in _MATCHING["coaching_markers"].items()
        }
        self.coaching_markers["name"] = self._table_of([*names, *expand("(red|blue|green) driver")])
        self._fillers = self._table_of([*expand(*_MATCHING["fillers"]), *values["grown_up"]])
        self._carrier_words = self._table_of(expand(*_MATCHING["carrier_words"]))

    def normalise(self, text: str) -> Tokens:
        """Splits text into words in their normal spelling, without harming the children's names."""
        return normalise(text, keep=self._fragile_names)

    def matches(self, words: Tokens) -> list[Match]:
        """Returns every way to read all the words as a phrase, the cheapest first."""
        complete_paths = self._paths_by_position(words)[-1]
        matches = [
            Match(cost, intent, path.slots, is_loose=path.skipped_carrier_words or is_example)
            for path, cost in complete_paths.items()
            for intent, is_example in path.node.endings.items()
            if path.may_end_as(intent)
        ]
        return sorted(matches, key=lambda match: (match.cost, match.is_loose))

    def is_unfinished(self, words: Tokens) -> bool:
        """Whether more words could make a phrase of these, as with "roll the"."""
        paths_at = self._paths_by_position(words)
        if any(path.node.after_word or path.node.after_slot for path in paths_at[-1]):
            return True
        # The words may also break off inside a slot's wording: "the pig is two steps".
        return any(
            self.slot_wordings[slot_type(slot)].has_wording_with_prefix(words[position:])
            for position in range(1, len(words))
            for path in paths_at[position]
            for slot in path.node.after_slot
        )

    def without_fillers(self, words: Tokens) -> Tokens:
        filler_positions: set[int] = set()
        for start in range(len(words)):
            for end, _ in self._fillers.found_at(words, start):
                filler_positions.update(range(start, end))
        return tuple(word for index, word in enumerate(words) if index not in filler_positions)

    def _table_of(self, wordings: Iterable[str]) -> WordingTable:
        """Makes a table of wordings that need only be found, and so have no values."""
        return WordingTable(dict.fromkeys(wordings, ""), self.normalise)

    def _paths_by_position(self, words: Tokens) -> list[_PathCosts]:
        """Returns a list whose item n holds each path that reads n words, at its least cost."""
        paths_at: list[_PathCosts] = [{} for _ in range(len(words) + 1)]
        paths_at[0][_TriePath(self._root)] = 0
        for position in range(len(words)):
            paths = paths_at[position]
            for path, cost in list(paths.items()):
                for restarted in self._further_phrases(path):
                    _keep_cheapest(paths, restarted, cost + FURTHER_PHRASE_COST)
            for path, cost in paths.items():
                for end, extended, step_cost in self._steps(path, words, position):
                    _keep_cheapest(paths_at[end], extended, cost + step_cost)
        return paths_at

    def _further_phrases(self, path: _TriePath) -> Iterator[_TriePath]:
        """Yields a path back at the trie's root for each phrase that may end where `path` is."""
        for intent in path.node.endings:
            finished = (intent, path.slots)
            earlier = path.earlier_phrases
            if finished not in earlier:
                earlier = (*earlier, finished)
            if len(earlier) <= MOST_EARLIER_PHRASES and path.may_end_as(intent):
                yield path._replace(node=self._root, slots=(), earlier_phrases=earlier)

    def _steps(
        self, path: _TriePath, words: Tokens, position: int
    ) -> Iterator[tuple[int, _TriePath, float]]:
        """Yields each way to read on from a position: where it ends, the new path, and its cost.

        It may read the phrase's next word, fill a slot, skip a filler or skip a carrier word.
        """
        next_node = path.node.after_word.get(words[position])
        if next_node:
            yield position + 1, path._replace(node=next_node), 0
        for slot, next_node in path.node.after_slot.items():
            for end, value in self.slot_wordings[slot_type(slot)].found_at(words, position):
                yield end, path._replace(node=next_node, slots=(*path.slots, (slot, value))), 0
        for end, _ in self._fillers.found_at(words, position):
            yield end, path, FILLER_COST
        for end, _ in self._carrier_words.found_at(words, position):
            yield end, path._replace(skipped_carrier_words=True), CARRIER_WORD_COST


def _keep_cheapest(paths: _PathCosts, path: _TriePath, cost: float) -> None:
    """Records a path's cost, unless the same path has already been reached more cheaply."""
    paths[path] = min(cost, paths.get(path, cost))


def _fragile_names(names: tuple[str, ...]) -> set[str]:
    """Returns the words of the children's names that normal spelling would drop or confuse.

    It would take "Ann" for an article, "Reed" for the red driver, and "Anna" for her sister "Ana".
    """
    colour_words = {word for wording in slot_values()["driver"] for word in tokenise(wording)}
    name_words = {word for name in names for word in tokenise(f"{name} {name}'s")}
    words_per_spelling = Counter(normalise(word) for word in name_words | colour_words)
    fragile = set()
    for word in name_words - colour_words:
        spelling = normalise(word)
        if not spelling or words_per_spelling[spelling] > 1:
            fragile.add(word)
    return fragile


@lru_cache(8)
def matcher(names: tuple[str, ...]) -> Matcher:
    """Returns the matcher for the children with these names, which is built only once."""
    return Matcher(names)
