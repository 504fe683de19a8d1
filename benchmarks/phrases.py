"""python -m benchmarks.phrases SHARED: how much natural talk does what was meant.

Needs what training/requirements.txt lists, beside the game itself.
"""

import argparse
import csv
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from offline_voice.hearing import models
from offline_voice.hearing.listener import Listener
from offline_voice.sound.audio import HEARING_RATE, Audio, decode
from offline_voice.understanding.meaning import understand
from simulation.speech import in_a_quiet_room
from skill import Command, Intent, Question, Via, questions
from training.synthesise import HELD_OUT, Job, synthesise

FRESH = Path(__file__).with_name("fresh_sentences.tsv")
QUESTIONS = {"figure": questions.CLUE, "ride": questions.DRIVE, "yes_no": questions.AGAIN}
# The lists' own labels, where they aren't the game's.
MEANS = {
    **{"not in this game": "other_animal", "set position": "place", "wait/skip child": "sit_out"},
    **{"volume": "louder quieter", "wrong guess: second clue": "attempt"},
    **{"steps left": "steps_left", "skip turn": "skip", "set turn": "give_turn"},
    **{"result": "winning", "rides left": "rides_left"},
}


@dataclass(frozen=True)
class Sentence:
    question: Question
    meant: str
    text: str
    audio: Audio


def spoken(texts: list[str], work: Path) -> list[Audio]:
    """By each of the voices that weren't trained on, in turn."""
    jobs = [Job("kokoro", HELD_OUT[n % len(HELD_OUT)], text) for n, text in enumerate(texts)]
    return [decode(recording.path, HEARING_RATE) for recording in synthesise(jobs, work)]


def read(path: Path, work: Path) -> list[Sentence]:
    with open(path, encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    sentences = []
    for row, audio in zip(rows, spoken([row["text"] for row in rows], work), strict=True):
        moment, meant = row.get("moment") or row["asking"], row.get("means") or row["meant"]
        question = QUESTIONS.get(moment) or questions.BY_NAME[moment]
        if (question, meant) == (questions.DRIVE, "done"):
            question = questions.DRIVING
        meant = "wait" if row.get("meant") == "pause" else MEANS.get(meant, meant)
        sentences.append(Sentence(question, meant, row["text"], audio))
    return sentences


def measure(sentences: list[Sentence]) -> dict[Via, Counter[str]]:
    model, counts = models.load(models.BUILT_IN), {Via.TYPED: Counter(), Via.HEARD: Counter()}
    for sentence in sentences:
        question, listener = sentence.question, Listener(model)
        names = () if question is questions.PLAYERS else ("Mia", "Tom")
        listener.expect(question, names)
        heard = next(listener.hear_all([in_a_quiet_room(sentence.audio)]), None)
        commands = {
            Via.TYPED: understand(sentence.text, question, names, Via.TYPED),
            Via.HEARD: heard.command if heard else Command(Intent.COACHING),
        }
        for via, command in commands.items():
            means, coaching = question.read(command).means, sentence.meant == "nothing"
            right = means in sentence.meant.split()
            counts[via]["coaching" if coaching else "requests"] += right
            counts[via]["moves"] += coaching and means.startswith("figure")
            if not right:
                words = heard.text if heard and via is Via.HEARD else ""
                print(f"  {via} at {question.name}: {sentence.text!r} {words!r}: {means}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds natural-phrases.tsv and parent-talk.tsv")
    parser.add_argument("--lists", type=Path, nargs="+", help="others, in place of the usual three")
    parser.add_argument("--work", type=Path, default="build/training", help="cache")
    options = parser.parse_args()
    usual = [options.shared / "natural-phrases.tsv", options.shared / "parent-talk.tsv", FRESH]
    for path in options.lists or usual:
        sentences = read(path, options.work)
        coaching = sum(sentence.meant == "nothing" for sentence in sentences)
        for via, right in measure(sentences).items():
            print(
                f"{path.name}, {via}: {right['requests']} of {len(sentences) - coaching} requests "
                f"understood, {right['coaching']} of {coaching} other sentences left alone, "
                f"{right['moves']} taken for a figure"
            )


if __name__ == "__main__":
    main()
