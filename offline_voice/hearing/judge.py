"""Whether an utterance was meant for the game."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from offline_voice.audio import FRAME_SECONDS
from offline_voice.hearing.expectations import Chance, chance
from offline_voice.hearing.grammar import UNKNOWN
from offline_voice.hearing.recogniser import Guess, Word
from offline_voice.matcher import Matcher, Meaning
from skill.options import LocalIntent
from skill.state import Question

# The share of the likelihood that a meaning needs, and that earns a "say that again".
SURE_ENOUGH = {Chance.DIRECT: 0.2, Chance.EXPECTED: 0.5, Chance.USUAL: 0.6, Chance.RARE: 0.9}
WORTH_ASKING = 0.05
AUDIBLE, LOUD = 3, 4  # Times the room's level.
# Shares of the loudest word. The second applies to words that are near the room's level.
FAINT, BACKGROUND = 0.1, 0.5
LEAST_VOICE = 0.5
BLIP_SECONDS, SHORTEST_ANSWER_SECONDS = 0.15, 0.12
UNCLEAR = Meaning(LocalIntent.UNCLEAR)
_CHECKED = {"AMAZON.StopIntent": LocalIntent.DOUBTFUL_STOP, "UndoIntent": LocalIntent.DOUBTFUL_UNDO}


@dataclass(frozen=True)
class Heard:
    text: str
    meaning: Meaning
    share: float = 1.0

    @property
    def request(self) -> Meaning:
        """A short "stop" or "go back" may have been said to a child, so the skill asks first."""
        checked = _CHECKED.get(self.meaning.intent)
        return Meaning(checked) if checked and len(self.text.split()) < 3 else self.meaning


class Verdict(Enum):
    NOISE = auto()
    TABLE_TALK = auto()
    UNFINISHED = auto()
    NEAR_MISS = auto()


@dataclass(frozen=True)
class Evidence:
    """For each frame: its level over the room's, and its chance of being a voice."""

    levels: Sequence[float]
    voice: Sequence[float]

    def spoken(self, guess: Guess) -> list[Word]:
        """Without the words that the recogniser made out of a breath or a clink."""
        return [word for word in guess.words if self._is_spoken(word)]

    def _is_spoken(self, word: Word) -> bool:
        if word.text == UNKNOWN and word.end - word.start <= BLIP_SECONDS:
            return False
        first, last = int(word.start / FRAME_SECONDS), int(word.end / FRAME_SECONDS)
        peak, loudest = max(self.levels[first : last + 1], default=0), max(self.levels)
        loud = peak > max(FAINT * loudest, min(BACKGROUND * loudest, AUDIBLE))
        # The detector lags by a frame or three.
        return loud and max(self.voice[first + 1 : last + 4], default=0) > LEAST_VOICE


def _text(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


class Judge:
    def __init__(self, question: Question, matcher: Matcher) -> None:
        self._question, self._matcher = question, matcher

    def verdict(self, guesses: list[Guess], evidence: Evidence) -> Heard | Verdict:
        if max(evidence.levels) < AUDIBLE:
            return Verdict.NOISE
        shares: dict[str, float] = defaultdict(float)
        wordings: dict[str, Heard] = {}
        for guess in guesses:
            if heard := self._command(evidence.spoken(guess)):
                shares[heard.meaning.means] += guess.share
                wordings.setdefault(heard.meaning.means, heard)
        best = evidence.spoken(guesses[0])
        if shares:
            means = max(shares, key=lambda means: shares[means])
            likely = chance(self._question, wordings[means].meaning.intent)
            if shares[means] >= SURE_ENOUGH[likely]:
                return replace(wordings[means], share=shares[means])
            plain = len(best) <= 3 and max(evidence.levels) > LOUD
            if best and plain and likely >= Chance.EXPECTED and shares[means] >= WORTH_ASKING:
                return Verdict.NEAR_MISS
        if not best:
            return Verdict.NOISE
        unfinished = self._matcher.is_unfinished(_text(best))
        return Verdict.UNFINISHED if unfinished else Verdict.TABLE_TALK

    def _command(self, words: list[Word]) -> Heard | None:
        meaning = self._matcher.match(_text(words))
        if meaning is None or sum(w.end - w.start for w in words) < SHORTEST_ANSWER_SECONDS:
            return None
        likely = chance(self._question, meaning.intent)
        enough = likely > Chance.RARE or (likely is Chance.RARE and len(words) > 1)
        return Heard(_text(words), meaning) if enough else None
