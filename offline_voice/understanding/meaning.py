"""What a sentence means at the open question."""

import re
from dataclasses import replace

from interaction_model import samples, source
from offline_voice.understanding.likeness import likeliest
from offline_voice.understanding.matcher import GLUE, Lookup, Matcher, matcher
from offline_voice.understanding.players import headcount
from offline_voice.understanding.spelling import Words, plain, sound_alikes, tidy
from skill import Command, Cost, Intent, Question, Via, from_slots

MOST_WORDS, LONGEST_GUESS, LONGEST_TRY, BRIEF = 40, 7, 3, 2
_DENIAL, _ABOUT = (plain(source("leeway")[key]) for key in ("denial", "about"))
_YES = samples()[Intent.YES][0]  # It is a filler too, but not in "yes, no".
_NEVER_GUESSED = (Intent.FIGURE, Intent.ATTEMPT, Intent.COACHING)
_NAMED_BY = {"figure": Intent.FIGURE, "driver": Intent.DRIVER}


def understand(text: str, question: Question, names: tuple[str, ...], via: Via) -> Command:
    """COACHING is for a child, TABLE_TALK is no try at an answer, and NOTHING is a try that fits no
    phrase."""
    phrases = matcher(names, loose=via is not Via.HEARD)
    words, slot = phrases.plain(text), question.slot
    people = headcount(text) if slot == "number" and via is not Via.HEARD else None
    if not 0 < len(words) <= MOST_WORDS:
        return people or Command(Intent.TABLE_TALK, via)
    content = _without_fillers(phrases, words)
    said = len(content) + sum(word in source("leeway")["articles"] for word in tidy(text))
    brief = via is Via.HEARD and said <= BRIEF  # A recogniser makes two words of any one.
    command = people or _best_phrase(phrases, words, question, via)
    may_guess = command is None and via is not Via.HEARD and said > LONGEST_TRY
    likeness = likeliest(phrases, words) if may_guess else None
    if likeness and (request := _guess(phrases, words, question, likeness)):
        return request
    answers_who = slot == "driver" and phrases.slots[slot].is_in(words)
    clauses = map(phrases.plain, re.split("[,.;!?]", text))
    coaching = (_is_for_a_child(phrases, clause, unsure=brief) for clause in clauses)
    if command is None and not answers_who and any(coaching):
        return Command(Intent.COACHING, via)

    about_somebody = command and (command.figure or command.child is not None)
    settled = about_somebody or (command and not question.takes(command.intent))
    # Aloud, "come on, Mia" is for Mia.
    if slot in _NAMED_BY and not settled and (slot, via) != ("driver", Via.HEARD):
        short = said <= LONGEST_TRY if via is Via.HEARD else len(content) <= LONGEST_GUESS
        harmless = short and question[_NAMED_BY[slot]].cost is not Cost.MOVE
        if harmless and (named := _last_named(phrases.slots[slot], words)):
            command = from_slots(_NAMED_BY[slot], {slot: named}, via)
    if command is None and likeness is Intent.COACHING:
        return Command(Intent.COACHING, via)
    if command is None or (command.intent is Intent.NO and _YES in words):
        return Command(Intent.NOTHING if said <= LONGEST_TRY else Intent.TABLE_TALK, via)
    return replace(command, brief=brief)


def _best_phrase(phrases: Matcher, words: Words, question: Question, via: Via) -> Command | None:
    if _calls_a_child(phrases, words) and not any(
        match.slots for match in phrases.matches(words)[:1]
    ):
        return None
    others = sound_alikes(words) if via is not Via.HEARD else []
    for sentence in (words, *others):
        asks = any(phrases.marks["question"].at(_without_fillers(phrases, sentence), 0))
        matches = [m for m in phrases.matches(sentence) if sentence is words or m.cost <= GLUE]
        if matches := [m for m in matches if not (asks and m.loose) or question[m.intent].aside]:
            tied = [match for match in matches if match.cost == matches[0].cost]
            commands = [from_slots(match.intent, dict(match.slots), via) for match in tied]
            # A child may be called Tim, like the farmer.
            return max(commands, key=lambda c: bool(c.figure) == (question.slot == "figure"))
    return None


def _guess(phrases: Matcher, words: Words, question: Question, intent: Intent) -> Command | None:
    """Never an answer to a clue or a die, and never what calls or praises a child."""
    answer, praises = question[intent], phrases.marks["praise"].is_in(words)
    if not answer.chance or answer.means in _NEVER_GUESSED or praises:
        return None
    child = _last_named(phrases.slots["driver"], words) if intent is Intent.GIVE_TURN else ""
    if child is None or _calls_a_child(phrases, words):
        return None
    return replace(from_slots(intent, {"driver": child}, Via.TYPED), brief=True)


def _calls_a_child(phrases: Matcher, words: Words) -> bool:
    return any(phrases.marks["name"].at(words, len(words) - 1)) and words[-2:-1] != _ABOUT


def _is_for_a_child(phrases: Matcher, words: Words, *, unsure: bool = False) -> bool:
    marks, content = phrases.marks, _without_fillers(phrases, words)
    opens = any(any(marks[kind].at(content, 0)) for kind in ("question", "order"))
    plainly = any(marks[kind].is_in(words) for kind in ("personal", "praise", "name"))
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
