"""This benchmark measures how much of a speech set is understood, or wrongly acted on.

Run it with `python -m benchmarks.speech`.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from statistics import mean

import vosk

from benchmarks import clips
from benchmarks.markdown import print_header, print_row
from benchmarks.stock import StockRecogniser
from offline_voice.hearing import models
from offline_voice.hearing.listener import Listener
from offline_voice.sound.audio import Audio
from skill import Question

SNR_DB_BY_PLACE = {"quiet": 40, "kitchen": 10}

ROW_BY_GROUP = {
    "child": "real children's words understood",
    "adult": "real adults' words",
    "synthetic": "synthetic commands",
    "synthetic-toddler": "synthetic toddler speech",
}
CONFUSED_ROW = "commands taken for something else"
TABLE_TALK_ROW = "table talk acted on"

# A system under test yields the meaning of each thing that it hears in the audio, at the question.
System = Callable[[vosk.Model, Question, Audio], Iterator[str]]

load_model = cache(models.load)


def stock_meanings(model: vosk.Model, question: Question, audio: Audio) -> Iterator[str]:
    return StockRecogniser(model, question).meanings(audio)


def our_meanings(model: vosk.Model, question: Question, audio: Audio) -> Iterator[str]:
    listener = Listener(model)
    listener.expect(question)
    for heard in listener.hear_all([audio]):
        yield question.read(heard.command).means


SYSTEMS: dict[str, System] = {"stock": stock_meanings, "ours": our_meanings}


def first_acted_on(meanings: Iterator[str]) -> str:
    """Returns the first meaning that is not a near miss, for which the game only asks again."""
    return next((meaning for meaning in meanings if meaning != "unclear"), clips.NOTHING)


def measure(system: System, model_folder: Path, speech_set: Path, snr_db: int) -> dict[str, float]:
    """Plays each clip to the system in kitchen noise, and returns the percentage for each row."""
    model = load_model(model_folder)
    recorded = clips.read(speech_set)
    noisy = clips.with_noise(recorded, clips.kitchen_noise(speech_set), snr_db)
    outcomes = defaultdict(list)
    for clip, audio in zip(recorded, noisy, strict=True):
        meaning = first_acted_on(system(model, clip.asking, audio))
        if clip.means == clips.NOTHING:
            outcomes[TABLE_TALK_ROW].append(meaning != clips.NOTHING)
        else:
            outcomes[ROW_BY_GROUP[clip.group]].append(meaning == clip.means)
            outcomes[CONFUSED_ROW].append(meaning not in (clip.means, clips.NOTHING))
    return {row: 100 * mean(values) for row, values in outcomes.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    clips.add_data_argument(parser)
    parser.add_argument("--set", type=Path, help="another speech set")
    parser.add_argument("--model", type=Path, default=models.BUILT_IN)
    options = parser.parse_args()
    speech_set = options.set or options.data / "speech/test"

    with ProcessPoolExecutor() as pool:
        runs = {
            f"{place}: {name}": pool.submit(measure, system, options.model, speech_set, snr_db)
            for place, snr_db in SNR_DB_BY_PLACE.items()
            for name, system in SYSTEMS.items()
        }
    print_header("", *runs)
    for row in (*ROW_BY_GROUP.values(), CONFUSED_ROW, TABLE_TALK_ROW):
        print_row(row, *(f"{run.result()[row]:.1f}%" for run in runs.values()))


if __name__ == "__main__":
    main()
