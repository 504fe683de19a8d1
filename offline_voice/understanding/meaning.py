"""What a sentence means at the open question."""

from dataclasses import replace

from interaction_model import samples, source
from offline_voice.understanding.matcher import Lookup, Matcher, matcher
from offline_voice.understanding.players import headcount
from offline_voice.understanding.spelling import Words, plain, sound_alikes, tidy
from skill import Command, Cost, Intent, Question, Via, from_slots

MOST_WORDS, SHORT_TRY, BRIEF = 40, 7, 2
_SCOLDING, _DENIAL = (plain(source("leeway")[key]) for key in ("scolding", "denial"))
_YES = samples()[Intent.YES][0]  # It is a filler too, but not in "yes, no".
_NAMED_BY = {"figure": Intent.FIGURE, "driver": Intent.DRIVER}


def understand(text: str, question: Question, names: tuple[str, ...], via: Via) -> Command:
    """TABLE_TALK is no try at an answer. NOTHING is a try that fits no phrase."""
    phrases = matcher(names, loose=via is not Via.HEARD)
    words, slot = phrases.plain(text), question.slot
    people = headcount(text) if slot == "number" and via is not Via.HEARD else None
    if not 0 < len(words) <= MOST_WORDS:
        return people or Command(Intent.TABLE_TALK, via)
    command = people or _best_phrase(phrases, words, question, via)
    content = _without_fillers(phrases, words)
    short = len(content) <= SHORT_TRY and words[:1] != _SCOLDING

    about_somebody = command and (command.figure or command.child is not None)
    # Aloud, "come on, Mia" is for Mia.
    if slot in _NAMED_BY and short and not (about_somebody or (slot, via) == ("driver", Via.HEARD)):
        harmless = question[_NAMED_BY[slot]].cost is not Cost.MOVE
        if harmless and (named := _last_named(phrases.slots[slot], words)):
            command = from_slots(_NAMED_BY[slot], {slot: named}, via)
    if command is None or (command.intent is Intent.NO and _YES in words):
        return Command(Intent.NOTHING if short else Intent.TABLE_TALK, via)
    said = len(content) + sum(word in source("leeway")["articles"] for word in tidy(text))
    return replace(command, brief=via is Via.HEARD and said <= BRIEF)


def _best_phrase(phrases: Matcher, words: Words, question: Question, via: Via) -> Command | None:
    others = sound_alikes(words) if via is not Via.HEARD else []
    for sentence in (words, *others):
        if matches := phrases.matches(sentence):
            tied = [match for match in matches if match.cost == matches[0].cost]
            commands = [from_slots(match.intent, dict(match.slots), via) for match in tied]
            # A child may be called Tim, like the farmer.
            return max(commands, key=lambda c: bool(c.figure) == (question.slot == "figure"))
    return None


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
