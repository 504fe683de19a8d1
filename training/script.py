"""What the synthetic voices say."""

import itertools
import random
from functools import cache
from pathlib import Path

from interaction_model import examples, samples, slot_type, slot_values, slots_in
from training import lexicon

# How often a family says each, against 1 for any other intent.
FAVOURITES = {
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


@cache
def table_talk() -> list[str]:
    return Path(__file__).with_name("table_talk.txt").read_text(encoding="utf-8").splitlines()


def _short_first(rng: random.Random, phrases: list[str]) -> str:
    return rng.choices(phrases, [len(phrase.split()) ** -2 for phrase in phrases])[0]


def _filling(rng: random.Random, kind: str) -> str:
    if kind == "figure" and rng.random() < 0.5:
        return rng.choice(["pig", "sheep", "farmer", "farmer tim", "tim", "piggy"])
    if kind == "driver" and rng.random() < 0.5:
        return rng.choice(sorted(lexicon.names()))
    return _short_first(rng, list(slot_values()[kind]))


def _filled(rng: random.Random, sample: str) -> str:
    return sample.format_map({slot: _filling(rng, slot_type(slot)) for slot in slots_in(sample)})


def command(rng: random.Random, intent: str) -> str:
    return _filled(rng, _short_first(rng, samples()[intent]))


def _any_command(rng: random.Random) -> str:
    intents = [intent for intent, phrases in samples().items() if phrases]
    return command(rng, rng.choices(intents, [FAVOURITES.get(i, 1) for i in intents])[0])


def _lone_word(rng: random.Random) -> str:
    common = lexicon.common_words()
    return rng.choice(rng.choice([lexicon.lone_words(), lexicon.near_misses(), common, common]))


def _talk(rng: random.Random) -> str:
    sentences = [*table_talk(), *itertools.chain(*examples().values())]
    return _filled(rng, rng.choice(sentences).rstrip(".?!"))


def _toddler_talk(rng: random.Random) -> str:
    return command(rng, rng.choice(TODDLER_INTENTS))


def passage(rng: random.Random, toddler: bool) -> str:
    """One short sentence, or several: a synthesiser pads each call with costly silence."""
    count = rng.choice([1, 1, 3, 4, 5, 6])
    kinds = rng.choices([_any_command, _lone_word, _talk], [0.48, 0.42, 0.1], k=count)
    texts = [(_toddler_talk if toddler else kind)(rng) for kind in kinds]
    known = [t for t in texts if lexicon.dictionary().keys() >= set(lexicon.words_of(t))]
    return " ".join(text.capitalize() + rng.choice("!!..?") for text in known or [_lone_word(rng)])
