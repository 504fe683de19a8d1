"""This module tells what can be known about a sentence, whatever question is open."""

from functools import cached_property

from interaction_model import source
from offline_voice.understanding.classifier import intent_classifier
from offline_voice.understanding.matcher import Match, Matcher
from offline_voice.understanding.spelling import Tokens, normalise
from skill import Intent

CONFIDENT_PROBABILITY = 0.8  # Above this, the intent classifier is believed.
_ABOUT_A_CHILD = normalise(source("matching")["about_a_child"])


class Sentence:
    """A sentence holds normalised words, and answers questions about them.

    A kind of marker is a key of `coaching_markers` in matching.toml, or "name" for a child's name.
    """

    def __init__(self, matcher: Matcher, words: Tokens) -> None:
        self.matcher = matcher
        self.words = words
        self.content_words = matcher.without_fillers(words)

    @cached_property
    def matches(self) -> list[Match]:
        """The ways to read the whole sentence as a listed phrase, the cheapest first."""
        return self.matcher.matches(self.words)

    @cached_property
    def intent_posteriors(self) -> dict[Intent, float]:
        """Each intent's probability, according to the intent classifier."""
        return intent_classifier().posteriors(self.matcher, self.words)

    @property
    def may_be_coaching(self) -> bool:
        """Whether the intent classifier is less than confident that it is not said to a child."""
        return self.intent_posteriors[Intent.COACHING] > 1 - CONFIDENT_PROBABILITY

    @property
    def calls_a_child(self) -> bool:
        """Whether it ends by addressing a child: "roll, Mia", but not "roll for Mia"."""
        names = self.matcher.coaching_markers["name"]
        ends_on_a_name = names.occurs_at(self.words, len(self.words) - 1)
        word_before = self.words[-2:-1]
        return ends_on_a_name and word_before != _ABOUT_A_CHILD

    def opens_with_marker(self, *kinds: str) -> bool:
        """Whether it begins, after any fillers, with a coaching marker of one of these kinds."""
        markers = self.matcher.coaching_markers
        return any(markers[kind].occurs_at(self.content_words, 0) for kind in kinds)

    def has_marker(self, *kinds: str) -> bool:
        """Whether a coaching marker of one of these kinds stands anywhere in it."""
        markers = self.matcher.coaching_markers
        return any(markers[kind].occurs_in(self.words) for kind in kinds)

    def is_marked_as_coaching(self, *, trust_little_words: bool) -> bool:
        """Whether its markers show that it is said to a child.

        "Your", pet names, praise and a child's name always do. Little words such as "you", and
        the openings of questions and orders, do so only if they can be trusted.
        """
        if self.has_marker("personal", "pet_name", "praise", "name"):
            return True
        if not trust_little_words:
            return False
        has_little_word = self.matcher.coaching_markers["little_word"].occurs_in(self.content_words)
        return has_little_word or self.opens_with_marker("question", "order")

    def mentions(self, slot: str) -> bool:
        """Whether it holds any wording of that slot, even a denied one."""
        return self.matcher.slot_wordings[slot].occurs_in(self.words)

    def values_of(self, slot: str) -> list[str]:
        """Returns the ids that it names for that slot, in order, without any that is denied."""
        return self.matcher.slot_wordings[slot].values_in(self.words)
