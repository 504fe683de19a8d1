"""Whether an utterance was meant for the game."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from offline_voice.hearing.evidence import Evidence, Features
from offline_voice.hearing.grammar import UNKNOWN, USUAL
from offline_voice.hearing.heard import Heard, Why, nothing
from offline_voice.hearing.limits import Limits
from offline_voice.hearing.recogniser import Guess, Word, unlisted
from offline_voice.hearing.taught.known import OwnWord
from offline_voice.sound.audio import FRAME_SECONDS
from offline_voice.understanding.matcher import Match, matcher
from offline_voice.understanding.meaning import understand
from skill import Answer, Chance, Command, Cost, Intent, Question, Via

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
        self._matches = lru_cache(256)(self._matching)

    def is_awaited(self, guess: Guess, evidence: Evidence) -> bool:
        """Only the awaited words themselves: "go" and "ready" start many sentences."""
        text, question = _text(evidence.spoken(guess)), self._question
        awaited = question.answers if question.holds else question.quick
        return self._is_a_phrase(text) and self._read(text)[0].intent in awaited

    def listens_for(self, text: str) -> bool:
        return self._read(text)[1] != _NO_MEANING

    def verdict(
        self,
        first: list[Guess],
        second: list[Guess],
        evidence: Evidence,
        own: OwnWord | None = None,
    ) -> Heard:
        """From the hearing with the question's grammar, the one with every word, and the nearest
        taught word."""
        hearings = self._hearings(first, second, evidence)
        best = evidence.spoken(second[0]) or evidence.spoken(first[0])
        heard = self._likeliest(*hearings, evidence)
        coaching, meant = (
            sum(_share(hearing, means) for hearing in hearings) / 2
            for means in (_FOR_A_CHILD, heard.means if heard else _FOR_A_CHILD)
        )
        for_a_child = coaching >= max(meant, self._limits.coaching)
        if own and own.chance > max(self._limits.harmless, self._to_beat(heard)):
            command, means = self._read(own.word.text)
            heard = _heard([own.word], replace(command, own_word=True), evidence)
            heard = replace(heard, means=means, taught=own.label)
            heard = self._weighed(heard, own.chance, evidence)
            best, for_a_child = best or [own.word], for_a_child and own.chance < self._limits.move
        if heard and heard.chance >= heard.needed and not for_a_child:
            return heard
        if not best:
            return nothing(Why.NO_WORDS)
        doubt = _heard(best, Command(Intent.UNCLEAR, doubtful=True), evidence)
        if heard:
            doubt = replace(heard, text=doubt.text, command=doubt.command, nearly=heard.command)
        if for_a_child:
            return replace(doubt, chance=0, needed=0, nearly=None, dropped=Why.COACHING)
        return self._what_doubt_gets(doubt, best, evidence)

    def _to_beat(self, plain: Heard | None) -> float:
        """The chance that a taught word needs. It never takes the place of a plain answer."""
        if plain is None:
            return 0
        sure = self._limits.move if plain.command.figure else max(plain.needed, self._limits.check)
        stands = plain.chance >= sure and self._question.takes(plain.command.intent)
        return 1 if stands else plain.chance

    def _what_doubt_gets(self, doubt: Heard, words: list[Word], evidence: Evidence) -> Heard:
        question, limits = self._question, self._limits
        answer = question[doubt.nearly.intent if doubt.nearly else Intent.NOTHING]
        near_miss = doubt.chance >= limits.harmless
        awaited = near_miss and answer.chance >= Chance.EXPECTED
        if question.takes(Intent.ATTEMPT):
            # A doubtful "done" must not start the ride.
            if (self._is_like_a_try(answer) or not awaited) and self._is_a_try(words, evidence):
                a_try = Command(Intent.ATTEMPT, doubtful=evidence.talk > limits.much_talk)
                return replace(doubt, command=a_try)
        elif awaited:
            return doubt
        if self._phrases.is_unfinished(self._phrases.plain(doubt.text)):
            return replace(doubt, dropped=Why.UNFINISHED)
        return replace(doubt, dropped=Why.DOUBTFUL if near_miss else Why.TABLE_TALK)

    def _hearings(
        self, first: list[Guess], second: list[Guess], evidence: Evidence
    ) -> tuple[_Hearing, _Hearing]:
        """The first makes a jumble of our own words out of anything. So of its guesses only phrases
        count, and those that mean what the second makes of it."""
        anything = self._meanings(second, evidence, lambda *_: True)
        likeliest = max(anything, key=lambda means: anything[means].share)

        def counts(text: str, means: str) -> bool:
            return means == likeliest or self._is_a_phrase(text)

        return self._meanings(first, evidence, counts), anything

    def _meanings(
        self, guesses: list[Guess], evidence: Evidence, counts: Callable[[str, str], bool]
    ) -> _Hearing:
        """Guesses that mean the same add up."""
        found: _Hearing = {}
        for guess in guesses:
            words = evidence.spoken(guess)
            command, means = self._read(text := _text(words))
            means = means if counts(text, means) else _NO_MEANING
            found.setdefault(means, _Meaning(words, command, guess.score)).share += guess.share
        found.setdefault(_NO_MEANING, _Meaning([], Command(Intent.NOTHING), unlisted(guesses)))
        return found

    def _matching(self, text: str) -> list[Match]:
        return self._phrases.matches(self._phrases.plain(text))

    def _is_a_phrase(self, text: str) -> bool:
        return not all(match.loose for match in self._matches(text))

    def _reading(self, text: str) -> tuple[Command, str]:
        command = understand(text, self._question, self._names, Via.HEARD)
        answer = self._question[command.intent]
        if answer.means is Intent.COACHING:
            return command, _FOR_A_CHILD
        enough = " " in text or not (answer.chance is Chance.RARE or self._question.holds)
        broken_off = text.endswith(" the") and not self._matches(text)
        listened_for = answer.chance and answer.means is not Intent.NOTHING
        if not (listened_for and enough) or broken_off:
            return command, _NO_MEANING
        return command, self._question.read(command).means

    def _likeliest(self, first: _Hearing, second: _Hearing, evidence: Evidence) -> Heard | None:
        meanings = [one for one in first | second if one not in (_NO_MEANING, _FOR_A_CHILD)]
        if not meanings:
            return None
        means = max(meanings, key=lambda one: _share(first, one) + _share(second, one))
        readings = [hearing[means] for hearing in (first, second) if means in hearing]
        reading, score = max(readings, key=lambda one: one.share), max(r.score for r in readings)
        rival = max(one.score for key, one in second.items() if key != means)
        answer, text = self._question[reading.command.intent], _text(reading.words)
        match = next(iter(self._matches(text)), None)
        length = math.log(min(len(text.replace(UNKNOWN, "")), 20))
        features = Features(
            not_first=math.log(LEAST_SHARE + 1 - _share(first, means)),
            second=math.log(LEAST_SHARE + _share(second, means)) * length,
            not_second=math.log(LEAST_SHARE + 1 - _share(second, means)),
            margin=max(-WIDEST_MARGIN, min(score - rival, WIDEST_MARGIN)),
            awaited=math.log(answer.chance / Chance.EXPECTED),
            usual=text in USUAL,
            loose=not match or match.loose,
            spare=math.log1p(match.cost if match else 0),
            length=length,
            **evidence.features(reading.words),
        )
        heard = replace(
            _heard(reading.words, reading.command, evidence), means=means, features=features
        )
        return self._weighed(heard, features.chance, evidence)

    def _weighed(self, heard: Heard, chance: float, evidence: Evidence) -> Heard:
        limits, answer = self._limits, self._question[heard.command.intent]
        a_try = self._is_like_a_try(answer) and evidence.talk <= limits.much_talk
        needed, sure = limits.of(answer.cost, evidence.talk)
        command = replace(heard.command, doubtful=chance < sure and not a_try)
        needed = limits.beyond_doubt if self._question.holds else needed
        return replace(heard, command=command, chance=chance, needed=needed)

    def _is_like_a_try(self, answer: Answer) -> bool:
        """Where any try will do, it does no harm to mistake one for this."""
        a_try = self._question.answers.get(Intent.ATTEMPT)
        return a_try is not None and (answer.cost is Cost.NOTHING or answer.means is a_try.means)

    def _is_a_try(self, words: list[Word], evidence: Evidence) -> bool:
        limits, level = self._limits, evidence.level(words)
        far = evidence.talk > limits.much_talk and level * limits.audible < evidence.quietest_player
        near = level > limits.loud * max(evidence.room, evidence.behind) and not far
        maybe_for_a_child = words[-1].end - words[0].start <= limits.longest_try
        babble = not self._phrases.plain(_text(words))  # "Da da" comes out as articles.
        command, _ = self._read(_text(words))
        # A few words about a figure, that are no answer, are a grown-up's.
        talk = self._question[command.intent].means in _TALK or (command.figure and len(words) > 2)
        return near and maybe_for_a_child and (babble or not talk)


def _heard(words: list[Word], command: Command, evidence: Evidence) -> Heard:
    length = len(evidence.levels) * FRAME_SECONDS
    began, ended = length - words[0].start, length - words[-1].end
    return Heard(_text(words), command, began, ended, evidence.over_echo(words))
