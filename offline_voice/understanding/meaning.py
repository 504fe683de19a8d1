"""What a sentence means at the open question."""

import re
from dataclasses import replace
from functools import cache

from interaction_model import samples, slots_in, source
from offline_voice.understanding.matcher import GLUE, matcher
from offline_voice.understanding.players import headcount
from offline_voice.understanding.sentence import Sentence
from offline_voice.understanding.spelling import other_readings, tidy
from skill import Command, Cost, Intent, Question, Via, from_slots, questions
from skill.command import SLOTS

MOST_WORDS, LONGEST_NAMING, LONGEST_TRY, BRIEF = 40, 7, 3, 2
LIKELY = 0.8  # The chance that a guess needs.
_YES = samples()[Intent.YES][0]  # It is a filler too, but not in "yes, no".
_NEVER_GUESSED = (Intent.FIGURE, Intent.ROLLED, Intent.MOVE, Intent.ATTEMPT, Intent.NOTHING)
_NAMED_BY = {"figure": Intent.FIGURE, "driver": Intent.DRIVER}


def understand(text: str, question: Question, names: tuple[str, ...], via: Via) -> Command:
    """COACHING is for a child, TABLE_TALK is no try at an answer, and NOTHING is a try that fits no
    phrase."""
    phrases, heard = matcher(names), via is Via.HEARD
    words, slot = phrases.plain(text), question.slot
    people = headcount(text) if slot == "number" and not heard else None
    if people or not 0 < len(words) <= MOST_WORDS:
        return people or Command(Intent.TABLE_TALK, via)
    sentence = Sentence(phrases, words)
    said = len(sentence.content) + sum(
        word in source("matching")["articles"] for word in tidy(text)
    )
    maybe_for_a_child = heard and said <= BRIEF  # A recogniser makes two words of any one.
    command = _best_phrase(sentence, question, via)
    if command is None:
        if said > 1 and (guess := _guess(sentence, question)):
            return replace(guess, via=via, maybe_for_a_child=True)
        answers_who = slot == "driver" and sentence.mentions(slot)
        clauses = (Sentence(phrases, phrases.plain(one)) for one in re.split("[,.;!?]", text))
        if not answers_who and any(one.is_for_a_child(unsure=maybe_for_a_child) for one in clauses):
            return Command(Intent.COACHING, via)

    about_somebody = command and (command.figure or command.child is not None)
    settled = about_somebody or (command and not question.takes(command.intent))
    # Aloud, "come on, Mia" is for Mia.
    if slot in _NAMED_BY and not settled and not (heard and slot == "driver"):
        short = said <= LONGEST_TRY if heard else len(sentence.content) <= LONGEST_NAMING
        harmless = short and question[_NAMED_BY[slot]].cost is not Cost.MOVE
        if harmless and (named := sentence.named(slot)):
            command = from_slots(_NAMED_BY[slot], {slot: named[-1]}, via)
    agrees = question.name == questions.CHECK.name and words[0] == _YES
    if agrees and command and command.figure and command.place is None:  # "Yes, the pig."
        return Command(Intent.YES, via, figure=command.figure)
    if command and not (command.intent is Intent.NO and _YES in words):
        return replace(command, maybe_for_a_child=maybe_for_a_child or command.maybe_for_a_child)
    if said <= LONGEST_TRY:
        return Command(Intent.NOTHING, via)
    return Command(Intent.COACHING if _is_like_coaching(sentence) else Intent.TABLE_TALK, via)


def _is_like_coaching(sentence: Sentence) -> bool:
    return sentence.chances[Intent.COACHING] > 1 - LIKELY


def _best_phrase(sentence: Sentence, question: Question, via: Via) -> Command | None:
    if sentence.calls_a_child and not any(match.slots for match in sentence.matches[:1]):
        return None
    others = (Sentence(sentence.phrases, words) for words in other_readings(sentence.words))
    for reading in (sentence, *others):
        matches = [m for m in reading.matches if reading is sentence or m.cost < GLUE]
        stretched = [m for m in matches if m.loose and m.cost and not question[m.intent].aside]
        if stretched and (reading.opens_with("question") or _is_like_coaching(reading)):
            matches = [match for match in matches if match not in stretched]
        if tied := [match for match in matches if match.cost == matches[0].cost]:
            # A child may be called Tim, like the farmer.
            wants_a_figure = question.slot == "figure"
            best = max(tied, key=lambda match: ("figure" in dict(match.slots)) == wants_a_figure)
            command = from_slots(best.intent, dict(best.slots), via)
            return replace(command, maybe_for_a_child=best.loose and via is Via.HEARD)
    return None


@cache
def _slots_of(intent: Intent) -> tuple[set[str], set[str]]:
    """Those that it needs, and all that it may have."""
    each = [set(slots_in(sample)) & SLOTS.keys() for sample in samples()[intent]]
    return set.intersection(*each), set.union(*each)


def _guess(sentence: Sentence, question: Question) -> Command | None:
    chances = sentence.chances.copy()
    if sentence.mentions("place") and not sentence.opens_with("question"):
        chances[Intent.PLACE] += chances.pop(Intent.WHERE)  # They tell us, and don't ask.
    intent = max(chances, key=chances.__getitem__)
    means, (needed, possible) = question[intent].means, _slots_of(intent)
    chance = sum(chance for one, chance in chances.items() if question[one].means is means)
    named = {slot: set(sentence.named(slot)) for slot in possible}
    slots = {slot: values.pop() for slot, values in named.items() if len(values) == 1}
    clear = needed <= slots.keys() and not (intent is Intent.SKIP and any(named.values()))
    if chance > LIKELY and clear and _may_be_guessed(sentence, question, intent):
        return from_slots(intent, slots)
    return None


def _may_be_guessed(sentence: Sentence, question: Question, intent: Intent) -> bool:
    """Never an answer to a clue, a die or a check, and never what calls or asks a child."""
    answer = question[intent]
    decides = answer.means in (Intent.YES, Intent.NO) and question.name != questions.AGAIN.name
    if not answer.chance or answer.means in (*_NEVER_GUESSED, Intent.COACHING) or decides:
        return False
    names_one = intent is Intent.SKIP or "driver" in _slots_of(intent)[0]
    about_a_child = names_one and not sentence.has("personal")
    return not (
        question.holds
        or sentence.has("pet_name")
        or (sentence.calls_a_child and not about_a_child)
        or (sentence.opens_with("question") and not answer.aside)
        or (sentence.has("praise") and answer.cost is Cost.MOVE)
    )
