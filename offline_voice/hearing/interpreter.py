"""The interpreter says what a recogniser's hypotheses mean at the open question.

Hypotheses with one meaning, such as "pig" and "the piggy", are pooled, and their posteriors add up.
A meaning is a name as `--json` prints it, such as "figure:pig", or one of the two below.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from offline_voice.hearing.evidence import Evidence
from offline_voice.hearing.recogniser import Hypothesis, Word, best_unlisted_score, text_of
from offline_voice.understanding.matcher import Match, matcher
from offline_voice.understanding.meaning import understand
from skill import Chance, Command, Intent, Question, Via

COACHING = "coaching"  # The words are said to a child.
NO_MEANING = ""  # The words are nothing that the question listens for.
CACHED_TEXTS = 256


class Interpretation(NamedTuple):
    """This is what one text means at the open question."""

    command: Command
    meaning: str


@dataclass
class Candidate:
    """A candidate pools the hypotheses of one N-best list that have the same meaning."""

    # These three come from the likeliest of those hypotheses.
    words: list[Word]
    command: Command
    score: float

    posterior: float = 0  # This is the sum over all of them.


Candidates = dict[str, Candidate]  # The keys are meanings.


class Decodings(NamedTuple):
    """These are the candidates from both decodings of one utterance."""

    constrained: Candidates
    open_vocabulary: Candidates

    def mean_posterior(self, meaning: str) -> float:
        return (posterior(self.constrained, meaning) + posterior(self.open_vocabulary, meaning)) / 2

    def likeliest_meaning(self) -> str | None:
        """Returns the likeliest meaning that is meant for the game, if there is any."""
        found = self.constrained | self.open_vocabulary
        meanings = [meaning for meaning in found if meaning not in (NO_MEANING, COACHING)]
        return max(meanings, key=self.mean_posterior, default=None)

    def candidates_for(self, meaning: str) -> list[Candidate]:
        """Returns that meaning's candidate from each decoding that has one."""
        both = (self.constrained, self.open_vocabulary)
        return [candidates[meaning] for candidates in both if meaning in candidates]


def posterior(candidates: Candidates, meaning: str) -> float:
    """Returns a meaning's posterior in one decoding, which is 0 if no hypothesis has it."""
    return candidates[meaning].posterior if meaning in candidates else 0


class Interpreter:
    """An interpreter reads heard words at one question, for one family's names."""

    def __init__(self, question: Question, names: tuple[str, ...]) -> None:
        self._question = question
        self._names = names
        self._matcher = matcher(names)
        # The same texts come up again in both N-best lists, and at each pause of an utterance.
        self.interpret = lru_cache(CACHED_TEXTS)(self._interpret)
        self.matches = lru_cache(CACHED_TEXTS)(self._matches)

    def listens_for(self, text: str) -> bool:
        return self.interpret(text).meaning != NO_MEANING

    def is_a_listed_phrase(self, text: str) -> bool:
        """Whether the text is one of phrases.toml's own, with nothing but fillers around it."""
        return any(not match.is_loose for match in self.matches(text))

    def is_unfinished(self, text: str) -> bool:
        """Whether more words could make a phrase of the text, as with "roll the"."""
        return self._matcher.is_unfinished(self._matcher.normalise(text))

    def is_babble(self, text: str) -> bool:
        """Whether the text is nothing but articles, which is what "da da" comes out as."""
        return not self._matcher.normalise(text)

    def pool(
        self, constrained: list[Hypothesis], open_vocabulary: list[Hypothesis], evidence: Evidence
    ) -> Decodings:
        """Pools the hypotheses of each of an utterance's two N-best lists by their meanings."""
        open_candidates = self._candidates(open_vocabulary, evidence)
        open_meaning = max(open_candidates, key=lambda meaning: open_candidates[meaning].posterior)
        constrained_candidates = self._candidates(constrained, evidence, confirmed=open_meaning)
        return Decodings(constrained_candidates, open_candidates)

    def _candidates(
        self, n_best: list[Hypothesis], evidence: Evidence, confirmed: str | None = None
    ) -> Candidates:
        """Pools one N-best list by meaning. `NO_MEANING` is always there, as a rival to the rest.

        A constrained decoding makes a jumble of the game's words out of any speech. So for that,
        pass the open-vocabulary decoding's likeliest meaning as `confirmed`. A hypothesis with any
        other meaning then keeps it only if it is a listed phrase.
        """
        candidates: Candidates = {}
        for hypothesis in n_best:
            words = evidence.spoken_words(hypothesis)
            text = text_of(words)
            command, meaning = self.interpret(text)
            is_unconfirmed = confirmed is not None and meaning != confirmed
            if is_unconfirmed and not self.is_a_listed_phrase(text):
                meaning = NO_MEANING
            if meaning not in candidates:
                candidates[meaning] = Candidate(words, command, hypothesis.score)
            candidates[meaning].posterior += hypothesis.posterior
        if NO_MEANING not in candidates:
            score = best_unlisted_score(n_best)
            candidates[NO_MEANING] = Candidate([], Command(Intent.NOTHING), score)
        return candidates

    def _interpret(self, text: str) -> Interpretation:
        """Understands a heard text, and names its meaning if the question listens for it."""
        command = understand(text, self._question, self._names, Via.HEARD)
        answer = self._question[command.intent]
        if answer.means is Intent.COACHING:
            return Interpretation(command, COACHING)
        is_listened_for = answer.chance is not Chance.NONE and answer.means is not Intent.NOTHING
        # One stray word is too easily misheard to make a rare request, or to wake the game.
        needs_two_words = answer.chance is Chance.RARE or self._question.holds
        is_too_short = needs_two_words and " " not in text
        breaks_off = text.endswith(" the") and not self.matches(text)
        if not is_listened_for or is_too_short or breaks_off:
            return Interpretation(command, NO_MEANING)
        return Interpretation(command, self._question.read(command).means)

    def _matches(self, text: str) -> list[Match]:
        """Returns the ways to read a text as a phrase, the cheapest first."""
        return self._matcher.matches(self._matcher.normalise(text))
