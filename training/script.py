"""What the synthetic voices say."""

import random
from functools import cache
from pathlib import Path

from interaction_model import samples, slot_type, slot_values, slots_in
from training import lexicon

# How often a family says each, against 1 for any other intent.
FAVOURITES = {
    "FigureIntent": 24,
    "RollIntent": 10,
    "DriveTractorIntent": 6,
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


def _command(rng: random.Random, intent: str) -> str:
    sample = _short_first(rng, samples()[intent])
    return sample.format_map({slot: _filling(rng, slot_type(slot)) for slot in slots_in(sample)})


def _sentence(rng: random.Random, toddler: bool) -> str:
    chance = rng.random()
    if toddler:
        text = _command(rng, rng.choice(TODDLER_INTENTS))
    elif chance < 0.08:
        return rng.choice(table_talk())
    elif chance < 0.2:
        text = rng.choice(lexicon.lone_words())
    elif chance < 0.38:
        text = " ".join(rng.sample(lexicon.common_words(4000), rng.choice([1, 1, 1, 3])))
    else:
        intents = [intent for intent, phrases in samples().items() if phrases]
        text = _command(rng, rng.choices(intents, [FAVOURITES.get(i, 1) for i in intents])[0])
    return text.capitalize() + rng.choice("!!..?")


def passage(rng: random.Random, toddler: bool) -> str:
    """One short sentence, or several: a synthesiser pads each call with costly silence."""
    return " ".join(_sentence(rng, toddler) for _ in range(rng.choice([1, 1, 3, 4, 5])))
