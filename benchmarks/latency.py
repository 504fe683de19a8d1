"""python -m benchmarks.latency SHARED: how quick and how light the game is, in the virtual room."""

import argparse
import itertools
import os
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil

from benchmarks import clips
from offline_voice.sound.audio import HEARING_RATE, Audio, silence
from simulation.command import Tractor
from simulation.pulse_audio import DeviceRecording, PulseAudioServer

SPEECH = 0.02  # Above this, a sample is speech and not the hiss that is played with it.
GAP_SECONDS, ANSWERS = 0.3, 20
FIGURES = ("pig", "sheep", "farmer")

Answers = dict[str, Iterator[clips.Clip]]


def with_hiss(clip: clips.Clip) -> Audio:
    """A real room is never digitally silent, and both endpoints would find that too easy."""
    audio = np.concatenate([silence(0.2, HEARING_RATE), clip.audio, silence(1.3, HEARING_RATE)])
    return audio + np.random.default_rng(0).normal(0, clip.level / 100, len(audio))


def say(room: PulseAudioServer, microphone: DeviceRecording, clip: clips.Clip) -> float:
    """Returns when the speech ended."""
    began = time.monotonic()
    room.say(with_hiss(clip))
    return microphone.sounding(began, SPEECH)[-1]


def measure_ours(
    room: PulseAudioServer,
    microphone: DeviceRecording,
    speaker: DeviceRecording,
    answers: Answers,
    die: str,
) -> dict:
    """One child answers every question aloud, but for the rides."""
    figures, began = defaultdict(list), time.monotonic()
    with Tractor("play", "--json", "--new", "--players", "1", "--die", die, "--seed", "1") as game:
        reply = game.reply()
        game.await_listening()
        figures["start"] = speaker.sounding(began)[0] - began
        for count in range(ANSWERS):
            face = reply["game"]["die"] or FIGURES[count % len(FIGURES)]
            clip = next(answers["roll" if reply["asking"] == "roll" else f"figure:{face}"])
            began, ended = time.monotonic(), say(room, microphone, clip)
            if game.has_printed:
                reply = game.reply()
                figures["reply"].append(speaker.sounding(began)[0] - ended)
            else:
                figures["missed"].append(clip.text)
                reply = game.type(clip.text)
            if reply["asking"] == "ride":
                game.type("start again")
                reply = game.type("yes")
            game.await_listening()
            time.sleep(GAP_SECONDS)
        figures["memory"] = sum(p.memory_info().rss for p in processes(game)) / 1e6
    return figures


def processes(game: Tractor) -> list[psutil.Process]:
    main = psutil.Process(game.process.pid)
    return [main, *main.children(recursive=True)]


def measure_cpu(room: PulseAudioServer, noise: Audio, *, speaking: bool) -> float:
    """Percent of a core for 20 seconds, while it tells a ride's story or waits."""
    with Tractor("play", "--json", "--new", "--players", "1", "--die", "real") as game:
        game.reply()
        game.await_listening()
        game.type("the pig is in the trailer")
        game.type("drive" if speaking else "wait")
        time.sleep(1)
        before, began = sum(sum(p.cpu_times()[:2]) for p in processes(game)), time.monotonic()
        for half in np.split(noise[: 20 * HEARING_RATE], 2):
            room.say(half)
            if speaking:
                game.send("drive")
        used = sum(sum(p.cpu_times()[:2]) for p in processes(game)) - before
        return 100 * used / (time.monotonic() - began)


def measure_stock(
    room: PulseAudioServer, microphone: DeviceRecording, speaker: DeviceRecording, answers: Answers
) -> dict:
    figures = defaultdict(list)
    with Tractor(command=(sys.executable, "-m", "benchmarks.stock")) as loop:
        loop.line()
        for face in itertools.islice(itertools.cycle(FIGURES), ANSWERS):
            ended = say(room, microphone, next(answers[f"figure:{face}"]))
            time.sleep(2.5)
            if loop.unread_lines():
                figures["endpoint"].append(loop.arrived - ended)
                figures["reply"].append(speaker.sounding(ended)[0] - ended)
    return figures


def spread(seconds: list[float]) -> str:
    median, slow = np.percentile(seconds, (50, 95)) * 1000
    return f"median {median:.0f} ms, 95th percentile {slow:.0f} ms, of {len(seconds)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds speech/test")
    shared = parser.parse_args().shared
    folder = shared / "speech" / "test"
    said = [clip for clip in clips.read(folder) if not clip.text.startswith("Move")]  # No answer.
    recorded = np.random.default_rng(0).permutation(said)
    answers = {
        means: itertools.cycle([clip for clip in recorded if clip.means == means])
        for means in ("roll", *(f"figure:{face}" for face in FIGURES))
    }
    hiss = np.random.default_rng(0).normal(0, 0.001, 20 * HEARING_RATE)

    with tempfile.TemporaryDirectory() as home, PulseAudioServer() as room:
        os.environ.update(TRACTOR_HOME=home, PULSE_SERVER=room.address)
        with room.tape("room") as microphone, room.tape("speaker") as speaker:
            stock = measure_stock(room, microphone, speaker, answers)
            print("Stock, end of speech to its endpoint:", spread(stock["endpoint"]))
            print("Stock, end of speech to first sound:", spread(stock["reply"]))
            for die in ("voice", "real"):
                ours = measure_ours(room, microphone, speaker, answers, die)
                ratios = np.percentile(ours["reply"], (50, 95)) / np.median(stock["endpoint"])
                print(
                    f"Ours with --die {die}, end of speech to first sound:", spread(ours["reply"])
                )
                print(
                    f"  over stock's median endpoint: {ratios.round(2)}; missed: {ours['missed']}"
                )
                print(f"  first sound after {ours['start']:.2f} s; {ours['memory']:.0f} MB")
        room.feed_speaker_into_microphone()
        for name, noise in (("a quiet room", hiss), ("a kitchen", clips.kitchen(folder) * 0.02)):
            waiting, speaking = (measure_cpu(room, noise, speaking=s) for s in (False, True))
            print(f"CPU in {name}: {waiting:.1f}% waiting, {speaking:.1f}% speaking and listening")


if __name__ == "__main__":
    main()
