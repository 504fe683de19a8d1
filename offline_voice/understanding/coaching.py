"""The marks of a sentence that is said to a child."""

import re

from interaction_model import source
from offline_voice.understanding.matcher import Matcher
from offline_voice.understanding.spelling import Words, plain

_ABOUT = plain(source("leeway")["about"])


def asks(phrases: Matcher, words: Words) -> bool:
    return any(phrases.marks["question"].at(phrases.without_fillers(words), 0))


def calls_a_child(phrases: Matcher, words: Words) -> bool:
    return any(phrases.marks["name"].at(words, len(words) - 1)) and words[-2:-1] != _ABOUT


def is_for_a_child(phrases: Matcher, text: str, *, unsure: bool) -> bool:
    """If the words are `unsure`, the little ones don't count."""
    marks = phrases.marks
    for words in map(phrases.plain, re.split("[,.;!?]", text)):
        content = phrases.without_fillers(words)
        opens = any(any(marks[kind].at(content, 0)) for kind in ("question", "order"))
        plainly = any(
            marks[kind].is_in(words) for kind in ("personal", "pet_name", "praise", "name")
        )
        if plainly or (not unsure and (opens or marks["anywhere"].is_in(content))):
            return True
    return False
