"""Guesses at a sentence that fits no phrase, by its likeness to the examples: naive Bayes."""

import itertools
import math
from collections import Counter
from functools import cache, lru_cache

from interaction_model import examples, samples, source
from offline_voice.understanding.matcher import Matcher, matcher, tokens
from offline_voice.understanding.spelling import Tokens, plain
from skill import Intent

STEM, SMOOTHING = 5, 0.1
COACHING_START = 7  # Its lead, as a log of the odds.
CAUTION = 2  # A word and its pairs are not independent, so their evidence is divided by this.
NEGATED = 4  # So many words after a negation are other words than without it.
_NEGATIONS = plain(source("matching")["negations"])


@lru_cache(8192)
def _stem(phrases: Matcher, word: str) -> str:
    """Any child counts the same, and so does any figure."""
    slot = next((kind for kind in ("driver", "figure") if phrases.slots[kind].is_in((word,))), None)
    return (f"{{{slot}}}" if slot else word)[:STEM]


def _features(phrases: Matcher, words: Tokens) -> set[str]:
    stems = [_stem(phrases, word) for word in words]
    after = (range(at + 1, at + 1 + NEGATED) for at, word in enumerate(words) if word in _NEGATIONS)
    negated = set(itertools.chain(*after))
    stems = ["-" * (at in negated) + stem for at, stem in enumerate(stems)]
    return {*stems, *map(" ".join, itertools.pairwise(["", *stems, ""]))}


class IntentClassifier:
    def __init__(self) -> None:
        self._counts: dict[Intent, Counter[str]] = {}
        for name, phrases in samples().items():
            if texts := (*phrases, *examples().get(name, ())):
                features = (_features(matcher(()), tokens(text)) for text in texts)
                self._counts[Intent(name)] = Counter(itertools.chain(*features))
        self._known = set[str]().union(*self._counts.values())
        self._unseen = {  # The log of the chance of a feature that none of its examples has.
            intent: -math.log(counts.total() / SMOOTHING + len(self._known))
            for intent, counts in self._counts.items()
        }

    def chances(self, phrases: Matcher, words: Tokens) -> dict[Intent, float]:
        features, odds = _features(phrases, words) & self._known, {}
        for intent, counts in self._counts.items():
            seen = sum(math.log1p(counts[one] / SMOOTHING) for one in counts.keys() & features)
            odds[intent] = seen + len(features) * self._unseen[intent]
        odds[Intent.COACHING] += COACHING_START
        best = max(odds.values())
        weights = {intent: math.exp((one - best) / CAUTION) for intent, one in odds.items()}
        total = sum(weights.values())
        return {intent: weight / total for intent, weight in weights.items()}


intent_classifier = cache(IntentClassifier)
