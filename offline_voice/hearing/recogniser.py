"""Vosk, given one utterance at a time."""

import json
import math
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import vosk

from offline_voice.hearing.grammar import grammar
from offline_voice.sound.audio import HEARING_RATE, Audio, at_speed, frames
from skill import Question

GUESSES, REMEMBERED_GRAMMARS = 12, 16
WORN_SECONDS = 20  # Of speech, after which a decoder's cache has grown too large.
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


def _knows(model: vosk.Model, phrase: str) -> bool:
    return all(model.vosk_model_find_word(word) >= 0 for word in phrase.split())


@lru_cache(REMEMBERED_GRAMMARS)
def _grammar(model: vosk.Model, question: Question, names: tuple[str, ...]) -> str:
    return json.dumps(grammar(question, names, partial(_knows, model)), ensure_ascii=False)


class _Decoder:
    def __init__(self, model: vosk.Model, question: Question, names: tuple[str, ...]) -> None:
        self.vosk = vosk.KaldiRecognizer(model, HEARING_RATE, _grammar(model, question, names))
        self.vosk.SetWords(True)
        self.vosk.SetMaxAlternatives(GUESSES)
        self.seconds = 0.0  # Its word times run on from one utterance to the next.


class Recogniser:
    def __init__(self, model: vosk.Model) -> None:
        self.knows = partial(_knows, model)
        # A decoder is quicker once it has been used, and a turn goes between two questions.
        self._decoder_for = lru_cache(2)(partial(_Decoder, model))

    def expect(self, question: Question, names: tuple[str, ...]) -> None:
        """Gets ready now, so that no time is lost after the child has spoken."""
        self._question = (question, names)
        if self._decoder_for(question, names).seconds > WORN_SECONDS:
            self._decoder_for.cache_clear()
        self._decoder = self._decoder_for(question, names)

    def guesses(self, audio: Audio) -> list[Guess]:
        """The likeliest first."""
        if self._decoder.seconds > 2 * WORN_SECONDS:
            self.expect(*self._question)
        decoder, before = self._decoder, self._decoder.seconds
        decoder.seconds += len(audio) / HEARING_RATE
        gain = PEAK_LEVEL / max(frames(audio).std(axis=1).max(), 1e-5)
        decoder.vosk.AcceptWaveform((audio * gain).clip(-32768, 32767).astype(np.int16).tobytes())
        found = json.loads(decoder.vosk.FinalResult()).get("alternatives") or [{"confidence": 0}]
        odds = [math.exp(guess["confidence"] - found[0]["confidence"]) for guess in found]
        return [
            Guess(
                [
                    Word(word["word"], max(word["start"] - before, 0), word["end"] - before)
                    for word in guess.get("result", [])
                ],
                likelihood / sum(odds),
            )
            for guess, likelihood in zip(found, odds, strict=True)
        ]

    def guesses_at_speed(self, audio: Audio, speed: float) -> list[Guess]:
        """For speech that is drawn out. The words keep their times in the original."""
        return [
            Guess([Word(w.text, w.start * speed, w.end * speed) for w in guess.words], guess.share)
            for guess in self.guesses(at_speed(audio, speed))
        ]
