"""python -m benchmarks.phantoms SHARED: what a game does in a lively room when nobody plays."""

import argparse
import contextlib
import itertools
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from benchmarks import clips
from benchmarks.interrupting import responses
from offline_voice.hearing import models
from offline_voice.sound.audio import HEARING_RATE, Audio
from skill import Die, Intent
from skill.saves.sqlite import SqliteStore
from tests.support.family import Family
from tests.support.simulated_room import Room, Setting
from tests.support.table import Table

SCENE_SECONDS = 300  # Each has a new game and the next room, so that no game is asleep for long.
KITCHEN_DB, LONGEST_PAUSE = 20, 2
MOVES, ANSWERS, NUDGES = "figures moved", "replies to what it heard", "replies to a silence"


def bustle(sounds: list[clips.Clip], noise: Audio, room: Audio, rng: np.random.Generator) -> Audio:
    parts, length = [], SCENE_SECONDS * HEARING_RATE
    while sum(map(len, parts)) < length:
        clip = sounds[rng.integers(len(sounds))]
        pause = int(rng.uniform(0.2, LONGEST_PAUSE) * HEARING_RATE)
        parts.append(np.pad(clip.audio / clip.level * 10 ** rng.uniform(-0.3, 0.3), (pause, 0)))
    kitchen = np.resize(np.roll(noise, rng.integers(len(noise))), length)
    return fftconvolve(np.concatenate(parts), room)[:length] + kitchen * 10 ** (-KITCHEN_DB / 20)


def _leave_alone(table: Table) -> Counter[str]:
    counts, family = Counter[str](), table.family
    family.type("you choose")  # Who starts. Then the first turn is waiting.
    before = family.positions
    while not family.reply.is_goodbye and (heard := table.run(SCENE_SECONDS - table.now)):
        counts[NUDGES if heard.intent is Intent.SILENCE else ANSWERS] += 1
        after = family.game and family.positions
        counts[MOVES] += bool(before and after and after != before)
        before = after
    counts["seconds"] = round(table.now)
    return counts


def per_hour(die: Die, speech: Path, wild: Path, model: Path, hours: float) -> dict[str, float]:
    sounds = [clip for s in (speech, wild) for clip in clips.read(s) if clip.means == "nothing"]
    noise, loaded, counts = clips.kitchen(speech), models.load(model), Counter[str]()
    for seed, response in enumerate(itertools.cycle(responses(wild / "rooms"))):
        with tempfile.TemporaryDirectory() as folder:
            store, room = SqliteStore(Path(folder) / "saves"), Room(Setting(), response, seed)
            family = Family(store, seed=seed, players=2, die=die)
            room.speak(bustle(sounds, noise, response, np.random.default_rng(seed)))
            with (
                contextlib.closing(store),
                contextlib.closing(Table(loaded, family, room)) as table,
            ):
                counts += _leave_alone(table)
        if counts["seconds"] >= 3600 * hours:
            break
    return {row: 3600 * counts[row] / counts["seconds"] for row in (MOVES, ANSWERS, NUDGES)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds speech/test and speech/wild")
    parser.add_argument("--sets", type=Path, nargs=2, help="others, in place of those two")
    parser.add_argument("--model", type=Path, default=models.BUILT_IN)
    parser.add_argument("--hours", type=float, default=1, help="for each die")
    options = parser.parse_args()
    sets = options.sets or [options.shared / "speech" / name for name in ("test", "wild")]
    with ProcessPoolExecutor() as pool:
        runs = [pool.submit(per_hour, die, *sets, options.model, options.hours) for die in Die]
    print("| Per hour |", " | ".join(f"{die} die" for die in Die), "|\n|---|---|---|")
    for row in (MOVES, ANSWERS, NUDGES):
        print(f"| {row} |", " | ".join(f"{run.result()[row]:.1f}" for run in runs), "|")


if __name__ == "__main__":
    main()
