"""The grammar for one question. Vosk counts its word pairs, so a phrase's copies are its weight."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path

from offline_voice.hearing.expectations import chance
from offline_voice.matcher import FILLERS, Phrase, phrases
from skill.state import Question

UNKNOWN = "[unk]"
UNKNOWN_COPIES = 60
LENGTH_PENALTY = 2.0  # People mostly say the short forms.


@cache
def decoys() -> list[str]:
    """Words of table talk. Without them, any speech is bent into the nearest command."""
    lines = Path(__file__).with_name("decoys.txt").read_text(encoding="utf-8").splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]


def _weighted(options: list[Phrase], total: int) -> list[str]:
    """About `total` lines, and more where that leaves a sample or a slot value unmentioned."""
    weights = [len(phrase.text.split()) ** -LENGTH_PENALTY for phrase in options]
    scale, owed = total / sum(weights), 0.0
    lines, mentioned = [], set[str]()
    for phrase, weight in zip(options, weights, strict=True):
        owed += weight * scale
        copies = max(int(owed), not {phrase.sample, phrase.filling} <= mentioned)
        owed %= 1
        if copies:
            mentioned |= {phrase.sample, phrase.filling}
            lines += [phrase.text] * copies
    return lines


def grammar(question: Question, names: tuple[str, ...], knows: Callable[[str], bool]) -> list[str]:
    by_intent = defaultdict(list)
    game_words = set()
    for phrase in phrases(names):
        words = phrase.text.split()
        if all(map(knows, words)):
            game_words.update(words)
            by_intent[phrase.meaning.intent].append(phrase)
    lines = [UNKNOWN] * UNKNOWN_COPIES
    lines += sorted(filter(knows, {*decoys(), *FILLERS, *game_words}))
    for intent, options in by_intent.items():
        if weight := chance(question, intent):
            lines += _weighted(options, weight)
    return lines
