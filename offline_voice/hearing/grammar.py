"""The grammar for one question. Vosk counts its word pairs, so a phrase's copies are its weight."""

import itertools
from collections.abc import Callable, Iterator

from interaction_model import decoys, expand, samples, slot_type, slot_values, slots_in, source
from offline_voice.understanding.spelling import tidy
from skill import Intent, Question

UNKNOWN = "[unk]"
UNKNOWN_COPIES, NAME_COPIES = 60, 3
LENGTH_PENALTY, USUAL_WEIGHT = 2.0, 6  # People mostly say the short forms, and the usual ones.
# Every word pair needs one line. All else is copied, so that those lines count for less.
COPIES = 3
USUAL = set(expand(*source("leeway")["usual"]))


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


def grammar(question: Question, names: tuple[str, ...], knows: Callable[[str], bool]) -> list[str]:
    values = {
        kind: [wording.lower() for wording in wordings if knows(wording.lower())] or [UNKNOWN]
        for kind, wordings in slot_values(tuple(map(as_spoken, names))).items()
    }
    # A child who has a name is seldom called by a colour.
    values["driver"] += list(filter(knows, map(as_spoken, names))) * NAME_COPIES
    lines = [UNKNOWN] * UNKNOWN_COPIES * COPIES
    words = {*decoys(), *" ".join(expand(*source("leeway")["fillers"])).split()}
    for name, templates in samples().items():
        phrases = [phrase for sample in templates for phrase in filled(sample, values)]
        phrases = list(filter(knows, phrases))
        words.update(" ".join(phrases).split())
        if phrases and (weight := question[Intent(name)].chance):
            lines += _weighted(phrases, weight * COPIES)
    return lines + sorted(filter(knows, words)) * COPIES
