"""This benchmark counts phantom commands: those that a game hears in a lively room by mistake.

Run it with `python -m benchmarks.phantoms`.
"""

import argparse
import itertools
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from benchmarks import clips
from benchmarks.games import impulse_responses, new_voice_game, seeds_and_responses
from benchmarks.markdown import print_header, print_row
from offline_voice.hearing import models
from offline_voice.hearing.listener import Listener, answers
from offline_voice.sound.audio import HEARING_RATE, Audio
from offline_voice.understanding.meaning import understand
from simulation.room import Acoustics, SimulatedRoom
from simulation.voice_game import VoiceGame
from skill import Cost, Die, Intent, Via, questions

SCENE_SECONDS = 300  # Each scene has a new game and the next room, so no game is asleep for long.
PAUSE_SECONDS = (0.2, 2)  # The pause before each sound is drawn from this range.
LEVEL_SPREAD = 0.3  # A sound's level varies by up to this power of ten, which is 6 dB, either way.
KITCHEN_SNR_DB = 20
RESTING_TALK_LEVEL = 0.05
RESTING_WORKERS = 2

TALK_BEFORE_A_TRY_SECONDS = (0, 20)  # First tries are measured after each of these.
PAUSE_BEFORE_A_TRY_SECONDS = 2
TRY_SNR_DB = 35
NOISE_ONLY_SAMPLES = HEARING_RATE // 4  # A clip that is mixed with noise has no speech this early.

QUESTIONS_THAT_START_A_TURN = (questions.ROLL, questions.FACE)

MOVES = "figures moved"
REPLIES = "replies to what it heard"
NUDGES = "replies to a silence"
ROWS = (MOVES, REPLIES, NUDGES)


class LivelyHome:
    """A lively home makes scenes of talk, cries and kitchen noise, with nothing for the game."""

    def __init__(self, speech_set: Path, wild_set: Path) -> None:
        self.kitchen_noise = clips.kitchen_noise(speech_set)
        self._sounds = [
            clip
            for clip in clips.read(speech_set) + clips.read(wild_set)
            if clip.means == clips.NOTHING and not _starts_a_turn(clip.text)
        ]

    def scene(self, response: np.ndarray, rng: np.random.Generator) -> Audio:
        """Returns random sounds, one after another, in a room with that impulse response."""
        length = SCENE_SECONDS * HEARING_RATE
        pieces: list[Audio] = []
        while sum(map(len, pieces)) < length:
            clip = self._sounds[rng.integers(len(self._sounds))]
            pause = int(rng.uniform(*PAUSE_SECONDS) * HEARING_RATE)
            level = 10 ** rng.uniform(-LEVEL_SPREAD, LEVEL_SPREAD)
            pieces.append(np.pad(clip.audio / clip.level * level, (pause, 0)))
        talk = fftconvolve(np.concatenate(pieces), response)[:length]

        shift = rng.integers(len(self.kitchen_noise))
        looped_noise = np.resize(np.roll(self.kitchen_noise, shift), length)
        return talk + looped_noise * 10 ** (-KITCHEN_SNR_DB / 20)


def _starts_a_turn(text: str) -> bool:
    """Says whether these very words are a roll or a face, which the game would be right to take.

    "Pig! Pig!" is labelled as table talk at a roll, but it does answer the wooden die.
    """
    for question in QUESTIONS_THAT_START_A_TURN:
        command = understand(text, question, (), Via.HEARD)
        if question[command.intent].cost is Cost.MOVE:
            return True
    return False


def _leave_alone(game: VoiceGame) -> Counter[str]:
    """Leaves the first turn waiting until the scene ends or the game does, and counts replies."""
    family = game.family
    family.type("you choose")  # This settles who starts.
    counts: Counter[str] = Counter()
    before: dict[str, int] | None = family.positions
    while not family.reply.is_goodbye:
        understood = game.run(SCENE_SECONDS - game.now)
        if understood is None:
            break
        counts[NUDGES if understood.intent is Intent.SILENCE else REPLIES] += 1
        after = family.positions if family.game else None
        if before and after and after != before:
            counts[MOVES] += 1
            last_heard = [exchange.heard for exchange in family.exchanges[-3:]]
            print("  Moved after", last_heard, flush=True)
        before = after
    return counts


def rates_per_hour(
    die: Die, speech_set: Path, wild_set: Path, model_folder: Path, hours: float
) -> dict[str, float]:
    """Leaves games alone for that many hours in all, and returns each row's count for an hour."""
    home = LivelyHome(speech_set, wild_set)
    model = models.load(model_folder)
    counts: Counter[str] = Counter()
    seconds = 0
    for seed, response in seeds_and_responses(wild_set / "rooms"):
        room = SimulatedRoom(Acoustics(), response, seed)
        room.speak(home.scene(response, np.random.default_rng(seed)))
        with new_voice_game(model, room, seed=seed, players=2, die=die) as game:
            counts += _leave_alone(game)
            seconds += round(game.now)
        if seconds >= 3600 * hours:
            break
    return {row: 3600 * counts[row] / seconds for row in ROWS}


def false_wakings(seeds: range, speech_set: Path, wild_set: Path, model_folder: Path) -> list[str]:
    """Plays a scene for each seed to a resting game, and returns all that would have woken it."""
    home = LivelyHome(speech_set, wild_set)
    responses = itertools.cycle(impulse_responses(wild_set / "rooms"))
    scenes = (home.scene(next(responses), np.random.default_rng(seed)) for seed in seeds)
    blocks = ((RESTING_TALK_LEVEL * scene).astype(np.float32) for scene in scenes)
    model = models.load(model_folder)
    wakings = answers(model, questions.RESTING, blocks)
    return [heard.text for heard in wakings]


def first_tries_taken(
    talk_seconds: int, speech_set: Path, wild_set: Path, model_folder: Path
) -> str:
    """Returns how many of a toddler's rolls and faces are taken at once, after that much talk.

    The listener grows stricter during talk, and this is what that costs.
    """
    home = LivelyHome(speech_set, wild_set)
    model = models.load(model_folder)
    rng = np.random.default_rng(0)
    no_echo = np.ones(1)
    scene = home.scene(no_echo, rng)
    talk_samples = talk_seconds * HEARING_RATE
    tries = [
        clip
        for clip in clips.read(wild_set)
        if clip.group == "toddler" and clip.asking in QUESTIONS_THAT_START_A_TURN
    ]

    taken = 0
    noisy_tries = clips.with_noise(tries, home.kitchen_noise, TRY_SNR_DB)
    for clip, answer in zip(tries, noisy_tries, strict=True):
        start = rng.integers(len(scene) - talk_samples)
        talk = scene[start : start + talk_samples] * clip.level
        pause = np.resize(answer[:NOISE_ONLY_SAMPLES], PAUSE_BEFORE_A_TRY_SECONDS * HEARING_RATE)
        listener = Listener(model)
        listener.expect(clip.asking)
        heard = list(listener.hear_all([np.concatenate([talk, pause, answer], dtype=np.float32)]))
        if heard and clip.asking.read(heard[-1].command).means == clip.means:
            taken += 1
    return f"{taken} of {len(tries)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    clips.add_data_argument(parser)
    parser.add_argument("--sets", type=Path, nargs=2, help="others, in place of those two")
    parser.add_argument("--model", type=Path, default=models.BUILT_IN)
    parser.add_argument("--hours", type=float, default=1, help="for each die")
    parser.add_argument("--resting-hours", type=float, default=5)
    options = parser.parse_args()
    usual_sets = (options.data / "speech/test", options.data / "speech/wild")
    speech_set, wild_set = options.sets or usual_sets
    folders = (speech_set, wild_set, options.model)
    resting_seeds = range(round(options.resting_hours * 3600 / SCENE_SECONDS))

    with ProcessPoolExecutor() as pool:
        playing_runs = [pool.submit(rates_per_hour, die, *folders, options.hours) for die in Die]
        resting_runs = [
            pool.submit(false_wakings, resting_seeds[worker::RESTING_WORKERS], *folders)
            for worker in range(RESTING_WORKERS)
        ]
        first_try_runs = {
            seconds: pool.submit(first_tries_taken, seconds, *folders)
            for seconds in TALK_BEFORE_A_TRY_SECONDS
        }

    print_header("Per hour", *(f"{die} die" for die in Die))
    for row in ROWS:
        print_row(row, *(f"{run.result()[row]:.1f}" for run in playing_runs))
    print("A resting game woke at:", [words for run in resting_runs for words in run.result()])
    for seconds, run in first_try_runs.items():
        print(f"Rolls and faces taken at the first try, after {seconds} s of talk:", run.result())


if __name__ == "__main__":
    main()
