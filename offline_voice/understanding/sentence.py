"""What can be told from a sentence, whatever the question."""

from functools import cached_property

from interaction_model import source
from offline_voice.understanding.classifier import intent_classifier
from offline_voice.understanding.matcher import Match, Matcher
from offline_voice.understanding.spelling import Tokens, plain
from skill import Intent

_ABOUT = plain(source("matching")["about"])


class Sentence:
    """A `mark` is one of the kinds of coaching in matching.toml, or a child's "name"."""

    def __init__(self, phrases: Matcher, words: Tokens) -> None:
        self.phrases, self.words, self.content = phrases, words, phrases.without_fillers(words)

    @cached_property
    def matches(self) -> list[Match]:
        return self.phrases.matches(self.words)

    @cached_property
    def chances(self) -> dict[Intent, float]:
        return intent_classifier().chances(self.phrases, self.words)

    @property
    def calls_a_child(self) -> bool:
        ends_on_a_name = any(self.phrases.marks["name"].at(self.words, len(self.words) - 1))
        return ends_on_a_name and self.words[-2:-1] != _ABOUT

    def opens_with(self, *marks: str) -> bool:
        return any(any(self.phrases.marks[mark].at(self.content, 0)) for mark in marks)

    def has(self, *marks: str) -> bool:
        return any(self.phrases.marks[mark].is_in(self.words) for mark in marks)

    def mentions(self, slot: str) -> bool:
        return self.phrases.slots[slot].is_in(self.words)

    def named(self, slot: str) -> list[str]:
        return self.phrases.slots[slot].named_in(self.words)

    def is_for_a_child(self, *, unsure: bool) -> bool:
        """If the words are `unsure`, the little ones don't count."""
        little = self.phrases.marks["anywhere"].is_in(self.content)
        perhaps = little or self.opens_with("question", "order")
        return self.has("personal", "pet_name", "praise", "name") or (perhaps and not unsure)
