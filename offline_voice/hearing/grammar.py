"""What each hearing listens for. Vosk counts word pairs, so a phrase's copies are its weight."""

import itertools
from collections.abc import Callable, Iterator

from interaction_model import (
    decoys,
    examples,
    expand,
    samples,
    slot_type,
    slot_values,
    slots_in,
    source,
)
from offline_voice.understanding.spelling import tidy, vocabulary
from skill import Intent, Question

UNKNOWN = "[unk]"
UNKNOWN_COPIES, NAME_COPIES = 60, 3
LENGTH_PENALTY, USUAL_WEIGHT = 2.0, 6  # People mostly say the short forms, and the usual ones.
# Every word pair needs one line. All else is copied, so that those lines count for less.
COPIES = 3
OPEN_LINES = 25  # For the phrases of each intent, beside its examples.
USUAL = set(expand(*source("leeway")["usual"]))

Knows = Callable[[str], bool]  # Whether the model has all the words.


def filled(sample: str, values: dict[str, list[str]]) -> Iterator[str]:
    """Each slot takes each of its wordings. Word pairs don't need every combination."""
    options = {slot: values[slot_type(slot)] for slot in slots_in(sample)}
    for turn in range(max(map(len, options.values()), default=1)):
        yield sample.format_map({slot: said[turn % len(said)] for slot, said in options.items()})


def _weight(phrase: str) -> float:
    return float(len(phrase.split()) ** -LENGTH_PENALTY * (USUAL_WEIGHT if phrase in USUAL else 1))


def _weighted(phrases: list[str], total: int) -> list[str]:
    """About `total` lines, and more where that leaves a pair of words unmentioned."""
    weights = list(map(_weight, phrases))
    scale, owed = total / sum(weights), 0.0
    lines, mentioned = [], set[tuple[str, str]]()
    for phrase, weight in zip(phrases, weights, strict=True):
        owed += weight * scale
        pairs = set(itertools.pairwise(phrase.split()))
        copies = max(int(owed), not pairs <= mentioned)
        owed %= 1
        if copies:
            mentioned |= pairs
            lines += [phrase] * copies
    return lines


def as_spoken(name: str) -> str:
    """As a model spells it: "Zoë" is "zoe", and "Anna-Lena" is two words."""
    return " ".join(tidy(name))


def _wordings(names: tuple[str, ...], knows: Knows) -> dict[str, list[str]]:
    values = {
        kind: [wording.lower() for wording in wordings if knows(wording.lower())] or [UNKNOWN]
        for kind, wordings in slot_values(tuple(map(as_spoken, names))).items()
    }
    # A child who has a name is seldom called by a colour.
    values["driver"] += list(filter(knows, map(as_spoken, names))) * NAME_COPIES
    return values


def _phrases(name: str, values: dict[str, list[str]], knows: Knows) -> list[str]:
    return list(filter(knows, (one for text in samples()[name] for one in filled(text, values))))


def grammar(question: Question, names: tuple[str, ...], knows: Knows) -> list[str]:
    """The question's own phrases, and some decoys."""
    values, lines = _wordings(names, knows), [UNKNOWN] * UNKNOWN_COPIES * COPIES
    words = {*decoys(), *" ".join(expand(*source("leeway")["fillers"])).split()}
    for name in samples():
        phrases = _phrases(name, values, knows)
        words.update(" ".join(phrases).split())
        if phrases and (weight := question[Intent(name)].chance):
            lines += _weighted(phrases, weight * COPIES)
    return lines + sorted(filter(knows, words)) * COPIES


def open_grammar(names: tuple[str, ...], knows: Knows) -> list[str]:
    """Every word, and the way that families string them together, whatever the question."""
    values = _wordings(names, knows)
    lines = [*vocabulary(), *[UNKNOWN] * UNKNOWN_COPIES]
    in_turn = {
        "driver": itertools.cycle(values["driver"][::-1]),
        "figure": itertools.cycle([one for one in values["figure"] if one in USUAL]),
    }
    for name in samples():
        if phrases := _phrases(name, values, knows):
            lines += _weighted(phrases, OPEN_LINES)
        for text in examples().get(name, ()):
            lines.append(text.format_map({slot: next(in_turn[slot]) for slot in slots_in(text)}))
    return list(filter(knows, lines))
