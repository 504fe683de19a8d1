"""Cuts the microphone's frames into utterances, and decides when one is over."""

from collections import deque
from collections.abc import Iterator

import numpy as np
import vosk

from offline_voice.audio import FRAME_SECONDS, HEARING_RATE, Audio, frames, silence
from offline_voice.hearing.detector import Room, VoiceDetector, level
from offline_voice.hearing.judge import UNCLEAR, Heard, Judge, Verdict
from offline_voice.hearing.recogniser import Guess, Recogniser
from offline_voice.matcher import matcher
from skill.state import Question


def _frames(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


VOICE_BEGINS, VOICE_GOES_ON = 0.3, 0.3
LEAD_IN = _frames(0.45)  # The detector is late, and misses soft beginnings.
# The pause that ends an utterance: a whole answer, table talk, and "roll the...".
ANSWER_PAUSE, TALK_PAUSE, THINKING_PAUSE = _frames(0.22), _frames(0.7), _frames(1.3)
LONGEST_ANSWER = _frames(5)
ABOVE_ROOM = 4  # How much louder than the room an unclear word must be to be meant for the game.


class Listener:
    def __init__(self, model: vosk.Model) -> None:
        self.room = Room()
        self._detector = VoiceDetector(self.room)
        self._recogniser = Recogniser(model)
        self._lead_in: deque[Audio] = deque(maxlen=LEAD_IN)
        self._forget()

    @property
    def hears_voice(self) -> bool:
        return bool(self._utterance)

    def expect(self, question: Question, names: tuple[str, ...] = ()) -> None:
        """Starts afresh: nothing from before counts."""
        self._judge = Judge(question, matcher(names))
        self._recogniser.expect(question, names)
        self._detector.reset()
        self._lead_in.clear()
        self._forget()

    def hear(self, frame: Audio) -> Heard | None:
        self.room.add(frame)
        chance = self._detector.chance(frame)
        self._lead_in.append(frame)
        if not self._utterance:
            if chance > VOICE_BEGINS:
                self._utterance = list(self._lead_in)
            return None
        if len(self._utterance) <= LONGEST_ANSWER:
            self._utterance.append(frame)
        self._pause = 0 if chance > VOICE_GOES_ON else self._pause + 1
        if self._pause == ANSWER_PAUSE:
            return self._at_short_pause()
        if self._pause >= self._patience:
            return self._give_up()
        return None

    def hear_all(self, audio: Audio) -> Iterator[Heard]:
        """All that is heard in a recording, as if silence followed it."""
        ending = silence((THINKING_PAUSE + LEAD_IN) * FRAME_SECONDS, HEARING_RATE)
        return filter(None, map(self.hear, frames(np.concatenate([audio, ending]))))

    def _forget(self) -> None:
        self._utterance: list[Audio] = []
        self._guesses: list[Guess] = [[]]
        self._pause, self._patience = 0, TALK_PAUSE

    def _at_short_pause(self) -> Heard | None:
        too_long = len(self._utterance) > LONGEST_ANSWER
        self._guesses = (
            [[]] if too_long else self._recogniser.guesses(np.concatenate(self._utterance))
        )
        verdict = Verdict.TABLE_TALK if too_long else self._judge.verdict(self._guesses)
        if isinstance(verdict, Verdict) and verdict is not Verdict.NOISE:
            self._patience = THINKING_PAUSE if verdict is Verdict.UNFINISHED else TALK_PAUSE
            return None
        self._forget()
        if isinstance(verdict, Heard):
            self._lead_in.clear()
            return verdict
        return None

    def _give_up(self) -> Heard | None:
        loud = max(map(level, self._utterance)) > ABOVE_ROOM * self.room.level
        heard = self._judge.near_miss(self._guesses) if loud else None
        self._forget()
        return heard


def first_answer(model: vosk.Model, question: Question, recording: Audio) -> Heard | None:
    """The first thing in a recording that the game would act on."""
    listener = Listener(model)
    listener.expect(question)
    return next((heard for heard in listener.hear_all(recording) if heard.meaning != UNCLEAR), None)
