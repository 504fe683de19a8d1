"""This module writes the grammars that tell the recogniser what to listen for.

A Vosk grammar is a list of lines, from which it estimates a bigram language model: the probability
of each word, given the one before. So the only way to weight a phrase is to repeat its line.
"""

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
from offline_voice.understanding.spelling import tokenise, vocabulary
from skill import Intent, Question

UNKNOWN = "[unk]"  # This is Vosk's word for any sounds that are no word of the grammar.
UNKNOWN_LINES = 60
NAME_COPIES = 3  # A child who has a name is seldom called by a colour.
# Every bigram needs a line, however rare. All else in a question's grammar is multiplied by this,
# so that those lines count for less.
CONSTRAINED_SCALE = 3
OPEN_LINES_PER_INTENT = 25  # Its phrases get about so many, beside its example sentences.

# People mostly say the short wordings, and the usual ones.
LENGTH_EXPONENT = -2.0
USUAL_WEIGHT = 6
USUAL_WORDINGS = set(expand(*source("matching")["usual_wordings"]))


class Grammars:
    """This class builds both kinds of grammar, for one speech model and one family's names."""

    def __init__(self, knows: Callable[[str], bool], names: tuple[str, ...]) -> None:
        """Prepares the phrases and the single words that every grammar is made from.

        `names` are the children's. `knows` says whether the speech model has a word, and any phrase
        with another word is left out.
        """
        self._knows = cache(knows)
        self._slot_wordings = self._known_slot_wordings(names)
        self._phrases = {
            intent_name: self._known_phrases(templates)
            for intent_name, templates in samples().items()
        }
        self._intent_lines = cache(self._weighted_intent_lines)
        # Each word is also listed alone, so that other talk isn't bent into a whole command.
        fillers = expand(*source("matching")["fillers"])
        texts = [*decoys(), *fillers, *chain(*self._phrases.values())]
        self._single_words = self._only_known(sorted(set(" ".join(texts).split())))

    def constrained(self, question: Question) -> list[str]:
        """Returns the grammar for one question: each intent's phrases, by how likely it is there.

        Single words and `UNKNOWN` give other speech somewhere to go.
        """
        lines = [UNKNOWN] * UNKNOWN_LINES * CONSTRAINED_SCALE
        for intent_name in samples():
            weight = question[Intent(intent_name)].chance
            if weight:
                lines += self._intent_lines(intent_name, weight * CONSTRAINED_SCALE)
        return lines + self._single_words * CONSTRAINED_SCALE

    def open_vocabulary(self) -> list[str]:
        """Returns the grammar for any sentence: every word, all phrases, and all the examples."""
        lines = vocabulary() + [UNKNOWN] * UNKNOWN_LINES
        # The examples' slots take these wordings in turn. The children's names come first.
        usual_figures = [word for word in self._slot_wordings["figure"] if word in USUAL_WORDINGS]
        wordings = {
            "driver": cycle(reversed(self._slot_wordings["driver"])),
            "figure": cycle(usual_figures),
        }
        for intent_name in samples():
            lines += self._intent_lines(intent_name, OPEN_LINES_PER_INTENT)
            for example in examples().get(intent_name, ()):
                values = {slot: next(wordings[slot]) for slot in slots_in(example)}
                lines.append(example.format_map(values))
        return self._only_known(lines)

    def _known_slot_wordings(self, names: tuple[str, ...]) -> dict[str, list[str]]:
        """Returns the wordings of each type of slot that the model can hear."""
        spoken_names = tuple(as_spoken(name) for name in names)
        by_type = {}
        for type_name, wordings in slot_values(spoken_names).items():
            known = self._only_known(wording.lower() for wording in wordings)
            by_type[type_name] = known or [UNKNOWN]
        by_type["driver"] += self._only_known(spoken_names) * NAME_COPIES
        return by_type

    def _known_phrases(self, templates: list[str]) -> list[str]:
        """Fills the slots of an intent's phrases, and returns those that the model can hear."""
        return self._only_known(
            phrase for template in templates for phrase in filled(template, self._slot_wordings)
        )

    def _weighted_intent_lines(self, intent_name: str, line_count: int) -> list[str]:
        return _weighted_lines(self._phrases[intent_name], line_count)

    def _only_known(self, phrases: Iterable[str]) -> list[str]:
        """Returns the phrases of which the model has every word."""
        return [phrase for phrase in phrases if all(map(self._knows, phrase.split()))]


def as_spoken(name: str) -> str:
    """Spells a name as a speech model does: "Zoë" is "zoe", and "Anna-Lena" is two words."""
    return " ".join(tokenise(name))


def filled(sample: str, wordings_by_type: dict[str, list[str]]) -> Iterator[str]:
    """Yields copies of a phrase with its slots filled, until each slot has had each wording.

    The slots advance together, because bigrams don't need every combination.
    """
    wordings = {slot: wordings_by_type[slot_type(slot)] for slot in slots_in(sample)}
    copy_count = max(map(len, wordings.values()), default=1)
    for copy in range(copy_count):
        values = {slot: options[copy % len(options)] for slot, options in wordings.items()}
        yield sample.format_map(values)


def _weighted_lines(phrases: list[str], line_count: int) -> list[str]:
    """Shares about `line_count` lines among the phrases, by their weights.

    Fractions of a line carry over to the next phrase. A phrase that earns no line still gets one
    if it has a bigram that no line has had so far.
    """
    weights = [_phrase_weight(phrase) for phrase in phrases]
    lines_per_weight = line_count / (sum(weights) or 1)
    lines: list[str] = []
    covered_bigrams: set[tuple[str, str]] = set()
    fraction = 0.0
    for phrase, weight in zip(phrases, weights, strict=True):
        earned = fraction + weight * lines_per_weight
        copies = int(earned)
        fraction = earned % 1
        bigrams = set(pairwise(phrase.split()))
        if copies == 0 and not bigrams <= covered_bigrams:
            copies = 1
        if copies:
            covered_bigrams |= bigrams
            lines += [phrase] * copies
    return lines


def _phrase_weight(phrase: str) -> float:
    """Returns how often a phrase is said, relative to the others of its intent."""
    weight = float(len(phrase.split()) ** LENGTH_EXPONENT)
    return weight * USUAL_WEIGHT if phrase in USUAL_WORDINGS else weight
