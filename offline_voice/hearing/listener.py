"""Cuts the microphone's frames into utterances, and has each one judged at its pauses."""

import itertools
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import vosk

from interaction_model import samples
from offline_voice.hearing.detector import NoiseFloor, VoiceDetector
from offline_voice.hearing.evidence import Evidence
from offline_voice.hearing.grammar import as_spoken
from offline_voice.hearing.heard import Heard, Why, explain, nothing
from offline_voice.hearing.judge import Judge
from offline_voice.hearing.limits import LIMITS, Limits
from offline_voice.hearing.recogniser import knows, recogniser
from offline_voice.hearing.taught import embedder
from offline_voice.hearing.taught.known import Known, OwnWord, nearest
from offline_voice.hearing.taught.lesson import as_a_try
from offline_voice.hearing.voices import Voices
from offline_voice.sound.audio import (
    FRAME_SECONDS,
    HEARING_RATE,
    Audio,
    framed,
    in_frames,
    level,
    silence,
)
from offline_voice.sound.high_pass import ABOVE_THE_HUM, HighPass
from offline_voice.understanding.classifier import intent_classifier
from skill import Intent, Question

_NO_SPEECH = (Why.FAINT, Why.NO_WORDS, Why.UNDER_WAY)
Taught = Callable[[], Sequence[Known]]


class _Frame(NamedTuple):
    audio: Audio
    level: float
    residual_echo: float
    voice: float  # Its chance of being one.


@dataclass
class _Utterance:
    frames: list[_Frame]
    follows_a_gap: bool  # We weren't listening before its first frame.
    behind: float  # The level of the talk that it stands out from.
    peak: float = 0
    pause: int = 0  # Frames with no voice, or a faint one.
    hush: int = 0  # Frames that are faint. They tell sooner, but less surely.
    patience: float = math.inf  # For this pause, once it has been judged.
    verdict: Heard = field(default=nothing(Why.TOO_LONG))
    judged: int = 0  # How many frames it had then.


class Listener:
    def __init__(self, model: vosk.Model, limits: Limits = LIMITS, taught: Taught = tuple) -> None:
        self._room, self.limits, self._model, self._taught = NoiseFloor(), limits, model, taught
        self._without_hum = HighPass(ABOVE_THE_HUM)
        self._detector, self._voices = VoiceDetector(self._room), Voices(limits)
        self._lead_in: deque[_Frame] = deque(maxlen=in_frames(limits.lead_in))
        self._utterance: _Utterance | None = None
        self._after_a_gap = self._has_listened = False
        self._calm_for = self._now = 0.0
        self._near_miss: tuple[str, float] | None = None  # Its meaning, and its time.

    @property
    def hears_voice(self) -> bool:
        """One that may be a player's."""
        faintest = self._voices.quietest_player / self.limits.audible
        return self._utterance is not None and self._utterance.peak > faintest

    def expect(self, question: Question, names: tuple[str, ...] = (), teaching: str = "") -> None:
        """`teaching` is the plain word, if the child is to say their own for it."""
        self._teaching = teaching
        self._taught()  # These two take time the first time, so not after a child has spoken.
        intent_classifier()
        self._question, self._judge = question, Judge(question, names, self.limits)
        self._second = recogniser(self._model, None, names)
        self._first = recogniser(self._model, question, names)
        self._first.get_ready()
        self._second.get_ready()
        self._utterance = None

    def knows(self, name: str) -> bool:
        return knows(self._model, as_spoken(name))

    def start_afresh(self) -> None:
        """Nothing from before counts, not even the rest of a word that is under way."""
        self._detector.reset()
        self._lead_in.clear()
        self._utterance, self._after_a_gap = None, True

    def overhear(self, frame: Audio) -> None:
        """A frame with the game's voice in it. That must not pass for the room's level, but until
        we have listened, the pauses in the greeting are all there is to go by."""
        if not self._has_listened:
            self._room.add(self._without_hum(frame))

    def hear(self, audio: Audio, residual_echo: float = 0) -> Heard | None:
        """Each utterance as it ends, dropped or not. `spill` is the level of the game's own sound
        that may be left in the frame."""
        frame, limits = self._measure(audio, residual_echo), self.limits
        self._now += FRAME_SECONDS
        self._after_a_gap &= len(self._lead_in) < in_frames(limits.lead_in)
        self._lead_in.append(frame)
        voiced = frame.voice > limits.voice
        self._voices.add(frame.level * voiced)
        if voiced and self._begins_an_utterance(frame):
            return None
        if (utterance := self._utterance) is None:
            return None
        if len(utterance.frames) <= in_frames(limits.longest):
            utterance.frames.append(frame)
        utterance.peak = max(utterance.peak, frame.level * voiced)
        faintest = limits.faintest(utterance.peak, utterance.behind)
        utterance.hush = utterance.hush + 1 if frame.level < faintest else 0
        utterance.pause = utterance.pause + 1 if utterance.hush or not voiced else 0
        utterance.patience = utterance.patience if utterance.pause else math.inf
        # Consonants can be faint for as long as a pause, as in "the sheep fell".
        needed = limits.answer_pause + voiced * limits.quick_pause
        if utterance.pause >= in_frames(needed) and utterance.patience == math.inf:
            return self._at_a_pause(utterance)
        if utterance.pause * FRAME_SECONDS >= utterance.patience:
            return self._end(utterance)
        quick = self._question.quick and utterance.hush == in_frames(limits.quick_pause)
        return self._at_a_hush(utterance) if quick else None

    def hear_all(self, blocks: Iterable[Audio]) -> Iterator[Heard]:
        """All that is taken from a recording, as if silence followed it."""
        cleaned = map(HighPass(), framed(blocks))
        after = framed([silence(3 * self.limits.talk_pause, HEARING_RATE)])
        heard = filter(None, map(self.hear, itertools.chain(cleaned, after)))
        return filter(None, map(explain, heard))

    def is_talk(self, audio: Audio) -> bool:
        """Words, with no "brum" or "vroom" among them."""
        words = {word.text for word in self._first.guesses(audio)[0].words}
        return bool(words) and words.isdisjoint(samples()[Intent.ENGINE_NOISE])

    def _measure(self, audio: Audio, residual_echo: float) -> _Frame:
        clear = self._without_hum(audio)
        loudness = level(clear)
        if residual_echo < loudness:
            if not self._has_listened:
                self._room.keep_the_pauses()
            self._has_listened = True
            self._room.add(clear)
        stirs = loudness > self._room.level * self.limits.stirring
        self._calm_for = 0 if stirs else self._calm_for + FRAME_SECONDS
        # What is left of the game's voice is a voice too, and a calm room isn't worth the asking.
        if loudness < residual_echo * self.limits.over_echo or self._calm_for > self.limits.calm:
            return _Frame(audio, loudness, residual_echo, voice=0)
        return _Frame(audio, loudness, residual_echo, voice=self._detector.chance(clear))

    def _begins_an_utterance(self, frame: _Frame) -> bool:
        """Any voice does after a pause, and a much nearer one in the middle of talk."""
        behind, before = self._voices.behind, self._utterance
        behind *= frame.level > behind * self.limits.audible
        if before and behind <= before.behind * self.limits.stirring:
            return False
        self._utterance = _Utterance(list(self._lead_in), self._after_a_gap, behind, frame.level)
        return True

    def _evidence(self, utterance: _Utterance) -> tuple[Audio, Evidence]:
        audio, levels, residual_echoes, voice = map(np.array, zip(*utterance.frames, strict=True))
        talk = self._voices.frames_of_talk(utterance.peak, before=len(levels)) * FRAME_SECONDS
        around = (self._room.level, utterance.behind, self._voices.quietest_player, talk)
        return audio.ravel(), Evidence(levels, residual_echoes, voice, self.limits, *around)

    def _verdict(self, utterance: _Utterance, *, early: bool = False) -> Heard:
        if len(utterance.frames) > in_frames(self.limits.longest):
            return nothing(Why.TOO_LONG)
        sound, evidence = self._evidence(utterance)
        if evidence.levels.max() < self.limits.audible * evidence.room:
            return nothing(Why.FAINT)
        first = self._first.guesses(sound)
        # A word already under way is the game's own, or half of somebody's.
        if utterance.follows_a_gap and any(w.start < 0.02 for w in evidence.spoken(first[0])):
            return nothing(Why.UNDER_WAY)
        own = self._own_word(sound, evidence, utterance.follows_a_gap)
        awaited = (own and own.chance >= self.limits.move) or not (early or self._question.holds)
        if not (awaited or self._judge.is_awaited(first[0], evidence)):
            return nothing(Why.TABLE_TALK)
        verdict = self._judge.verdict(first, self._second.guesses(sound), evidence, own)
        missed = verdict.means and not (early or verdict.is_understood or verdict.taught)
        if not missed or (slowness := evidence.slowness(first[0])) < self.limits.drawn_out:
            return verdict
        speed = min(slowness, 2 * self.limits.drawn_out)
        first, second = self._first.guesses(sound, speed), self._second.guesses(sound, speed)
        again = self._judge.verdict(first, second, evidence)
        return again if again.is_understood and again.means == verdict.means else verdict

    def _own_word(self, sound: Audio, evidence: Evidence, follows_a_gap: bool) -> OwnWord | None:
        known = () if self._teaching or self._question.holds else self._taught()
        found = embedder.find_word(sound) if known else None
        if not found or (follows_a_gap and not found.start):
            return None
        own = nearest(found, known, evidence)
        return own if self._judge.listens_for(own.word.text) else None

    def _is_certain(self, verdict: Heard) -> bool:
        """Enough not to wait for what may follow."""
        return verdict.is_understood and verdict.chance >= self.limits.move

    def _at_a_hush(self, utterance: _Utterance) -> Heard | None:
        """Takes a certain answer before the pause is certain."""
        if len(utterance.frames) > in_frames(self.limits.lead_in + self.limits.longest_try):
            return None
        verdict = self._verdict(utterance, early=True)
        if not (self._is_certain(verdict) and verdict.command.intent in self._question.quick):
            return None
        utterance.verdict, utterance.judged = verdict, len(utterance.frames)
        return self._end(utterance)

    def _at_a_pause(self, utterance: _Utterance) -> Heard | None:
        verdict = utterance.verdict = self._verdict(utterance)
        utterance.judged = len(utterance.frames)
        utterance.patience = self.limits.talk_pause * (1 + (verdict.dropped is Why.UNFINISHED))
        if self._is_certain(verdict) or verdict.dropped in _NO_SPEECH:
            self._lead_in = deque(utterance.frames[-utterance.pause :], self._lead_in.maxlen)
            return self._end(utterance)
        return None

    def _end(self, utterance: _Utterance) -> Heard:
        self._utterance, self._after_a_gap = None, False
        verdict = self._if_said_again(utterance.verdict)
        if not verdict.dropped:
            self._lead_in.clear()
        # A doubtful roll leaves it open whether anybody is playing, until the clue is answered.
        in_doubt = verdict.command.doubtful and not self._question.moves_a_figure(verdict.command)
        if verdict.is_understood and not in_doubt:
            self._voices.note_a_command(utterance.peak, len(utterance.frames))
        verdict = verdict.after((len(utterance.frames) - utterance.judged) * FRAME_SECONDS)
        if self._teaching:
            return as_a_try(verdict, self._evidence(utterance)[0], self._teaching)
        return verdict

    def _if_said_again(self, verdict: Heard) -> Heard:
        """A child who isn't understood says the same again, and two halves make an answer."""
        if verdict.dropped in (*_NO_SPEECH, Why.COACHING):
            return verdict
        before, then = self._near_miss or (None, 0)
        self._near_miss = None
        if not verdict.nearly or verdict.chance < verdict.needed / 2:
            return verdict
        again = before == verdict.means and self._now - then < self.limits.said_again
        if not (again and verdict.nearly.figure):  # Once a figure has moved, its name is an echo.
            self._near_miss = verdict.means, self._now
        taken = replace(verdict, command=verdict.nearly, needed=verdict.needed / 2, dropped=None)
        return taken if again else verdict


def answers(
    model: vosk.Model, question: Question, blocks: Iterable[Audio], taught: Taught = tuple
) -> Iterator[Heard]:
    """The things in a recording that the game would act on."""
    listener = Listener(model, taught=taught)
    listener.expect(question)
    return (one for one in listener.hear_all(blocks) if one.command.intent is not Intent.UNCLEAR)
