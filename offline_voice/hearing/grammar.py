"""What each hearing listens for. Vosk counts word pairs, so a phrase's copies are its weight."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, cycle, pairwise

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
USUAL = set(expand(*source("matching")["usual"]))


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
    scale, owed = total / (sum(weights) or 1), 0.0
    lines, mentioned = [], set[tuple[str, str]]()
    for phrase, weight in zip(phrases, weights, strict=True):
        owed += weight * scale
        pairs = set(pairwise(phrase.split()))
        copies = max(int(owed), not pairs <= mentioned)
        owed %= 1
        if copies:
            mentioned |= pairs
            lines += [phrase] * copies
    return lines


def as_spoken(name: str) -> str:
    """As a model spells it: "Zoë" is "zoe", and "Anna-Lena" is two words."""
    return " ".join(tidy(name))


class Grammars:
    """For one model and one family's names. `knows` is whether the model has a word."""

    def __init__(self, knows: Callable[[str], bool], names: tuple[str, ...]) -> None:
        self._knows, spoken = cache(knows), tuple(map(as_spoken, names))
        self._values = {
            kind: self._known(map(str.lower, wordings)) or [UNKNOWN]
            for kind, wordings in slot_values(spoken).items()
        }
        # A child who has a name is seldom called by a colour.
        self._values["driver"] += self._known(spoken) * NAME_COPIES
        self._phrases = {
            name: self._known(one for text in texts for one in filled(text, self._values))
            for name, texts in samples().items()
        }
        self._lines = cache(lambda name, total: _weighted(self._phrases[name], total))
        texts = [
            *decoys(),
            *expand(*source("matching")["fillers"]),
            *chain(*self._phrases.values()),
        ]
        self._words = self._known(sorted(set(" ".join(texts).split())))

    def at(self, question: Question) -> list[str]:
        """The question's own phrases, and some decoys."""
        lines = [UNKNOWN] * UNKNOWN_COPIES * COPIES
        for name in samples():
            if weight := question[Intent(name)].chance:
                lines += self._lines(name, weight * COPIES)
        return lines + self._words * COPIES

    def anywhere(self) -> list[str]:
        """Every word, and the way that families string them together."""
        lines = [*vocabulary(), *[UNKNOWN] * UNKNOWN_COPIES]
        turns = {
            "driver": cycle(self._values["driver"][::-1]),
            "figure": cycle([one for one in self._values["figure"] if one in USUAL]),
        }
        for name in samples():
            lines += self._lines(name, OPEN_LINES)
            for text in examples().get(name, ()):
                lines.append(text.format_map({slot: next(turns[slot]) for slot in slots_in(text)}))
        return self._known(lines)

    def _known(self, phrases: Iterable[str]) -> list[str]:
        return [phrase for phrase in phrases if all(map(self._knows, phrase.split()))]
