"""This module wraps Vosk, which turns one utterance at a time into its N best hypotheses."""

import json
import math
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
import vosk

from offline_voice.hearing.grammar import Grammars
from offline_voice.sound.audio import HEARING_RATE, Audio, at_speed, frames
from skill import Question

N_BEST = 12
LATTICE_BEAM = 7  # A hypothesis that scores this much less than the best is not listed.
PCM_PEAK_LEVEL = 5000  # The model expects the loudest frame at this level, on the 16-bit scale.
# Vosk's cache grows with all that it decodes. So it is replaced between questions after this much
# speech, and in the middle of one only after twice as much.
RENEW_AFTER_SECONDS = 20


@dataclass(frozen=True)
class Word:
    """This is a recognised word, with its times counted from the start of the utterance."""

    text: str
    start_seconds: float
    end_seconds: float


@dataclass(frozen=True)
class Hypothesis:
    """A hypothesis is one sequence of words that an utterance may have been."""

    words: list[Word]
    posterior: float  # The posteriors of an N-best list add up to 1.
    score: float  # This log likelihood can be compared only with others for the same sound.


class Recogniser:
    """A recogniser decodes utterances with one grammar."""

    def __init__(
        self, model: vosk.Model, question: Question | None, names: tuple[str, ...]
    ) -> None:
        """The grammar is constrained to the question. With none, its vocabulary is open."""
        grammars = _grammars(model, names)
        lines = grammars.constrained(question) if question else grammars.open_vocabulary()
        self._model = model
        self._grammar_json = json.dumps(lines, ensure_ascii=False)
        self._decoded_seconds = math.inf  # Vosk's recogniser is built when it is first needed.

    def get_ready(self) -> None:
        """Builds or renews Vosk's recogniser now, so no time is lost after the child has spoken."""
        if self._decoded_seconds > RENEW_AFTER_SECONDS:
            self._renew()

    def hypotheses(self, audio: Audio, speed: float = 1) -> list[Hypothesis]:
        """Returns the N-best list for an utterance, the likeliest first. It is never empty.

        The sound may be sped up before it is decoded. The words keep their real times.
        """
        if speed != 1:
            audio = at_speed(audio, speed)
        if self._decoded_seconds > 2 * RENEW_AFTER_SECONDS:
            self._renew()
        offset_seconds = self._decoded_seconds
        alternatives = self._decode(audio)
        scores = [alternative["confidence"] for alternative in alternatives]
        likelihoods = [math.exp(score - scores[0]) for score in scores]
        total = sum(likelihoods)
        return [
            Hypothesis(_timed_words(alternative, offset_seconds, speed), likelihood / total, score)
            for alternative, likelihood, score in zip(
                alternatives, likelihoods, scores, strict=True
            )
        ]

    def _decode(self, audio: Audio) -> list[dict[str, Any]]:
        """Returns Vosk's alternatives as it gives them, or one without words if it has none."""
        self._decoded_seconds += len(audio) / HEARING_RATE
        self._vosk.AcceptWaveform(_as_pcm(audio))
        result = json.loads(self._vosk.FinalResult())
        return result.get("alternatives") or [{"confidence": 0}]

    def _renew(self) -> None:
        self._vosk = vosk.KaldiRecognizer(self._model, HEARING_RATE, self._grammar_json)
        self._vosk.SetWords(True)
        self._vosk.SetMaxAlternatives(N_BEST)
        self._decoded_seconds = 0


@lru_cache(3)
def cached_recogniser(
    model: vosk.Model, question: Question | None, names: tuple[str, ...]
) -> Recogniser:
    """Returns a recogniser, reusing a recent one, which is quicker once it has been used.

    Three are kept: the open-vocabulary one, and those of the two questions of a turn.
    """
    return Recogniser(model, question, names)


def best_unlisted_score(n_best: list[Hypothesis]) -> float:
    """Returns the most that any hypothesis missing from an N-best list can have scored."""
    if len(n_best) == N_BEST:
        return n_best[-1].score
    return n_best[0].score - LATTICE_BEAM


def knows(model: vosk.Model, phrase: str) -> bool:
    """Whether the model's vocabulary has every word of the phrase."""
    return all(model.vosk_model_find_word(word) >= 0 for word in phrase.split())


def text_of(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


@lru_cache(1)
def _grammars(model: vosk.Model, names: tuple[str, ...]) -> Grammars:
    return Grammars(partial(knows, model), names)


def _as_pcm(audio: Audio) -> bytes:
    """Converts sound to 16-bit samples, with its loudest frame at the level the model expects."""
    peak_level = max(frames(audio).std(axis=1).max(), 1e-5)
    scaled = audio * (PCM_PEAK_LEVEL / peak_level)
    return bytes(scaled.clip(-32768, 32767).astype(np.int16).tobytes())


def _timed_words(alternative: dict[str, Any], offset_seconds: float, speed: float) -> list[Word]:
    """Returns the words of one of Vosk's alternatives, timed within the original utterance.

    Vosk's clock runs on from one utterance to the next, and stood at `offset_seconds` before this.
    """

    def within_the_utterance(vosk_seconds: float) -> float:
        return max(vosk_seconds - offset_seconds, 0) * speed

    return [
        Word(word["word"], within_the_utterance(word["start"]), within_the_utterance(word["end"]))
        for word in alternative.get("result", [])
    ]
