"""Cuts the microphone's frames into utterances, and decides when one is over."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import vosk

from interaction_model import samples
from offline_voice.audio import FRAME_SECONDS, HEARING_RATE, Audio, frames, silence
from offline_voice.hearing.detector import Room, VoiceDetector, level
from offline_voice.hearing.judge import UNCLEAR, Evidence, Heard, Judge, Verdict
from offline_voice.hearing.recogniser import Recogniser
from skill.command import Intent
from skill.questions import Question


def _frames(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


VOICE_BEGINS, VOICE_GOES_ON = 0.4, 0.4
LEAD_IN = _frames(0.45)  # The detector is late, and misses soft beginnings.
# The pause that ends an utterance: a whole answer, table talk, and "roll the...".
ANSWER_PAUSE, TALK_PAUSE, THINKING_PAUSE = _frames(0.22), _frames(0.7), _frames(1.3)
BEYOND_DOUBT = 0.85  # A less likely answer waits, since it may be the start of table talk.
LONGEST_ANSWER = _frames(5)


@dataclass
class _Utterance:
    frames: list[tuple[Audio, float]]  # Each with its chance of being a voice.
    follows_the_game: bool  # Its first frame is the first since the game fell silent.
    verdict: Heard | Verdict = Verdict.TABLE_TALK
    pause: int = 0
    patience: int = TALK_PAUSE


class Listener:
    def __init__(self, model: vosk.Model) -> None:
        self.room = Room()
        self._detector = VoiceDetector(self.room)
        self._recogniser = Recogniser(model)
        self._lead_in: deque[tuple[Audio, float]] = deque(maxlen=LEAD_IN)
        self._utterance: _Utterance | None = None

    @property
    def hears_voice(self) -> bool:
        return self._utterance is not None

    def expect(
        self, question: Question, names: tuple[str, ...] = (), *, after_speaking: bool = False
    ) -> None:
        """Starts afresh: nothing from before counts."""
        self._judge = Judge(question, names)
        self._recogniser.expect(question, names)
        self._detector.reset()
        self._lead_in.clear()
        self._utterance, self._just_spoke = None, after_speaking

    def hear(self, frame: Audio) -> Heard | None:
        self.room.add(frame)
        chance = self._detector.chance(frame)
        self._just_spoke &= len(self._lead_in) < LEAD_IN
        self._lead_in.append((frame, chance))
        utterance = self._utterance
        if utterance is None:
            if chance > VOICE_BEGINS:
                self._utterance = _Utterance(list(self._lead_in), self._just_spoke)
            return None
        if len(utterance.frames) <= LONGEST_ANSWER:
            utterance.frames.append((frame, chance))
        utterance.pause = 0 if chance > VOICE_GOES_ON else utterance.pause + 1
        if utterance.pause == ANSWER_PAUSE:
            return self._at_short_pause(utterance)
        if utterance.pause >= utterance.patience:
            return self._give_up(utterance)
        return None

    def hear_all(self, audio: Audio) -> Iterator[Heard]:
        """All that is heard in a recording, as if silence followed it."""
        ending = silence((THINKING_PAUSE + LEAD_IN) * FRAME_SECONDS, HEARING_RATE)
        return filter(None, map(self.hear, frames(np.concatenate([audio, ending]))))

    def is_talk(self, audio: Audio) -> bool:
        """Words, with no "brum" or "vroom" among them."""
        words = {word.text for word in self._recogniser.guesses(audio)[0].words}
        return bool(words) and words.isdisjoint(samples()[Intent.ENGINE_NOISE])

    def _verdict(self, utterance: _Utterance) -> Heard | Verdict:
        if len(utterance.frames) > LONGEST_ANSWER:
            return Verdict.TABLE_TALK
        audio, voice = zip(*utterance.frames, strict=True)
        guesses = self._recogniser.guesses(np.concatenate(audio))
        evidence = Evidence([level(frame) / self.room.level for frame in audio], voice)
        # A word already under way is the game's own from a late speaker, or half of somebody's.
        if utterance.follows_the_game and any(w.start < 0.02 for w in evidence.spoken(guesses[0])):
            return Verdict.NOISE
        return self._judge.verdict(guesses, evidence)

    def _at_short_pause(self, utterance: _Utterance) -> Heard | None:
        verdict = utterance.verdict = self._verdict(utterance)
        certain = isinstance(verdict, Heard) and verdict.share >= BEYOND_DOUBT
        if not (certain or verdict is Verdict.NOISE):
            utterance.patience = THINKING_PAUSE if verdict is Verdict.UNFINISHED else TALK_PAUSE
            return None
        self._utterance, self._just_spoke = None, False
        self._lead_in = deque(utterance.frames[-ANSWER_PAUSE:], maxlen=LEAD_IN)
        return verdict if isinstance(verdict, Heard) else None

    def _give_up(self, utterance: _Utterance) -> Heard | None:
        self._utterance = None
        if isinstance(utterance.verdict, Heard):
            return utterance.verdict
        return UNCLEAR if utterance.verdict is Verdict.NEAR_MISS else None


def first_answer(model: vosk.Model, question: Question, recording: Audio) -> Heard | None:
    """The first thing in a recording that the game would act on."""
    listener = Listener(model)
    listener.expect(question)
    return next((heard for heard in listener.hear_all(recording) if heard != UNCLEAR), None)
