"""The intent classifier says how probable each intent is for a sentence that matches no phrase.

It is multinomial naive Bayes with additive smoothing, trained at first use on the listed phrases
and the example sentences. Its features are word stems and pairs of neighbouring stems.
"""

import itertools
import math
from collections import Counter
from functools import cache, lru_cache

from interaction_model import examples, samples, source
from offline_voice.understanding.matcher import Matcher, matcher
from offline_voice.understanding.spelling import Tokens, normalise
from offline_voice.understanding.trie import phrase_tokens
from skill import Intent

STEM_LETTERS = 5
SMOOTHING = 0.1  # This is added to the count of every feature.
COACHING_LOG_PRIOR = 7  # Coaching is far commoner than any request, and the others' prior is 0.
TEMPERATURE = 2  # It softens the posteriors, because a word and its pairs are not independent.
NEGATION_SCOPE_WORDS = 4  # So many words after a negation count as different words.
_NEGATIONS = normalise(source("matching")["negations"])


class IntentClassifier:
    """The classifier counts the features of each intent's sentences, and scores new ones."""

    def __init__(self) -> None:
        nameless_matcher = matcher(())
        self._feature_counts: dict[Intent, Counter[str]] = {}
        for name, phrases in samples().items():
            sentences = (*phrases, *examples().get(name, ()))
            if sentences:
                feature_sets = (
                    _features(nameless_matcher, phrase_tokens(sentence)) for sentence in sentences
                )
                self._feature_counts[Intent(name)] = Counter(itertools.chain(*feature_sets))
        self._known_features = set[str]().union(*self._feature_counts.values())
        # For each intent, this is the log likelihood of a feature that none of its sentences has.
        self._unseen_log_likelihood = {
            intent: -math.log(counts.total() / SMOOTHING + len(self._known_features))
            for intent, counts in self._feature_counts.items()
        }

    def posteriors(self, phrase_matcher: Matcher, words: Tokens) -> dict[Intent, float]:
        """Returns each intent's probability, given the words. The probabilities add up to 1."""
        features = _features(phrase_matcher, words) & self._known_features
        scores = {intent: self._log_likelihood(features, intent) for intent in self._feature_counts}
        scores[Intent.COACHING] += COACHING_LOG_PRIOR
        return _softmax(scores)

    def _log_likelihood(self, features: set[str], intent: Intent) -> float:
        """Returns the log of the probability that a sentence of that intent has these features.

        It starts as if all were unseen, so that only those that the intent has need looking up.
        """
        counts = self._feature_counts[intent]
        if_all_unseen = len(features) * self._unseen_log_likelihood[intent]
        seen = counts.keys() & features
        return if_all_unseen + sum(math.log1p(counts[feature] / SMOOTHING) for feature in seen)


@cache
def intent_classifier() -> IntentClassifier:
    """Returns the one classifier, and trains it on the first call."""
    return IntentClassifier()


def _softmax(scores: dict[Intent, float]) -> dict[Intent, float]:
    """Turns log scores into probabilities that add up to 1, softened by the temperature."""
    best = max(scores.values())
    weights = {intent: math.exp((score - best) / TEMPERATURE) for intent, score in scores.items()}
    total = sum(weights.values())
    return {intent: weight / total for intent, weight in weights.items()}


def _features(phrase_matcher: Matcher, words: Tokens) -> set[str]:
    """Returns a sentence's stems and pairs of stems. A stem soon after a negation gets a "-"."""
    stems = []
    last_negated_position = -1
    for position, word in enumerate(words):
        stem = _stem(phrase_matcher, word)
        stems.append(f"-{stem}" if position <= last_negated_position else stem)
        if word in _NEGATIONS:
            last_negated_position = position + NEGATION_SCOPE_WORDS
    pairs = itertools.pairwise(["", *stems, ""])  # The empty ends mark the first and last word.
    return {*stems, *map(" ".join, pairs)}


@lru_cache(8192)
def _stem(phrase_matcher: Matcher, word: str) -> str:
    """Returns a word's first letters. All children share their slot's stem, as do all figures."""
    for slot in ("driver", "figure"):
        if phrase_matcher.slot_wordings[slot].occurs_in((word,)):
            return ("{" + slot + "}")[:STEM_LETTERS]
    return word[:STEM_LETTERS]
