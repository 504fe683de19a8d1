"""The phrase trie holds every listed phrase word by word, so that common beginnings are shared."""

from dataclasses import dataclass, field
from functools import cache

from interaction_model import examples, samples
from offline_voice.understanding.spelling import Tokens, normalise, without_repeats
from skill import Intent

LONGEST_EXAMPLE_WORDS = 4  # Longer example sentences are left to the intent classifier.


@dataclass(eq=False)
class TrieNode:
    """A node stands for the words and slots that lead to it from the root."""

    after_word: dict[str, "TrieNode"] = field(default_factory=dict)
    after_slot: dict[str, "TrieNode"] = field(default_factory=dict)
    # This maps each intent that has a phrase ending here to whether that is only an example.
    endings: dict[Intent, bool] = field(default_factory=dict)


@cache
def phrase_trie() -> TrieNode:
    """Returns the root of the trie of every intent's phrases and short example sentences."""
    root = TrieNode()
    for name, phrases in samples().items():
        intent = Intent(name)
        for phrase in phrases:
            _insert(root, phrase, intent, is_example=False)
        for example in examples().get(name, ()):
            if len(example.split(" ")) <= LONGEST_EXAMPLE_WORDS:
                _insert(root, example, intent, is_example=True)
    return root


def _insert(root: TrieNode, phrase: str, intent: Intent, *, is_example: bool) -> None:
    """Adds a phrase to the trie. If the intent already has it, the earlier entry stays."""
    node = root
    for token in phrase_tokens(phrase):
        children = node.after_slot if token.startswith("{") else node.after_word
        key = token.strip("{}")
        if key not in children:
            children[key] = TrieNode()
        node = children[key]
    if node is not root:  # A phrase of nothing but articles has no tokens.
        node.endings.setdefault(intent, is_example)


def phrase_tokens(phrase: str) -> Tokens:
    """Normalises the words of a listed phrase, and leaves its slots, such as {figure}, alone."""
    return without_repeats(token for word in phrase.split() for token in _word_tokens(word))


@cache
def _word_tokens(word: str) -> Tokens:
    is_slot = word.startswith("{")
    return (word,) if is_slot else normalise(word)
