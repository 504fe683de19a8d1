"""Vosk, given one utterance at a time."""

import json
import math
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import vosk

from offline_voice.audio import HEARING_RATE, Audio, frames
from offline_voice.hearing.grammar import grammar
from skill.questions import Question

GUESSES = 12
PEAK_LEVEL = 5000  # The loudest frame, on the 16-bit scale.


@dataclass(frozen=True)
class Word:
    text: str
    start: float
    end: float


@dataclass(frozen=True)
class Guess:
    words: list[Word]
    share: float  # Of the likelihood of all the guesses. Raw scores differ from model to model.


@lru_cache(len(Question))
def _grammar(model: vosk.Model, question: Question, names: tuple[str, ...]) -> str:
    knows = cache(lambda word: model.vosk_model_find_word(word) >= 0)
    return json.dumps(grammar(question, names, knows), ensure_ascii=False)


class Recogniser:
    def __init__(self, model: vosk.Model) -> None:
        self._model = model
        self._question: tuple[Question, tuple[str, ...]] = (Question.ROLL, ())
        self._next: vosk.KaldiRecognizer | None = None

    def expect(self, question: Question, names: tuple[str, ...]) -> None:
        """Gets ready now, so that no time is lost after the child has spoken."""
        self._question = (question, names)
        # A new recogniser each time keeps word times from zero, and its graph cache from growing.
        self._next = vosk.KaldiRecognizer(
            self._model, HEARING_RATE, _grammar(self._model, question, names)
        )
        self._next.SetWords(True)
        self._next.SetMaxAlternatives(GUESSES)

    def guesses(self, audio: Audio) -> list[Guess]:
        """The likeliest first."""
        if self._next is None:
            self.expect(*self._question)
        recogniser, self._next = self._next, None
        assert recogniser is not None
        gain = PEAK_LEVEL / max(frames(audio).std(axis=1).max(), 1e-5)
        recogniser.AcceptWaveform((audio * gain).clip(-32768, 32767).astype(np.int16).tobytes())
        found = json.loads(recogniser.FinalResult()).get("alternatives") or [{"confidence": 0}]
        odds = [math.exp(guess["confidence"] - found[0]["confidence"]) for guess in found]
        return [
            Guess(
                [
                    Word(word["word"], word["start"], word["end"])
                    for word in guess.get("result", [])
                ],
                likelihood / sum(odds),
            )
            for guess, likelihood in zip(found, odds, strict=True)
        ]
