"""The fallback makes a command of a sentence that matches no phrase, where that is safe.

The intent classifier predicts the intent, and the rules here decide whether to act on it.
"""

from functools import cache
from typing import NamedTuple

from interaction_model import samples, slots_in
from offline_voice.understanding.sentence import CONFIDENT_PROBABILITY, Sentence
from skill import Command, Cost, Intent, Question, from_slots, questions
from skill.command import SLOTS

# These meanings answer a clue or a die, or are no request at all.
_NEVER_PREDICTED = (
    Intent.FIGURE,
    Intent.ROLLED,
    Intent.MOVE,
    Intent.ATTEMPT,
    Intent.NOTHING,
    Intent.COACHING,
)


class _IntentSlots(NamedTuple):
    """This record names the slots of one intent."""

    required: set[str]  # Every phrase of the intent has these.
    possible: set[str]  # At least one of its phrases has each of these.


def predicted_command(sentence: Sentence, question: Question) -> Command | None:
    """Returns the command that the classifier predicts, if it is confident, complete and safe."""
    intent, probability = _likeliest_intent(sentence, question)
    if probability <= CONFIDENT_PROBABILITY or not _is_safe_to_predict(intent, sentence, question):
        return None
    slots = _filled_slots(intent, sentence)
    return None if slots is None else from_slots(intent, slots)


def _likeliest_intent(sentence: Sentence, question: Question) -> tuple[Intent, float]:
    """Returns the likeliest intent, and the total probability of all that mean the same here."""
    posteriors = sentence.intent_posteriors.copy()
    tells_a_place = sentence.mentions("place") and not sentence.opens_with_marker("question")
    if tells_a_place:  # Then it doesn't ask where a figure is, though the words are much the same.
        posteriors[Intent.PLACE] += posteriors.pop(Intent.WHERE)
    likeliest = max(posteriors, key=lambda intent: posteriors[intent])
    meaning = question[likeliest].means
    probability = sum(
        posterior for intent, posterior in posteriors.items() if question[intent].means is meaning
    )
    return likeliest, probability


def _filled_slots(intent: Intent, sentence: Sentence) -> dict[str, str] | None:
    """Fills each slot for which the sentence names just one value. Returns None if that won't do.

    It won't if a required slot stays empty. Nor will it if "skip" comes with two children, as in
    "skip Tom and let Mia go", because an empty slot would skip whoever has the turn.
    """
    intent_slots = _slots_of(intent)
    named_values = {slot: set(sentence.values_of(slot)) for slot in intent_slots.possible}
    is_ambiguous = any(len(values) > 1 for values in named_values.values())
    if intent is Intent.SKIP and is_ambiguous:
        return None
    filled = {slot: values.pop() for slot, values in named_values.items() if len(values) == 1}
    if not intent_slots.required <= filled.keys():
        return None
    return filled


def _is_safe_to_predict(intent: Intent, sentence: Sentence, question: Question) -> bool:
    """Whether the game may act on that intent with only the classifier's word for it.

    It may not while it is paused, nor on an intent that it isn't listening for. Nor may it take the
    answer to a clue, a die or a check that way, or anything that seems to be said to a child.
    """
    answer = question[intent]
    if question.holds or not answer.chance or answer.means in _NEVER_PREDICTED:
        return False
    is_yes_or_no = answer.means in (Intent.YES, Intent.NO)
    if is_yes_or_no and question.name != questions.AGAIN.name:
        return False
    return not _seems_said_to_a_child(intent, sentence, question)


def _seems_said_to_a_child(intent: Intent, sentence: Sentence, question: Question) -> bool:
    """Whether a sentence that resembles that intent calls, asks or praises a child instead."""
    answer = question[intent]
    intent_names_a_child = intent is Intent.SKIP or "driver" in _slots_of(intent).required
    name_fills_the_slot = intent_names_a_child and not sentence.has_marker("personal")
    calls = sentence.has_marker("pet_name") or (sentence.calls_a_child and not name_fills_the_slot)
    asks = sentence.opens_with_marker("question") and not answer.aside
    praises = sentence.has_marker("praise") and answer.cost is Cost.MOVE
    return calls or asks or praises


@cache
def _slots_of(intent: Intent) -> _IntentSlots:
    slots_by_phrase = [set(slots_in(phrase)) & SLOTS.keys() for phrase in samples()[intent]]
    return _IntentSlots(
        required=set.intersection(*slots_by_phrase), possible=set.union(*slots_by_phrase)
    )
