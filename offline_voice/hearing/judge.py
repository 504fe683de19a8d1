"""Whether an utterance was meant for the game. Uses words, ranks and times, never model scores."""

from dataclasses import dataclass
from enum import Enum, auto

from offline_voice.hearing.expectations import Chance, chance
from offline_voice.hearing.grammar import UNKNOWN
from offline_voice.hearing.recogniser import Guess
from offline_voice.matcher import Matcher, Meaning
from skill.options import LocalIntent
from skill.state import Question

BLIP_SECONDS = 0.15  # An unknown sound this short is a breath or a clink, not a word.
SHORTEST_ANSWER_SECONDS = 0.12
UNCLEAR = Meaning(LocalIntent.UNCLEAR)
_CHECKED = {"AMAZON.StopIntent": LocalIntent.DOUBTFUL_STOP, "UndoIntent": LocalIntent.DOUBTFUL_UNDO}


@dataclass(frozen=True)
class Heard:
    text: str
    meaning: Meaning

    @property
    def request(self) -> Meaning:
        """A short "stop" or "go back" may have been said to a child, so the skill asks first."""
        checked = _CHECKED.get(self.meaning.intent)
        return Meaning(checked) if checked and len(self.text.split()) < 3 else self.meaning


class Verdict(Enum):
    NOISE = auto()
    TABLE_TALK = auto()
    UNFINISHED = auto()


def _text(guess: Guess) -> str:
    kept = (w for w in guess if w.text != UNKNOWN or w.end - w.start > BLIP_SECONDS)
    return " ".join(word.text for word in kept)


class Judge:
    def __init__(self, question: Question, matcher: Matcher) -> None:
        self._question, self._matcher = question, matcher

    def verdict(self, guesses: list[Guess]) -> Heard | Verdict:
        best = _text(guesses[0])
        if meaning := self._meaning(guesses[0]):
            return Heard(best, meaning)
        if not best:
            return Verdict.NOISE
        return Verdict.UNFINISHED if self._matcher.is_unfinished(best) else Verdict.TABLE_TALK

    def near_miss(self, guesses: list[Guess]) -> Heard | None:
        """A word or two that could have been the awaited answer deserves a "say that again"."""
        best = _text(guesses[0])
        if not best or len(best.split()) > 3 or self._matcher.match(best):
            return None
        for meaning in filter(None, map(self._meaning, guesses[1:])):
            if chance(self._question, meaning.intent) is Chance.EXPECTED:
                return Heard(best, UNCLEAR)
        return None

    def _meaning(self, guess: Guess) -> Meaning | None:
        text = _text(guess)
        meaning = self._matcher.match(text)
        if meaning is None or sum(w.end - w.start for w in guess) < SHORTEST_ANSWER_SECONDS:
            return None
        likely = chance(self._question, meaning.intent)
        enough = likely > Chance.RARE or (likely is Chance.RARE and len(text.split()) > 1)
        return meaning if enough else None
