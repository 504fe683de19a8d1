"""This module decides what a sentence means at the open question."""

import re
from dataclasses import replace

from interaction_model import samples
from offline_voice.understanding.fallback import predicted_command
from offline_voice.understanding.matcher import CARRIER_WORD_COST, Match, matcher
from offline_voice.understanding.players import headcount
from offline_voice.understanding.sentence import Sentence
from offline_voice.understanding.spelling import ARTICLES, other_readings, tokenise
from skill import Command, Cost, Intent, Question, Via, from_slots, questions

LONGEST_SENTENCE_WORDS = 40
LONGEST_TYPED_NAMING_WORDS = 7  # A figure or a child is picked out of no longer a sentence.
LONGEST_TRY_WORDS = 3  # A child's try at an answer is no longer.
BRIEF_SPEECH_WORDS = 2  # It may be a single word, because a recogniser often makes two of one.

_YES = samples()[Intent.YES][0]
_INTENT_BY_SLOT = {"figure": Intent.FIGURE, "driver": Intent.DRIVER}
_CLAUSE_BOUNDARY = re.compile("[,.;!?]")


def understand(text: str, question: Question, names: tuple[str, ...], via: Via) -> Command:
    """Returns the command that the text stands for. `names` are the children's, by seat.

    It tries a typed list of players, the listed phrases, the intent classifier, and a figure or a
    child named among other words. If all fail, the intent says what else the text is: COACHING is
    said to a child, NOTHING is a short try at an answer, and TABLE_TALK is any other talk.
    """
    if question.slot == "number" and via is not Via.HEARD:
        players = headcount(text)
        if players:
            return players

    phrase_matcher = matcher(names)
    words = phrase_matcher.normalise(text)
    if not 0 < len(words) <= LONGEST_SENTENCE_WORDS:
        return Command(Intent.TABLE_TALK, via)
    sentence = Sentence(phrase_matcher, words)
    article_count = sum(word in ARTICLES for word in tokenise(text))
    word_count = len(sentence.content_words) + article_count
    is_brief_speech = via is Via.HEARD and word_count <= BRIEF_SPEECH_WORDS

    command = _phrase_command(sentence, question, via)
    if command is None:
        predicted = predicted_command(sentence, question) if word_count > 1 else None
        if predicted:
            return replace(predicted, via=via, maybe_for_a_child=True)
        if _has_a_coaching_clause(text, sentence, question, trust_little_words=not is_brief_speech):
            return Command(Intent.COACHING, via)

    if not _is_settled(command, question):
        command = _named_answer(sentence, word_count, question, via) or command
    if command and _confirms_a_figure(command, sentence, question):
        return Command(Intent.YES, via, figure=command.figure)
    if command is None or _says_both_yes_and_no(command, sentence):
        return Command(_kind_of_other_talk(sentence, word_count), via)
    return replace(command, maybe_for_a_child=is_brief_speech or command.maybe_for_a_child)


def _phrase_command(sentence: Sentence, question: Question, via: Via) -> Command | None:
    """Returns the command of the listed phrase that fits the sentence best, if any does."""
    best_match_fills_a_slot = sentence.matches and sentence.matches[0].slots
    if sentence.calls_a_child and not best_match_fills_a_slot:
        return None
    matches = _credible(sentence.matches, sentence, question)
    if not matches:
        matches = _matches_of_another_reading(sentence, question)
    if not matches:
        return None
    best = _best_match(matches, question)
    command = from_slots(best.intent, dict(best.slots), via)
    return replace(command, maybe_for_a_child=best.is_loose and via is Via.HEARD)


def _matches_of_another_reading(sentence: Sentence, question: Question) -> list[Match]:
    """Tries each sound-alike in turn, as "three" for "free", and returns the first one's matches.

    Having changed a word, it accepts only a close match, with at most one filler left over.
    """
    for words in other_readings(sentence.words):
        reading = Sentence(sentence.matcher, words)
        close_matches = [match for match in reading.matches if match.cost < CARRIER_WORD_COST]
        matches = _credible(close_matches, reading, question)
        if matches:
            return matches
    return []


def _credible(matches: list[Match], sentence: Sentence, question: Question) -> list[Match]:
    """Drops the risky matches if the sentence is a question, or may be said to a child.

    A match is risky if it is loose, leaves words over, and would change something in the game.
    """
    risky = [
        match
        for match in matches
        if match.is_loose and match.cost > 0 and not question[match.intent].aside
    ]
    if risky and (sentence.opens_with_marker("question") or sentence.may_be_coaching):
        return [match for match in matches if match not in risky]
    return matches


def _best_match(matches: list[Match], question: Question) -> Match:
    """Returns the cheapest of the sorted matches. In a tie, the question says who "Tim" is.

    A child may be called Tim, like the farmer. It is the farmer only where a figure is asked for.
    """
    cheapest = [match for match in matches if match.cost == matches[0].cost]
    asks_for_a_figure = question.slot == "figure"
    for match in cheapest:
        names_a_figure = "figure" in dict(match.slots)
        if names_a_figure == asks_for_a_figure:
            return match
    return cheapest[0]


def _has_a_coaching_clause(
    text: str, sentence: Sentence, question: Question, *, trust_little_words: bool
) -> bool:
    """Whether any clause of the text has the markers of something said to a child.

    Where the game asks for a child, a sentence that names one is never coaching.
    """
    if question.slot == "driver" and sentence.mentions("driver"):
        return False
    for clause_text in _CLAUSE_BOUNDARY.split(text):
        clause = Sentence(sentence.matcher, sentence.matcher.normalise(clause_text))
        if clause.is_marked_as_coaching(trust_little_words=trust_little_words):
            return True
    return False


def _is_settled(command: Command | None, question: Question) -> bool:
    """Whether a command stands as it is, so that no figure or child need be looked for.

    It does if it already names one, or if it is a request that doesn't answer the question.
    """
    if command is None:
        return False
    names_somebody = command.figure is not None or command.child is not None
    return names_somebody or not question.takes(command.intent)


def _named_answer(
    sentence: Sentence, word_count: int, question: Question, via: Via
) -> Command | None:
    """Picks the figure or child that was asked for out of a short sentence: "big fat sheep".

    The last one named counts. It never does this where a mistake would move a figure.
    """
    slot = question.slot
    if slot not in _INTENT_BY_SLOT:
        return None
    if via is Via.HEARD and slot == "driver":  # Aloud, "come on, Mia" is said to Mia.
        return None
    if via is Via.HEARD:
        is_short = word_count <= LONGEST_TRY_WORDS
    else:
        is_short = len(sentence.content_words) <= LONGEST_TYPED_NAMING_WORDS
    intent = _INTENT_BY_SLOT[slot]
    if not is_short or question[intent].cost is Cost.MOVE:
        return None
    named = sentence.values_of(slot)
    return from_slots(intent, {slot: named[-1]}, via) if named else None


def _says_both_yes_and_no(command: Command, sentence: Sentence) -> bool:
    """Whether it is like "yes, no", which matches NO only because "yes" is also a filler."""
    return command.intent is Intent.NO and _YES in sentence.words


def _confirms_a_figure(command: Command, sentence: Sentence, question: Question) -> bool:
    """Whether it answers a check with a yes and a figure, as in "yes, the pig"."""
    agrees = question.name == questions.CHECK.name and sentence.words[0] == _YES
    return agrees and command.figure is not None and command.place is None


def _kind_of_other_talk(sentence: Sentence, word_count: int) -> Intent:
    """Says what a sentence is that is no command: a short try, coaching, or table talk."""
    if word_count <= LONGEST_TRY_WORDS:
        return Intent.NOTHING
    return Intent.COACHING if sentence.may_be_coaching else Intent.TABLE_TALK
