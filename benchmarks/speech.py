"""python -m benchmarks.speech SHARED: what is understood, and what is wrongly acted on."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from statistics import mean

from benchmarks import clips
from benchmarks.stock import Stock
from offline_voice.hearing import models
from offline_voice.hearing.listener import Listener
from offline_voice.sound.audio import Audio
from skill import Question

QUIET_DB, KITCHEN_DB = 40, 10
WRONG, TABLE_TALK = "commands taken for something else", "table talk acted on"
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
    return (question.read(heard.command).means for heard in listener.hear_all([audio]))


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
    return {row: 100 * mean(values) for row, values in results.items()}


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
    for row in (*ROWS.values(), WRONG, TABLE_TALK):
        print(f"| {row} |", " | ".join(f"{run.result()[row]:.1f}%" for run in runs.values()), "|")


if __name__ == "__main__":
    main()
