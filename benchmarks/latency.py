"""python -m benchmarks.latency SHARED: how quick and how light the game is, in the virtual room."""

import argparse
import itertools
import os
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import psutil

from benchmarks import clips
from offline_voice.audio import HEARING_RATE, Audio, silence
from tests.support.command import Tractor, run
from tests.support.room import Room, Tape

SPEECH = 0.02  # Above this, a sample is speech and not the hiss that is played with it.
GAP_SECONDS = 0.1


def with_hiss(clip: clips.Clip) -> Audio:
    """A real room is never digitally silent, and both endpoints would find that too easy."""
    audio = np.concatenate([silence(0.2, HEARING_RATE), clip.audio, silence(1.3, HEARING_RATE)])
    return audio + np.random.default_rng(0).normal(0, clip.level / 100, len(audio))


def say(room: Room, microphone: Tape, clip: clips.Clip) -> float:
    """Returns when the speech ended."""
    began = time.monotonic()
    room.say(with_hiss(clip))
    return microphone.sounding(began, SPEECH)[-1]


def measure_ours(room: Room, microphone: Tape, speaker: Tape, answers: list[clips.Clip]) -> dict:
    figures = defaultdict(list)
    began = time.monotonic()
    with Tractor("play", "--json", "--new", "--players", "1", "--die", "real") as game:
        game.reply()
        game.await_listening()
        figures["start"] = speaker.sounding(began)[0] - began
        for clip in answers:
            ended = say(room, microphone, clip)
            if not game.has_printed:
                figures["missed"].append(clip.text)
                continue
            reply = game.reply()
            game.await_listening()
            time.sleep(GAP_SECONDS)
            sounding = speaker.sounding(ended - 0.3)
            figures["reply"].append(sounding[0] - ended)
            figures["reopen"].append(game.arrived - sounding[-1])
            if reply["asking"] != "figure":  # Out of a ride, or the check for an echo.
                game.type("done" if reply["asking"] == "ride" else "no")
                game.await_listening()
            if min(reply["game"]["rides"].values()) or sum(reply["game"]["rides"].values()) > 1:
                game.type("start again")
                game.type("yes")
                game.await_listening()
        figures["memory"] = sum(p.memory_info().rss for p in processes(game)) / 1e6
    return figures


def processes(game: Tractor) -> list[psutil.Process]:
    main = psutil.Process(game.process.pid)
    return [main, *main.children(recursive=True)]


def measure_cpu(room: Room, noise: Audio) -> float:
    """Percent of a core while a ride is awaited, which has no nudge for a good while."""
    with Tractor("play", "--json", "--new", "--players", "1", "--die", "real") as game:
        game.reply()
        for _ in range(5):
            game.type("pig")
        game.await_listening()
        before, began = sum(sum(p.cpu_times()[:2]) for p in processes(game)), time.monotonic()
        room.say(noise[: 20 * HEARING_RATE])
        used = sum(sum(p.cpu_times()[:2]) for p in processes(game)) - before
        return 100 * used / (time.monotonic() - began)


def measure_stock(
    room: Room, microphone: Tape, speaker: Tape, answers: list[clips.Clip], model: Path
) -> dict:
    figures = defaultdict(list)
    with Tractor(model, command=(sys.executable, "-m", "benchmarks.stock")) as loop:
        loop.line()
        for clip in answers:
            ended = say(room, microphone, clip)
            time.sleep(2)
            if loop.unread_lines():
                figures["endpoint"].append(loop.arrived - ended)
                figures["reply"].append(speaker.sounding(ended)[0] - ended)
    return figures


def spread(seconds: list[float]) -> str:
    median, slow = np.percentile(seconds, (50, 95)) * 1000
    return f"median {median:.0f} ms, 95th percentile {slow:.0f} ms, of {len(seconds)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds speech/test and model/farm-en")
    parser.add_argument("--answers", type=int, default=16)
    parser.add_argument("--voice", default="default")
    options = parser.parse_args()
    folder = options.shared / "speech" / "test"
    figures = [c for c in clips.read(folder) if c.means.startswith("figure:")]
    shuffled = (figures[i] for i in np.random.default_rng(0).permutation(len(figures)))
    answers = list(itertools.islice(shuffled, options.answers))
    hiss = np.random.default_rng(0).normal(0, 0.001, 20 * HEARING_RATE)

    with tempfile.TemporaryDirectory() as home, Room() as room:
        os.environ.update(TRACTOR_HOME=home, PULSE_SERVER=room.address)
        run("settings", "--voice", options.voice).check_returncode()
        with room.tape("room") as microphone, room.tape("speaker") as speaker:
            ours = measure_ours(room, microphone, speaker, answers)
            stock = measure_stock(
                room, microphone, speaker, answers, options.shared / "model/farm-en"
            )
        quiet, kitchen = measure_cpu(room, hiss), measure_cpu(room, clips.kitchen(folder) * 0.02)

    print("Stock, end of speech to its endpoint:", spread(stock["endpoint"]))
    print("Stock, end of speech to first sound: ", spread(stock["reply"]))
    print("Ours, end of speech to first sound:  ", spread(ours["reply"]))
    print(
        f"Ours over stock's endpoint: {np.median(ours['reply']) / np.median(stock['endpoint']):.2f}"
    )
    print("Ours, last sound to listening again: ", spread(ours["reopen"]))
    print("Not understood:", ours["missed"])
    print(f"Start to first sound: {ours['start']:.2f} s")
    print(f"CPU while listening: {quiet:.1f}% in a quiet room, {kitchen:.1f}% in kitchen noise")
    print(f"Memory, both processes: {ours['memory']:.0f} MB")


if __name__ == "__main__":
    main()
