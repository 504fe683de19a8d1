"""Cuts the microphone's frames into utterances, and has each one judged at its pauses."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import vosk

from interaction_model import samples
from offline_voice.hearing import thresholds
from offline_voice.hearing.detector import Room, VoiceDetector, level
from offline_voice.hearing.grammar import as_spoken
from offline_voice.hearing.heard import Heard, Why, explain
from offline_voice.hearing.judge import Evidence, Judge, nothing
from offline_voice.hearing.recogniser import Recogniser, Word
from offline_voice.hearing.wariness import Wariness
from offline_voice.sound.audio import FRAME_SECONDS, HEARING_RATE, Audio, framed, silence
from offline_voice.sound.high_pass import ABOVE_THE_HUM, HighPass
from skill import Intent, Question

_UNJUDGED = nothing(Why.TOO_LONG)
_NO_SPEECH = (Why.FAINT, Why.NO_WORDS, Why.UNDER_WAY)


class _Frame(NamedTuple):
    audio: Audio
    level: float
    voice: float  # Its chance of being one.
    spill: float


@dataclass
class _Utterance:
    frames: list[_Frame]
    follows_a_gap: bool  # We weren't listening before its first frame.
    verdict: Heard = _UNJUDGED
    pause: int = 0  # Frames with no voice.
    hush: int = 0  # Frames that are faint. They tell sooner, but less surely.
    patience: int = thresholds.TALK_PAUSE
    judged: int = 0  # How many frames it had then.


class Listener:
    def __init__(self, model: vosk.Model) -> None:
        self.room = Room()
        self._without_hum = HighPass(ABOVE_THE_HUM)
        self._detector = VoiceDetector(self.room)
        self._recogniser, self._wariness = Recogniser(model), Wariness()
        self._lead_in: deque[_Frame] = deque(maxlen=thresholds.LEAD_IN)
        self._utterance: _Utterance | None = None
        self._after_a_gap = self._has_listened = False
        self._calm_for = 0

    @property
    def hears_voice(self) -> bool:
        return self._utterance is not None

    def expect(self, question: Question, names: tuple[str, ...] = ()) -> None:
        self._question, self._judge = question, Judge(question, names)
        self._recogniser.expect(question, names)
        self._utterance = None

    def knows(self, name: str) -> bool:
        return self._recogniser.knows(as_spoken(name))

    def start_afresh(self) -> None:
        """Nothing from before counts, not even the rest of a word that is under way."""
        self._detector.reset()
        self._lead_in.clear()
        self._utterance, self._after_a_gap = None, True

    def overhear(self, frame: Audio) -> None:
        """A frame with the game's voice in it. That must not pass for the room's level, but until
        we have listened, the pauses in the greeting are all there is to go by."""
        if not self._has_listened:
            self.room.add(self._without_hum(frame))

    def hear(self, audio: Audio, spill: float = 0) -> Heard | None:
        """Each utterance as it ends, dropped or not. `spill` is the level of the game's own sound
        that may be left in the frame."""
        frame = self._measure(audio, spill)
        self._after_a_gap &= len(self._lead_in) < thresholds.LEAD_IN
        self._lead_in.append(frame)
        voiced, utterance = frame.voice > thresholds.VOICE, self._utterance
        self._wariness.count(voiced=voiced)
        if utterance is None:
            if voiced:
                self._wariness.begin_utterance()
                self._utterance = _Utterance(list(self._lead_in), self._after_a_gap)
            return None
        if len(utterance.frames) <= thresholds.LONGEST_ANSWER:
            utterance.frames.append(frame)
        faint = frame.level < thresholds.FAINT * max(frame.level for frame in utterance.frames)
        utterance.hush = utterance.hush + 1 if faint else 0
        utterance.pause = 0 if voiced else utterance.pause + 1
        if utterance.pause == thresholds.ANSWER_PAUSE:
            return self._at_short_pause(utterance)
        if utterance.pause >= utterance.patience:
            return self._end(utterance, utterance.verdict)
        return self._at_a_hush(utterance)

    def hear_all(self, blocks: Iterable[Audio]) -> Iterator[Heard]:
        """All that is taken from a recording, as if silence followed it."""
        seconds = (thresholds.THINKING_PAUSE + thresholds.LEAD_IN) * FRAME_SECONDS
        cleaned = map(HighPass(), framed(blocks))
        padded = itertools.chain(cleaned, framed([silence(seconds, HEARING_RATE)]))
        return filter(None, map(explain, filter(None, map(self.hear, padded))))

    def is_talk(self, audio: Audio) -> bool:
        """Words, with no "brum" or "vroom" among them."""
        words = {word.text for word in self._recogniser.guesses(audio)[0].words}
        return bool(words) and words.isdisjoint(samples()[Intent.ENGINE_NOISE])

    def _measure(self, audio: Audio, spill: float) -> _Frame:
        clear = self._without_hum(audio)
        loudness = level(clear)
        if spill < loudness:
            if not self._has_listened:
                self.room.keep_the_pauses()
            self._has_listened = True
            self.room.add(clear)
        stirs = loudness > self.room.level * thresholds.STIRRING
        self._calm_for = 0 if stirs else self._calm_for + 1
        # What is left of the game's voice is a voice too, and a calm room isn't worth the asking.
        if loudness < spill * thresholds.FRAME_OVER_SPILL or self._calm_for > thresholds.CALM:
            return _Frame(audio, loudness, 0, spill)
        return _Frame(audio, loudness, self._detector.chance(clear), spill)

    def _verdict(self, utterance: _Utterance) -> Heard:
        utterance.judged = len(utterance.frames)
        if len(utterance.frames) > thresholds.LONGEST_ANSWER:
            return nothing(Why.TOO_LONG)
        audio, levels, voice, spills = zip(*utterance.frames, strict=True)
        room = self.room.level
        evidence = Evidence(np.array(levels) / room, np.array(spills) / room, voice)
        if evidence.levels.max() < thresholds.AUDIBLE:
            return nothing(Why.FAINT)
        sound = np.concatenate(audio)
        guesses = self._recogniser.guesses(sound)
        words = evidence.spoken(guesses[0])
        # A word already under way is the game's own, or half of somebody's.
        if utterance.follows_a_gap and any(word.start < 0.02 for word in words):
            return nothing(Why.UNDER_WAY)
        verdict = self._judge.verdict(guesses, evidence)
        if verdict.sureness or verdict.dropped is Why.COACHING or not _is_drawn_out(words):
            return verdict
        hurried = self._recogniser.guesses_at_speed(sound, thresholds.HURRIED)
        second = self._judge.verdict(hurried, evidence)
        return second if second.sureness >= thresholds.SECOND_HEARING else verdict

    def _at_a_hush(self, utterance: _Utterance) -> Heard | None:
        """Takes a certain answer before the detector has noticed the pause."""
        quick = self._question.quick
        if quick:
            due = utterance.hush == thresholds.QUICK_PAUSE
        else:  # Consonants can be faint for as long, so the detector must have begun to agree.
            due = min(utterance.hush - thresholds.ANSWER_PAUSE, utterance.pause - 1) == 0
        if not due or len(utterance.frames) > thresholds.LONGEST_QUICK_ANSWER:
            return None
        verdict = self._verdict(utterance)
        # Only the awaited words themselves: "go" and "ready" start many sentences.
        awaited = not quick or verdict.command.intent in quick
        return self._end(utterance, verdict) if awaited and _is_certain(verdict) else None

    def _at_short_pause(self, utterance: _Utterance) -> Heard | None:
        verdict = utterance.verdict = self._verdict(utterance)
        if _is_certain(verdict) or verdict.dropped in _NO_SPEECH:
            self._lead_in = deque(utterance.frames[-thresholds.ANSWER_PAUSE :], thresholds.LEAD_IN)
            return self._end(utterance, verdict)
        if verdict.dropped is Why.UNFINISHED:
            utterance.patience = thresholds.THINKING_PAUSE
        else:
            means = self._question[verdict.command.intent].means
            harmless = means in self._question.quick and not verdict.dropped
            utterance.patience = thresholds.TRY_PAUSE if harmless else thresholds.TALK_PAUSE
        return None

    def _end(self, utterance: _Utterance, verdict: Heard) -> Heard:
        self._utterance, self._after_a_gap = None, False
        if verdict.dropped:
            return verdict
        self._lead_in.clear()
        if not self._wariness.admits(verdict, self._question):
            return replace(verdict, dropped=Why.AMID_TALK)
        return verdict.after((len(utterance.frames) - utterance.judged) * FRAME_SECONDS)


def _is_certain(verdict: Heard) -> bool:
    return verdict.sureness >= thresholds.BEYOND_DOUBT


def _is_drawn_out(words: list[Word]) -> bool:
    """The recogniser makes extra words of a long vowel."""
    longest = max((word.end - word.start for word in words), default=0)
    return longest > thresholds.DRAWN_OUT and len(words) <= thresholds.MOST_SLOW_WORDS


def answers(model: vosk.Model, question: Question, blocks: Iterable[Audio]) -> Iterator[Heard]:
    """The things in a recording that the game would act on."""
    listener = Listener(model)
    listener.expect(question)
    return (one for one in listener.hear_all(blocks) if one.command.intent is not Intent.UNCLEAR)
