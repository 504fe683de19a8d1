"""Guesses at a long sentence that fits no phrase, by its likeness to examples: naive Bayes."""

import itertools
import math
from collections import Counter, defaultdict
from functools import cache

from interaction_model import FOLDER
from offline_voice.understanding.matcher import Matcher, matcher
from offline_voice.understanding.spelling import Words
from skill import Intent

STEM, SMOOTHING = 6, 0.1
LEAD, COACHING_START = 3, 7  # Over the next best meaning, as logs of the odds.

Feature = str | tuple[str, str]


def _features(phrases: Matcher, words: Words) -> set[Feature]:
    """Its words and their pairs. Any child counts the same, and so does any figure."""
    stems = [
        next((kind for kind in ("driver", "figure") if phrases.slots[kind].is_in((word,))), word)
        for word in words
    ]
    stems = [stem[:STEM] for stem in stems]
    return {*stems, *itertools.pairwise(["", *stems])}


@cache
def _counts() -> dict[Intent, Counter[Feature]]:
    counts, phrases = defaultdict[Intent, Counter[Feature]](Counter), matcher((), loose=False)
    for line in (FOLDER / "examples.tsv").read_text(encoding="utf-8").splitlines():
        name, text = line.split("\t")
        counts[Intent[name.upper()]].update(_features(phrases, phrases.plain(text)))
    return dict(counts)


@cache
def _known() -> set[Feature]:
    return set().union(*_counts().values())


def likeliest(phrases: Matcher, words: Words) -> Intent | None:
    features, odds = _features(phrases, words) & _known(), {}
    for intent, counts in _counts().items():
        total = counts.total() + SMOOTHING * len(_known())
        odds[intent] = sum(math.log((counts[one] + SMOOTHING) / total) for one in features)
    odds[Intent.COACHING] += COACHING_START
    best, second, *_ = sorted(odds, key=odds.__getitem__, reverse=True)
    return best if odds[best] - odds[second] > LEAD else None
