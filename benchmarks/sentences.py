"""This module reads a list of labelled sentences, and has synthetic voices speak them."""

import csv
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from offline_voice.sound.audio import HEARING_RATE, Audio, decode
from skill import Question, questions
from training.synthesise import HELD_OUT_VOICES, Job, synthesise

FRESH = Path(__file__).with_name("fresh_sentences.tsv")
LISTS = [FRESH, FRESH.with_name("parent_talk.tsv"), FRESH.with_name("natural_phrases.tsv")]

# Each is an engine and one of its voices. The speech model has heard none of these voices.
Voices = Sequence[tuple[str, str]]
KOKORO_VOICES = [("kokoro", voice) for voice in HELD_OUT_VOICES]
PIPER_VOICES = [("piper", "cori")]


@dataclass(frozen=True)
class ListedSentence:
    """This is one row of a list, with a recording of it."""

    question: Question  # The sentence is said at this question.
    meanings: tuple[str, ...]  # The game is right if it takes the sentence for any of these.
    text: str
    audio: Audio

    @property
    def is_coaching(self) -> bool:
        """Says whether it is talk that the game should leave alone."""
        return self.meanings == ("nothing",)


def spoken(texts: list[str], work: Path, voices: Voices = KOKORO_VOICES) -> list[Audio]:
    """Returns the texts in those voices, by turns. `work` is the cache."""
    jobs = [Job(*voice, text) for text, voice in zip(texts, itertools.cycle(voices))]
    return [decode(recording.path, HEARING_RATE) for recording in synthesise(jobs, work)]


def read(path: Path, work: Path, voices: Voices = KOKORO_VOICES) -> list[ListedSentence]:
    """Reads a list whose columns are `moment`, which names a question, `means` and `text`."""
    with open(path, encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    recordings = spoken([row["text"] for row in rows], work, voices)
    return [
        ListedSentence(
            questions.BY_NAME[row["moment"]], tuple(row["means"].split()), row["text"], audio
        )
        for row, audio in zip(rows, recordings, strict=True)
    ]
