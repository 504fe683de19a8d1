"""Whether an utterance was meant for the game."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from offline_voice.audio import FRAME_SECONDS
from offline_voice.hearing.expectations import Chance, chance
from offline_voice.hearing.grammar import UNKNOWN
from offline_voice.hearing.recogniser import Guess, Word
from offline_voice.understanding.matcher import matcher
from offline_voice.understanding.meaning import understand
from offline_voice.understanding.spelling import plain
from skill.command import Command, Intent, Via
from skill.questions import Question, read

# The share of the likelihood that a meaning needs, and that earns a "say that again".
SURE_ENOUGH = {
    Chance.DIRECT: 0.2,
    Chance.EXPECTED: 0.5,
    Chance.URGENT: 0.45,  # A brief "stop" is checked before anything happens.
    Chance.USUAL: 0.6,
    Chance.RARE: 0.9,
    Chance.NONE: 1.0,
}
WORTH_ASKING = 0.05
AUDIBLE, LOUD = 3, 4  # Times the room's level.
# Shares of the loudest word. The second applies to words that are near the room's level.
FAINT, BACKGROUND = 0.1, 0.5
LEAST_VOICE = 0.5
BLIP_SECONDS, SHORTEST_ANSWER_SECONDS = 0.15, 0.12
FIGURE_AT_A_CLUE, LONGEST_TRY_SECONDS = 0.3, 2.5  # There, a mistake is harmless.


@dataclass(frozen=True)
class Heard:
    text: str
    command: Command
    share: float = 1.0


UNCLEAR = Heard(UNKNOWN, Command(Intent.UNCLEAR))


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


def _seconds(words: list[Word]) -> float:
    return sum(word.end - word.start for word in words)


class Judge:
    def __init__(self, question: Question, names: tuple[str, ...]) -> None:
        self._question, self._names = question, names

    def verdict(self, guesses: list[Guess], evidence: Evidence) -> Heard | Verdict:
        if max(evidence.levels) < AUDIBLE:
            return Verdict.NOISE
        best, loud = evidence.spoken(guesses[0]), max(evidence.levels) > LOUD
        heard = self._likeliest(guesses, evidence)
        likely = chance(self._question, heard.command.intent) if heard else Chance.NONE
        at_a_clue = self._question is Question.CLUE
        needed = (
            FIGURE_AT_A_CLUE if at_a_clue and likely >= Chance.EXPECTED else SURE_ENOUGH[likely]
        )
        if heard and heard.share >= needed:
            return heard
        if not best:
            return Verdict.NOISE
        if at_a_clue and loud and self._is_a_try(best):
            return Heard(_text(best), Command(Intent.ATTEMPT), share=0)
        short = len(best) <= 3 and loud
        if heard and short and likely >= Chance.EXPECTED and heard.share >= WORTH_ASKING:
            return Verdict.NEAR_MISS
        unfinished = matcher(self._names, loose=False).is_unfinished(plain(_text(best)))
        return Verdict.UNFINISHED if unfinished else Verdict.TABLE_TALK

    def _likeliest(self, guesses: list[Guess], evidence: Evidence) -> Heard | None:
        """Guesses that mean the same add up."""
        shares: dict[str, float] = defaultdict(float)
        wordings: dict[str, Heard] = {}
        for guess in guesses:
            if heard := self._command(evidence.spoken(guess)):
                means = read(heard.command, self._question).means
                shares[means] += guess.share
                wordings.setdefault(means, heard)
        means = max(shares, key=lambda means: shares[means], default="")
        return replace(wordings[means], share=shares[means]) if shares else None

    def _understand(self, words: list[Word]) -> Command:
        return understand(_text(words), self._question, self._names, Via.HEARD)

    def _command(self, words: list[Word]) -> Heard | None:
        if _seconds(words) < SHORTEST_ANSWER_SECONDS:
            return None
        command = self._understand(words)
        likely = chance(self._question, command.intent)
        enough = likely > Chance.RARE or (likely is Chance.RARE and len(words) > 1)
        meant = read(command, self._question).intent is not Intent.NOTHING
        return Heard(_text(words), command) if enough and meant else None

    def _is_a_try(self, words: list[Word]) -> bool:
        brief = SHORTEST_ANSWER_SECONDS <= _seconds(words) <= LONGEST_TRY_SECONDS
        return brief and self._understand(words).intent is not Intent.TABLE_TALK
