"""This module reads a list of labelled sentences, and has synthetic voices speak them."""

import csv
import itertools
from dataclasses import dataclass
from pathlib import Path

from offline_voice.sound.audio import HEARING_RATE, Audio, decode
from skill import Question, questions
from training.synthesise import HELD_OUT_VOICES, Job, synthesise

FRESH = Path(__file__).with_name("fresh_sentences.tsv")

# Some lists have labels of their own. These two tables give the game's names for them.
QUESTION_BY_LABEL = {"figure": questions.CLUE, "ride": questions.DRIVE, "yes_no": questions.AGAIN}
MEANING_BY_LABEL = {
    "not in this game": "other_animal",
    "set position": "place",
    "wait/skip child": "sit_out",
    "volume": "louder quieter",
    "wrong guess: second clue": "attempt",
    "steps left": "steps_left",
    "skip turn": "skip",
    "set turn": "give_turn",
    "result": "winning",
    "rides left": "rides_left",
}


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


def spoken(texts: list[str], work: Path) -> list[Audio]:
    """Returns the texts in the voices that weren't trained on, by turns. `work` is the cache."""
    voices = itertools.cycle(HELD_OUT_VOICES)
    jobs = [Job("kokoro", next(voices), text) for text in texts]
    return [decode(recording.path, HEARING_RATE) for recording in synthesise(jobs, work)]


def read(path: Path, work: Path) -> list[ListedSentence]:
    """Reads a list whose columns are `text`, `moment` or `asking`, and `means` or `meant`."""
    with open(path, encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    recordings = spoken([row["text"] for row in rows], work)
    return [_sentence(row, audio) for row, audio in zip(rows, recordings, strict=True)]


def _sentence(row: dict[str, str], audio: Audio) -> ListedSentence:
    moment = row.get("moment") or row["asking"]
    label = row.get("means") or row["meant"]

    question = QUESTION_BY_LABEL.get(moment) or questions.BY_NAME[moment]
    if question is questions.DRIVE and label == "done":
        question = questions.DRIVING  # A list has one name for both of a ride's questions.

    # In a `meant` column, "pause" stands for "hang on". In a `means` column, it is a real pause.
    meanings = "wait" if row.get("meant") == "pause" else MEANING_BY_LABEL.get(label, label)
    return ListedSentence(question, tuple(meanings.split()), row["text"], audio)
