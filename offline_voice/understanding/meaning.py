"""What a sentence means at the open question."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

from interaction_model import samples, slots_in, source
from offline_voice.understanding.likeness import chances
from offline_voice.understanding.matcher import GLUE, Lookup, Matcher, matcher
from offline_voice.understanding.players import headcount
from offline_voice.understanding.spelling import Words, plain, sound_alikes, tidy
from skill import Command, Cost, Intent, Question, Via, from_slots, questions
from skill.command import SLOTS

MOST_WORDS, LONGEST_GUESS, LONGEST_TRY, BRIEF = 40, 7, 3, 2
LIKELY = 0.8  # The chance that a guess needs.
_DENIAL, _ABOUT = (plain(source("leeway")[key]) for key in ("denial", "about"))
_YES = samples()[Intent.YES][0]  # It is a filler too, but not in "yes, no".
_NEVER_GUESSED = (Intent.FIGURE, Intent.ROLLED, Intent.MOVE, Intent.ATTEMPT, Intent.NOTHING)
_NAMED_BY = {"figure": Intent.FIGURE, "driver": Intent.DRIVER}


def understand(text: str, question: Question, names: tuple[str, ...], via: Via) -> Command:
    """COACHING is for a child, TABLE_TALK is no try at an answer, and NOTHING is a try that fits no
    phrase."""
    phrases = matcher(names)
    words, slot = phrases.plain(text), question.slot
    people = headcount(text) if slot == "number" and via is not Via.HEARD else None
    if people or not 0 < len(words) <= MOST_WORDS:
        return people or Command(Intent.TABLE_TALK, via)
    content = _without_fillers(phrases, words)
    said = len(content) + sum(word in source("leeway")["articles"] for word in tidy(text))
    brief = via is Via.HEARD and said <= BRIEF  # A recogniser makes two words of any one.
    command = _best_phrase(phrases, words, question, via)
    clauses = map(phrases.plain, re.split("[,.;!?]", text))
    coaching = command is None and any(_is_for_a_child(phrases, c, unsure=brief) for c in clauses)
    guess = _guess(phrases, words, question) if command is None and said > 1 else None
    if guess and guess.intent is not Intent.COACHING:
        return replace(guess, via=via, brief=True)
    if coaching and not (slot == "driver" and phrases.slots[slot].is_in(words)):
        return Command(Intent.COACHING, via)

    about_somebody = command and (command.figure or command.child is not None)
    settled = about_somebody or (command and not question.takes(command.intent))
    # Aloud, "come on, Mia" is for Mia.
    if slot in _NAMED_BY and not settled and (slot, via) != ("driver", Via.HEARD):
        short = said <= LONGEST_TRY if via is Via.HEARD else len(content) <= LONGEST_GUESS
        harmless = short and question[_NAMED_BY[slot]].cost is not Cost.MOVE
        if harmless and (named := _last_named(phrases.slots[slot], words)):
            command = from_slots(_NAMED_BY[slot], {slot: named}, via)
    if command is None and guess and said > LONGEST_TRY:
        return Command(Intent.COACHING, via)
    if command is None or (command.intent is Intent.NO and _YES in words):
        return Command(Intent.NOTHING if said <= LONGEST_TRY else Intent.TABLE_TALK, via)
    return replace(command, brief=brief or command.brief)


def _best_phrase(phrases: Matcher, words: Words, question: Question, via: Via) -> Command | None:
    if _calls_a_child(phrases, words) and not any(
        match.slots for match in phrases.matches(words)[:1]
    ):
        return None
    for sentence in (words, *sound_alikes(words)):
        asks = _asks(phrases, sentence)
        matches = [m for m in phrases.matches(sentence) if sentence is words or m.cost <= GLUE]
        if matches := [m for m in matches if not (asks and m.loose) or question[m.intent].aside]:
            tied = [match for match in matches if match.cost == matches[0].cost]
            # A child may be called Tim, like the farmer.
            best = max(
                tied, key=lambda m: ("figure" in dict(m.slots)) == (question.slot == "figure")
            )
            command = from_slots(best.intent, dict(best.slots), via)
            return replace(command, brief=best.loose and via is Via.HEARD)
    return None


@cache
def _slots_of(intent: Intent) -> tuple[set[str], set[str]]:
    """Those that it needs, and all that it may have."""
    each = [set(slots_in(sample)) & SLOTS.keys() for sample in samples()[intent]]
    return set.intersection(*each), set.union(*each)


def _guess(phrases: Matcher, words: Words, question: Question) -> Command | None:
    """Never an answer to a clue, a die or a check, and never what calls or asks a child."""
    likeness, by_meaning = chances(phrases, words), defaultdict[Intent, float](float)
    for intent, chance in likeness.items():
        by_meaning[question[intent].means] += chance
    intent = max(likeness, key=likeness.__getitem__)
    answer, (needed, possible) = question[intent], _slots_of(intent)
    about_a_child = "driver" in needed or intent is Intent.SKIP
    calls = _calls_a_child(phrases, words) and not about_a_child
    asks = _asks(phrases, words) and not answer.aside
    if intent is Intent.COACHING or calls or asks or phrases.marks["pet_name"].is_in(words):
        return Command(Intent.COACHING)
    agrees = answer.means is Intent.YES and question.name == questions.CHECK.name
    if not answer.chance or answer.means in _NEVER_GUESSED or agrees or question.holds:
        return None
    slots = {slot: value for slot in possible if (value := _last_named(phrases.slots[slot], words))}
    likely = by_meaning[answer.means] > LIKELY
    return from_slots(intent, slots) if likely and needed <= slots.keys() else None


def _asks(phrases: Matcher, words: Words) -> bool:
    return any(phrases.marks["question"].at(_without_fillers(phrases, words), 0))


def _calls_a_child(phrases: Matcher, words: Words) -> bool:
    return any(phrases.marks["name"].at(words, len(words) - 1)) and words[-2:-1] != _ABOUT


def _is_for_a_child(phrases: Matcher, words: Words, *, unsure: bool = False) -> bool:
    marks, content = phrases.marks, _without_fillers(phrases, words)
    opens = any(any(marks[kind].at(content, 0)) for kind in ("question", "order"))
    plainly = any(marks[kind].is_in(words) for kind in ("personal", "pet_name", "praise", "name"))
    return plainly or (not unsure and (opens or marks["anywhere"].is_in(content)))


def _without_fillers(phrases: Matcher, words: Words) -> Words:
    spans = (range(at, end) for at in range(len(words)) for end, _ in phrases.fillers.at(words, at))
    fillers = {place for span in spans for place in span}
    return tuple(word for place, word in enumerate(words) if place not in fillers)


def _last_named(wordings: Lookup, words: Words) -> str | None:
    named, at = None, 0
    while at < len(words):
        end, value = max(wordings.at(words, at), default=(at + 1, None))
        if value and words[:at][-1:] != _DENIAL:
            named = value
        at = end
    return named
