"""This module writes what the synthetic voices say: commands, lone words and table talk."""

import itertools
import random
from functools import cache
from pathlib import Path

from interaction_model import examples, samples, slot_type, slot_values, slots_in
from training import lexicon

# These say how often a family uses each intent, against 1 for any other.
INTENT_WEIGHTS = {
    "FigureIntent": 28,
    "RollIntent": 12,
    "CoachingIntent": 20,
    "DriveTractorIntent": 5,
    "EngineNoiseIntent": 3,
    "WaitIntent": 4,
    "UndoIntent": 4,
    "AMAZON.ResumeIntent": 2,
    "NumberIntent": 4,
    "DoneIntent": 3,
    "AMAZON.YesIntent": 2,
}
TODDLER_INTENTS = ["FigureIntent"] * 4 + ["RollIntent"] * 2 + ["DriveTractorIntent"] * 2
USUAL_FIGURE_NAMES = ["pig", "sheep", "farmer", "farmer tim", "tim", "piggy"]
# In these two, a choice that is listed twice is twice as likely.
SENTENCE_COUNTS = [1, 1, 3, 4, 5, 6]
END_MARKS = "!!..?"
EXAMPLES_PER_PASSAGE = 4


@cache
def table_talk() -> list[str]:
    """Returns sentences that a family says to each other, and not to the game."""
    return Path(__file__).with_name("table_talk.txt").read_text(encoding="utf-8").splitlines()


def command(rng: random.Random, intent: str) -> str:
    """Returns any of an intent's phrases, with its slots filled."""
    return _with_slots_filled(rng, _pick_favouring_short(rng, samples()[intent]))


def passage(rng: random.Random, toddler: bool) -> str:
    """Returns one short sentence or several, since a synthesiser pads each call with silence."""
    count = rng.choice(SENTENCE_COUNTS)
    shares = {_any_command: 0.55, _lone_word: 0.42, _talk: 0.03}
    writers = rng.choices(list(shares), list(shares.values()), k=count)
    if toddler:
        sentences = [_toddler_command(rng) for _ in range(count)]
    else:
        sentences = [write(rng) for write in writers]
    return _punctuated(rng, _pronounceable(sentences) or [_lone_word(rng)])


def example_passages(rng: random.Random) -> list[str]:
    """Returns passages that between them hold each of the intent classifier's examples once."""
    templates = itertools.chain(*examples().values())
    sentences = _pronounceable([_with_slots_filled(rng, template) for template in templates])
    rng.shuffle(sentences)
    return [
        _punctuated(rng, sentences[first : first + EXAMPLES_PER_PASSAGE])
        for first in range(0, len(sentences), EXAMPLES_PER_PASSAGE)
    ]


def _pronounceable(sentences: list[str]) -> list[str]:
    return [text for text in sentences if lexicon.can_pronounce(lexicon.words_of(text))]


def _punctuated(rng: random.Random, sentences: list[str]) -> str:
    return " ".join(text.capitalize().rstrip(".?!") + rng.choice(END_MARKS) for text in sentences)


def _pick_favouring_short(rng: random.Random, phrases: list[str]) -> str:
    weights = [len(phrase.split()) ** -2 for phrase in phrases]
    return rng.choices(phrases, weights)[0]


def _slot_value(rng: random.Random, kind: str) -> str:
    """Returns a value for a type of slot. Half of the figures and drivers get their usual names."""
    if kind == "figure" and rng.random() < 0.5:
        return rng.choice(USUAL_FIGURE_NAMES)
    if kind == "driver" and rng.random() < 0.5:
        return rng.choice(sorted(lexicon.names()))
    return _pick_favouring_short(rng, list(slot_values()[kind]))


def _with_slots_filled(rng: random.Random, phrase: str) -> str:
    values = {slot: _slot_value(rng, slot_type(slot)) for slot in slots_in(phrase)}
    return phrase.format_map(values)


def _any_command(rng: random.Random) -> str:
    intents = [intent for intent, phrases in samples().items() if phrases]
    weights = [INTENT_WEIGHTS.get(intent, 1) for intent in intents]
    return command(rng, rng.choices(intents, weights)[0])


def _toddler_command(rng: random.Random) -> str:
    return command(rng, rng.choice(TODDLER_INTENTS))


def _lone_word(rng: random.Random) -> str:
    """Returns a common word half of the time, and otherwise a decoy, first word or near miss."""
    common = lexicon.common_words()
    words = rng.choice([lexicon.lone_words(), lexicon.near_misses(), common, common])
    return rng.choice(words)


def _talk(rng: random.Random) -> str:
    return rng.choice(table_talk())
