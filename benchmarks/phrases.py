"""python -m benchmarks.phrases SHARED: how much natural talk does what was meant.

Needs what training/requirements.txt lists, beside the game itself.
"""

import argparse
import csv
from pathlib import Path

from offline_voice.commands.hear import question_for
from offline_voice.hearing import models
from offline_voice.hearing.listener import Listener
from offline_voice.sound.audio import HEARING_RATE, decode
from offline_voice.understanding.meaning import understand
from skill import Via, questions
from tests.support.speech import in_a_quiet_room
from training.synthesise import HELD_OUT, Job, synthesise

QUESTIONS = {"figure": questions.CLUE, "ride": questions.DRIVE, "yes_no": questions.AGAIN}
# The list's own labels, where they aren't the game's.
MEANS = {
    **{"not in this game": "other_animal", "set position": "place", "wait/skip child": "sit_out"},
    **{"volume": "louder quieter", "wrong guess: second clue": "attempt", "pause": "wait"},
    **{"steps left": "steps_left", "skip turn": "skip", "set turn": "give_turn"},
    **{"result": "winning", "rides left": "rides_left"},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds natural-phrases.tsv")
    parser.add_argument("--work", type=Path, default="build/training", help="cache")
    options = parser.parse_args()
    with open(options.shared / "natural-phrases.tsv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    jobs = [Job("kokoro", HELD_OUT[n % len(HELD_OUT)], row["text"]) for n, row in enumerate(rows)]
    model, right = models.load(models.BUILT_IN), {Via.TYPED: 0, Via.HEARD: 0}
    for row, spoken in zip(rows, synthesise(jobs, options.work), strict=True):
        question = QUESTIONS.get(row["asking"]) or question_for(row["asking"])
        if (question, row["meant"]) == (questions.DRIVE, "done"):
            question = questions.DRIVING
        names = () if question is questions.PLAYERS else ("Mia", "Tom")
        listener = Listener(model)
        listener.expect(question, names)
        heard = list(listener.hear_all([in_a_quiet_room(decode(spoken.path, HEARING_RATE))]))
        commands = {
            Via.TYPED: understand(row["text"], question, names, Via.TYPED),
            Via.HEARD: heard[0].command if heard else None,
        }
        for via, command in commands.items():
            means = question.read(command).means if command else "nothing"
            if means in MEANS.get(row["meant"], row["meant"]).split():
                right[via] += 1
            else:
                print(f"{via}: {row['text']!r} was taken for {means}")
    print(", ".join(f"{via}: {count} of {len(rows)}" for via, count in right.items()))


if __name__ == "__main__":
    main()
