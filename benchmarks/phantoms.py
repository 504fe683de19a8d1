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
from offline_voice.hearing.listener import Listener, answers
from offline_voice.sound.audio import HEARING_RATE, Audio
from offline_voice.understanding.meaning import understand
from simulation.family import SimulatedFamily
from simulation.room import Acoustics, SimulatedRoom
from simulation.voice_game import VoiceGame
from skill import Cost, Die, Intent, Via, questions
from skill.saves.sqlite import SqliteStore

SCENE_SECONDS = 300  # Each has a new game and the next room, so that no game is asleep for long.
KITCHEN_DB, LONGEST_PAUSE, LEVEL = 20, 2, 0.05
MOVES, ANSWERS, NUDGES = "figures moved", "replies to what it heard", "replies to a silence"


def bustle(sounds: list[clips.Clip], noise: Audio, room: Audio, rng: np.random.Generator) -> Audio:
    parts, length = [], SCENE_SECONDS * HEARING_RATE
    while sum(map(len, parts)) < length:
        clip = sounds[rng.integers(len(sounds))]
        pause = int(rng.uniform(0.2, LONGEST_PAUSE) * HEARING_RATE)
        parts.append(np.pad(clip.audio / clip.level * 10 ** rng.uniform(-0.3, 0.3), (pause, 0)))
    kitchen = np.resize(np.roll(noise, rng.integers(len(noise))), length)
    return fftconvolve(np.concatenate(parts), room)[:length] + kitchen * 10 ** (-KITCHEN_DB / 20)


def _leave_alone(table: VoiceGame) -> Counter[str]:
    counts, family = Counter[str](), table.family
    family.type("you choose")  # Who starts. Then the first turn is waiting.
    before = family.positions
    while not family.reply.is_goodbye and (heard := table.run(SCENE_SECONDS - table.now)):
        counts[NUDGES if heard.intent is Intent.SILENCE else ANSWERS] += 1
        after = family.game and family.positions
        if before and after and after != before:
            counts[MOVES] += 1
            print("  Moved after", [one.heard for one in family.exchanges[-3:]], flush=True)
        before = after
    counts["seconds"] = round(table.now)
    return counts


def _sounds(*sets: Path) -> list[clips.Clip]:
    """Without those whose very words start a turn: "pig! pig!" is table talk only at a roll."""
    others = [clip for folder in sets for clip in clips.read(folder) if clip.means == "nothing"]
    return [clip for clip in others if not _starts_a_turn(clip.text)]


def _starts_a_turn(text: str) -> bool:
    return any(
        question[understand(text, question, (), Via.HEARD).intent].cost is Cost.MOVE
        for question in (questions.ROLL, questions.FACE)
    )


def per_hour(die: Die, speech: Path, wild: Path, model: Path, hours: float) -> dict[str, float]:
    sounds = _sounds(speech, wild)
    noise, loaded, counts = clips.kitchen(speech), models.load(model), Counter[str]()
    for seed, response in enumerate(itertools.cycle(responses(wild / "rooms"))):
        with tempfile.TemporaryDirectory() as folder:
            store, room = (
                SqliteStore(Path(folder) / "saves"),
                SimulatedRoom(Acoustics(), response, seed),
            )
            family = SimulatedFamily(store, seed=seed, players=2, die=die)
            room.speak(bustle(sounds, noise, response, np.random.default_rng(seed)))
            with (
                contextlib.closing(store),
                contextlib.closing(VoiceGame(loaded, family, room)) as table,
            ):
                counts += _leave_alone(table)
        if counts["seconds"] >= 3600 * hours:
            break
    return {row: 3600 * counts[row] / counts["seconds"] for row in (MOVES, ANSWERS, NUDGES)}


def wakings(seeds: range, speech: Path, wild: Path, model: Path) -> list[str]:
    """What a resting game takes for "let's play"."""
    sounds, noise, loaded = _sounds(speech, wild), clips.kitchen(speech), models.load(model)
    rooms = zip(seeds, itertools.cycle(responses(wild / "rooms")))
    scenes = (bustle(sounds, noise, room, np.random.default_rng(seed)) for seed, room in rooms)
    blocks = ((LEVEL * scene).astype(np.float32) for scene in scenes)
    return [heard.text for heard in answers(loaded, questions.RESTING, blocks)]


def first_tries(talk_seconds: int, speech: Path, wild: Path, model: Path) -> str:
    """What strictness costs: a toddler's rolls and faces, after so much of the bustle."""
    sounds, noise, loaded = _sounds(speech, wild), clips.kitchen(speech), models.load(model)
    rng, moving = np.random.default_rng(0), (questions.ROLL, questions.FACE)
    said = [clip for clip in clips.read(wild) if clip.group == "toddler" and clip.asking in moving]
    taken, talk = 0, bustle(sounds, noise, np.ones(1), rng)
    for clip, audio in zip(said, clips.mixed(said, noise, 35), strict=True):
        listener, start = Listener(loaded), rng.integers(len(talk) - talk_seconds * HEARING_RATE)
        listener.expect(clip.asking)
        before = talk[start : start + talk_seconds * HEARING_RATE] * clip.level
        pause = np.resize(audio[: HEARING_RATE // 4], 2 * HEARING_RATE)
        heard = list(listener.hear_all([np.concatenate([before, pause, audio], dtype=np.float32)]))
        taken += bool(heard) and clip.asking.read(heard[-1].command).means == clip.means
    return f"{taken} of {len(said)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds speech/test and speech/wild")
    parser.add_argument("--sets", type=Path, nargs=2, help="others, in place of those two")
    parser.add_argument("--model", type=Path, default=models.BUILT_IN)
    parser.add_argument("--hours", type=float, default=1, help="for each die")
    parser.add_argument("--resting-hours", type=float, default=5)
    options = parser.parse_args()
    sets = options.sets or [options.shared / "speech" / name for name in ("test", "wild")]
    with ProcessPoolExecutor() as pool:
        runs = [pool.submit(per_hour, die, *sets, options.model, options.hours) for die in Die]
        scenes = round(options.resting_hours * 3600 / SCENE_SECONDS)
        halves = [pool.submit(wakings, range(n, scenes, 2), *sets, options.model) for n in (0, 1)]
        tries = {talk: pool.submit(first_tries, talk, *sets, options.model) for talk in (0, 20)}
    print("| Per hour |", " | ".join(f"{die} die" for die in Die), "|\n|---|---|---|")
    for row in (MOVES, ANSWERS, NUDGES):
        print(f"| {row} |", " | ".join(f"{run.result()[row]:.1f}" for run in runs), "|")
    print("A resting game woke at:", [words for half in halves for words in half.result()])
    for seconds, run in tries.items():
        print(f"Rolls and faces taken at the first try, after {seconds} s of talk:", run.result())


if __name__ == "__main__":
    main()
