"""Whether an utterance was meant for the game."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

from offline_voice.hearing.evidence import Evidence, Signs
from offline_voice.hearing.grammar import UNKNOWN, USUAL
from offline_voice.hearing.heard import Heard, Why, nothing
from offline_voice.hearing.limits import Limits
from offline_voice.hearing.recogniser import Guess, Word, unlisted
from offline_voice.sound.audio import FRAME_SECONDS
from offline_voice.understanding.matcher import matcher
from offline_voice.understanding.meaning import understand
from skill import Chance, Command, Cost, Intent, Question, Via

_TALK = (Intent.TABLE_TALK, Intent.COACHING)
_FOR_A_CHILD, _NO_MEANING = "coaching", ""
WIDEST_MARGIN, LEAST_SHARE = 10, 0.005


@dataclass
class _Meaning:
    """With the likeliest of the guesses that have it."""

    words: list[Word]
    command: Command
    score: float
    share: float = 0


_Hearing = dict[str, _Meaning]


def _text(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def _share(hearing: _Hearing, means: str) -> float:
    return hearing[means].share if means in hearing else 0


class Judge:
    def __init__(self, question: Question, names: tuple[str, ...], limits: Limits) -> None:
        self._question, self._names, self._limits = question, names, limits
        self._phrases = matcher(names)
        self._read = lru_cache(256)(self._reading)

    def is_awaited(self, guess: Guess, evidence: Evidence) -> bool:
        """Only the awaited words themselves: "go" and "ready" start many sentences."""
        command, _ = self._read(_text(evidence.spoken(guess)), first=True)
        question = self._question
        return command.intent in (question.answers if question.holds else question.quick)

    def verdict(self, first: list[Guess], second: list[Guess], evidence: Evidence) -> Heard:
        """From the hearing with the question's grammar, and the one with every word."""
        hearings = self._meanings(first, evidence, first=True), self._meanings(second, evidence)
        best = evidence.spoken(second[0]) or evidence.spoken(first[0])
        heard = self._likeliest(*hearings, evidence)
        if heard and heard.chance >= heard.needed:
            return heard
        if not best:
            return nothing(Why.NO_WORDS)
        doubt = _heard(best, Command(Intent.UNCLEAR, doubtful=True), evidence)
        if heard:
            doubt = replace(heard, text=doubt.text, command=doubt.command, nearly=heard.command)
        if sum(_share(hearing, _FOR_A_CHILD) for hearing in hearings) > 1 - self._limits.harmless:
            return replace(doubt, dropped=Why.COACHING)
        return self._what_doubt_gets(doubt, best, evidence)

    def _what_doubt_gets(self, doubt: Heard, words: list[Word], evidence: Evidence) -> Heard:
        question, limits = self._question, self._limits
        answer = question[doubt.nearly.intent if doubt.nearly else Intent.NOTHING]
        near_miss = doubt.chance >= limits.harmless
        awaited = near_miss and answer.chance >= Chance.EXPECTED
        if question.takes(Intent.ATTEMPT):
            # A doubtful "done" must not start the ride.
            harmless = answer.cost is Cost.NOTHING or answer.means is question[Intent.ATTEMPT].means
            if (harmless or not awaited) and self._is_a_try(words, evidence):
                a_try = Command(Intent.ATTEMPT, doubtful=evidence.talk > limits.much_talk)
                return replace(doubt, command=a_try)
        elif awaited:
            return doubt
        if self._phrases.is_unfinished(self._phrases.plain(doubt.text)):
            return replace(doubt, dropped=Why.UNFINISHED)
        return replace(doubt, dropped=Why.DOUBTFUL if near_miss else Why.TABLE_TALK)

    def _meanings(self, guesses: list[Guess], evidence: Evidence, first: bool = False) -> _Hearing:
        """Guesses that mean the same add up."""
        found: _Hearing = {}
        for guess in guesses:
            words = evidence.spoken(guess)
            command, means = self._read(_text(words), first=first)
            found.setdefault(means, _Meaning(words, command, guess.score)).share += guess.share
        found.setdefault(_NO_MEANING, _Meaning([], Command(Intent.NOTHING), unlisted(guesses)))
        return found

    def _reading(self, text: str, *, first: bool) -> tuple[Command, str]:
        # The first hearing makes a jumble of our own words out of anything.
        if first and all(match.loose for match in self._phrases.matches(self._phrases.plain(text))):
            return Command(Intent.NOTHING), _NO_MEANING
        command = understand(text, self._question, self._names, Via.HEARD)
        answer = self._question[command.intent]
        if answer.means is Intent.COACHING:
            return command, _FOR_A_CHILD
        enough = " " in text or not (answer.chance is Chance.RARE or self._question.holds)
        listened_for = answer.chance and enough and answer.means is not Intent.NOTHING
        return command, self._question.read(command).means if listened_for else _NO_MEANING

    def _likeliest(self, first: _Hearing, second: _Hearing, evidence: Evidence) -> Heard | None:
        meanings = [one for one in first | second if one not in (_NO_MEANING, _FOR_A_CHILD)]
        if not meanings:
            return None
        means = max(meanings, key=lambda one: _share(first, one) + _share(second, one))
        readings = [hearing[means] for hearing in (first, second) if means in hearing]
        reading, score = max(readings, key=lambda one: one.share), max(r.score for r in readings)
        rival = max(one.score for key, one in second.items() if key != means)
        answer, text = self._question[reading.command.intent], _text(reading.words)
        match = next(iter(self._phrases.matches(self._phrases.plain(text))), None)
        length = math.log(min(len(text.replace(UNKNOWN, "")), 20))
        signs = Signs(
            first=math.log(LEAST_SHARE + _share(first, means)),
            not_first=math.log(LEAST_SHARE + 1 - _share(first, means)),
            second=math.log(LEAST_SHARE + _share(second, means)) * length,
            not_second=math.log(LEAST_SHARE + 1 - _share(second, means)),
            margin=max(-WIDEST_MARGIN, min(score - rival, WIDEST_MARGIN)),
            awaited=math.log(answer.chance / Chance.EXPECTED),
            usual=text in USUAL,
            loose=not match or match.loose,
            spare=match.cost if match else 0,
            length=length,
            **evidence.signs(reading.words),
        )
        limits, chance = self._limits, signs.chance
        # Where any try will do, a doubtful answer is at least that.
        a_try = self._question.takes(Intent.ATTEMPT) and evidence.talk <= limits.much_talk
        needed, sure = limits.of(answer.cost, evidence.talk)
        command = replace(reading.command, doubtful=chance < sure and not a_try)
        needed = limits.beyond_doubt if self._question.holds else needed
        heard = _heard(reading.words, command, evidence)
        return replace(heard, means=means, chance=chance, needed=needed, signs=signs)

    def _is_a_try(self, words: list[Word], evidence: Evidence) -> bool:
        limits, level = self._limits, evidence.level(words)
        far = evidence.talk > limits.much_talk and level * limits.audible < evidence.quietest_player
        near = level > limits.loud * max(evidence.room, evidence.behind) and not far
        brief = words[-1].end - words[0].start <= limits.longest_try
        babble = not self._phrases.plain(_text(words))  # "Da da" comes out as articles.
        command, _ = self._read(_text(words), first=False)
        # A few words about a figure, that are no answer, are a grown-up's.
        talk = self._question[command.intent].means in _TALK or (command.figure and len(words) > 2)
        return near and brief and (babble or not talk)


def _heard(words: list[Word], command: Command, evidence: Evidence) -> Heard:
    length = len(evidence.levels) * FRAME_SECONDS
    began, ended = length - words[0].start, length - words[-1].end
    return Heard(_text(words), command, began, ended, evidence.over_spill(words))
