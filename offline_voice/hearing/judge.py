"""Whether an utterance was meant for the game."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from interaction_model import source
from offline_voice.hearing import thresholds
from offline_voice.hearing.grammar import UNKNOWN
from offline_voice.hearing.heard import Heard, Why
from offline_voice.hearing.recogniser import Guess, Word
from offline_voice.sound.audio import FRAME_SECONDS, Audio
from offline_voice.understanding.matcher import matcher
from offline_voice.understanding.meaning import understand
from skill import Answer, Chance, Command, Cost, Intent, Question, Via

_MORE_TO_COME = source("leeway")["articles"][0]
_TALK = (Intent.TABLE_TALK, Intent.COACHING)
SURE_ENOUGH = {Chance.DIRECT: thresholds.DIRECT_ANSWER, Chance.RARE: thresholds.RARE_COMMAND}


@dataclass(frozen=True)
class Evidence:
    """For each frame: its level and spill, both over the room's, and its chance of a voice."""

    levels: Audio
    spills: Audio
    voice: Sequence[float]

    def spoken(self, guess: Guess) -> list[Word]:
        """Without the words that the recogniser made out of a breath, a clink or the game."""
        return [word for word in guess.words if self._is_spoken(word)]

    def heard(self, words: list[Word], command: Command) -> Heard:
        length, start, end = len(self.levels) * FRAME_SECONDS, words[0].start, words[-1].end
        over_spill = self._over_spill(_span(start, end))
        return Heard(_text(words), command, length - start, length - end, over_spill)

    def is_mostly(self, words: list[Word]) -> bool:
        """The recogniser passes over a cry or a toot, but may make a word of its beginning."""
        energy = self.levels**2 * self.voice
        span = _span(words[0].start, words[-1].end + thresholds.BLIP)
        return bool(energy[span].sum() >= thresholds.IN_THE_WORDS * energy.sum())

    def _over_spill(self, span: slice) -> float:
        return float(np.linalg.norm(self.levels[span]) / (np.linalg.norm(self.spills[span]) + 1e-9))

    def _is_spoken(self, word: Word) -> bool:
        if word.text == UNKNOWN and word.end - word.start <= thresholds.BLIP:
            return False
        span, loudest = _span(word.start, word.end), self.levels.max()
        near_the_room = min(thresholds.BACKGROUND * loudest, thresholds.AUDIBLE)
        loud = self.levels[span].max(initial=0) > max(thresholds.FAINT * loudest, near_the_room)
        # The detector lags by a frame or three.
        voice = max(self.voice[span.start + 1 : span.stop + 3], default=0)
        stands_out = self._over_spill(span) > thresholds.WORD_OVER_SPILL
        return loud and voice > thresholds.VOICE and stands_out


def _span(start: float, end: float) -> slice:
    return slice(int(start / FRAME_SECONDS), int(end / FRAME_SECONDS) + 1)


def _text(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def _seconds(words: list[Word]) -> float:
    return sum(word.end - word.start for word in words)


def _is_brief(words: list[Word]) -> bool:
    return words[-1].end - words[0].start <= thresholds.LONGEST_TRY


def _weight_against(words: list[Word]) -> float:
    """Vosk's grammar makes a jumble of our own words too likely, and any other word too rare."""
    if len(words) > 1:
        return thresholds.JUMBLE
    return thresholds.OTHER_WORD if _text(words) == UNKNOWN else 1


def _share_needed(answer: Answer) -> float:
    if answer.cost is Cost.MOVE:
        return thresholds.A_MOVE
    if answer.cost is Cost.NOTHING and answer.chance >= Chance.EXPECTED:
        return thresholds.HARMLESS_ANSWER
    return SURE_ENOUGH.get(answer.chance, thresholds.USUAL_COMMAND)


def nothing(why: Why) -> Heard:
    return Heard("", Command(Intent.NOTHING), dropped=why)


class Judge:
    def __init__(self, question: Question, names: tuple[str, ...]) -> None:
        self._question, self._names = question, names
        self._phrases = matcher(names, loose=False)

    def verdict(self, guesses: list[Guess], evidence: Evidence) -> Heard:
        best, loud = evidence.spoken(guesses[0]), evidence.levels.max() > thresholds.LOUD
        likeliest = self._likeliest(guesses, evidence) or nothing(Why.TABLE_TALK)
        if self._question[likeliest.command.intent].means is Intent.COACHING:
            return replace(likeliest, needed=0, share=0, dropped=Why.COACHING)
        if likeliest.sureness:
            return likeliest
        if not best:
            return nothing(Why.NO_WORDS)
        doubt = evidence.heard(best, Command(Intent.UNCLEAR))
        doubt = replace(
            doubt, share=likeliest.share, needed=likeliest.needed, means=likeliest.means
        )
        answer, a_try = self._question[likeliest.command.intent], self._question[Intent.ATTEMPT]
        near = likeliest.share >= thresholds.WORTH_ASKING_AGAIN
        awaited = near and answer.chance >= Chance.EXPECTED
        # A doubtful "done" must not start the ride.
        opposed = awaited and answer.cost is not Cost.NOTHING and answer.means is not a_try.means
        takes_tries = self._question.takes(Intent.ATTEMPT)
        if takes_tries and loud and not opposed and self._is_a_try(best):
            return replace(doubt, command=Command(Intent.ATTEMPT))
        if awaited and loud and not takes_tries and len(best) <= 3:
            return doubt
        if self._phrases.is_unfinished(self._phrases.plain(doubt.text)):
            return replace(doubt, dropped=Why.UNFINISHED)
        return replace(doubt, dropped=Why.DOUBTFUL if near else Why.TABLE_TALK)

    def _likeliest(self, guesses: list[Guess], evidence: Evidence) -> Heard | None:
        """Guesses that mean the same add up."""
        shares: dict[str, float] = defaultdict(float)
        wordings: dict[str, tuple[list[Word], Command]] = {}
        against = 0.0
        for guess in guesses:
            words = evidence.spoken(guess)
            if (command := self._command(words)) and evidence.is_mostly(words):
                means = self._question.read(command).means
                shares[means] += guess.share
                wordings.setdefault(means, (words, command))
            else:
                against += guess.share * _weight_against(words)
        if not shares:
            return None
        means = max(shares, key=lambda means: shares[means])
        words, command = wordings[means]
        share = shares[means] / (sum(shares.values()) + against)
        needed = _share_needed(self._question[command.intent])
        return replace(evidence.heard(words, command), share=share, needed=needed, means=means)

    def _understand(self, words: list[Word]) -> Command:
        return understand(_text(words), self._question, self._names, Via.HEARD)

    def _command(self, words: list[Word]) -> Command | None:
        if _seconds(words) < thresholds.SHORTEST_ANSWER or words[-1].text == _MORE_TO_COME:
            return None
        command = self._understand(words)
        listed = self._phrases.matches(self._phrases.plain(_text(words)))
        if not (listed or (command.figure and len(words) <= 2 and _is_brief(words))):
            return None  # A jumble may hold any word, but two may be a guess at the clue.
        answer = self._question[command.intent]
        enough = answer.chance > Chance.RARE or (answer.chance is Chance.RARE and len(words) > 1)
        return command if enough and answer.means is not Intent.NOTHING else None

    def _is_a_try(self, words: list[Word]) -> bool:
        brief = _seconds(words) >= thresholds.SHORTEST_ANSWER and _is_brief(words)
        babble = not self._phrases.plain(_text(words))  # "Da da" comes out as articles.
        command = self._understand(words)
        # A few words about a figure, that are no answer, are a grown-up's.
        talk = self._question[command.intent].means in _TALK or (command.figure and len(words) > 2)
        return brief and (babble or not talk)
