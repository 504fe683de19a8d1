"""python -m benchmarks.speech SHARED: what is understood, and what is wrongly acted on."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks import clips
from benchmarks.stock import Stock
from offline_voice.audio import HEARING_RATE, Audio
from offline_voice.hearing import models
from offline_voice.hearing.listener import Listener
from skill.questions import Question, read

QUIET_DB, KITCHEN_DB = 40, 10
WRONG, TABLE_TALK = "commands taken for something else", "table talk acted on"
PER_HOUR, ASKED_PER_HOUR = "actions per hour of table talk", '"say that again" per hour of it'
ROWS = {
    "child": "real children's words understood",
    "adult": "real adults' words",
    "synthetic": "synthetic commands",
    "synthetic-toddler": "synthetic toddler speech",
}
load = cache(models.load)


def reactions(stock: bool, model: Path, question: Question, audio: Audio) -> Iterator[str]:
    if stock:
        return Stock(load(model), question).actions(audio)
    listener = Listener(load(model))
    listener.expect(question)
    return (read(heard.command, question).means for heard in listener.hear_all(audio))


def table_talk(talk: list[clips.Clip], noise: Audio, snr_db: int, seed: int) -> Audio:
    """All the table talk, shuffled, with pauses of up to two seconds."""
    rng = np.random.default_rng(seed)
    pauses = (rng.uniform(0.2, 2, len(talk)) * HEARING_RATE).astype(int)
    speech = np.concatenate(
        [np.pad(talk[i].audio / talk[i].level, (0, pauses[i])) for i in rng.permutation(len(talk))]
    )
    return (speech + np.resize(noise, len(speech)) * 10 ** (-snr_db / 20)) * 0.05


def measure(stock: bool, model: Path, folder: Path, snr_db: int) -> dict[str, float]:
    recorded, noise = clips.read(folder), clips.kitchen(folder)
    results = defaultdict(list)
    for clip, audio in zip(recorded, clips.mixed(recorded, noise, snr_db), strict=True):
        acts = (
            means for means in reactions(stock, model, clip.asking, audio) if means != "unclear"
        )
        means = next(acts, "nothing")
        if clip.means == "nothing":
            results[TABLE_TALK].append(means != "nothing")
        else:
            results[ROWS[clip.group]].append(means == clip.means)
            results[WRONG].append(means not in (clip.means, "nothing"))
    figures = {row: 100 * mean(values) for row, values in results.items()}

    talk, hours, heard = [clip for clip in recorded if clip.means == "nothing"], 0.0, []
    for seed, question in enumerate((Question.ROLL, Question.FACE, Question.DRIVE)):
        audio = table_talk(talk, noise, snr_db, seed)
        hours += len(audio) / HEARING_RATE / 3600
        heard += reactions(stock, model, question, audio)
    asked = heard.count("unclear")
    return figures | {PER_HOUR: (len(heard) - asked) / hours, ASKED_PER_HOUR: asked / hours}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds speech/test")
    parser.add_argument("--set", type=Path, help="another speech set")
    parser.add_argument("--model", type=Path, default=models.BUILT_IN)
    options = parser.parse_args()
    folder = options.set or options.shared / "speech" / "test"
    systems = {
        "stock": (True, options.model),
        "ours": (False, options.model),
    }
    with ProcessPoolExecutor() as pool:
        runs = {
            f"{place}: {name}": pool.submit(measure, *system, folder, snr_db)
            for place, snr_db in (("quiet", QUIET_DB), ("kitchen", KITCHEN_DB))
            for name, system in systems.items()
        }
    print("| |", " | ".join(runs), "|\n|---" + "|---" * len(runs) + "|")
    for row in (*ROWS.values(), WRONG, TABLE_TALK, PER_HOUR, ASKED_PER_HOUR):
        form = "{:.0f}" if row in (PER_HOUR, ASKED_PER_HOUR) else "{:.1f}%"
        print(
            f"| {row} |", " | ".join(form.format(run.result()[row]) for run in runs.values()), "|"
        )


if __name__ == "__main__":
    main()
