"""This benchmark measures how soon the game replies, and how much processor and memory it uses.

It runs real processes in real time, on a private PulseAudio server.
Run it with `python -m benchmarks.latency`.
"""

import argparse
import itertools
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil

from benchmarks import clips
from benchmarks.clips import SpeechSetClip
from offline_voice.sound.audio import HEARING_RATE, Audio, silence
from simulation.command import TractorProcess
from simulation.pulse_audio import DeviceRecording, PulseAudioServer

ANSWERS = 20
FIGURES = ("pig", "sheep", "farmer")
PERCENTILES = (50, 95)

HISS_BEFORE_SECONDS = 0.2
HISS_AFTER_SECONDS = 1.3  # The game must have replied by then, or the answer counts as missed.
SPEECH_OVER_HISS = 100  # This ratio of levels is 40 dB.
BETWEEN_ANSWERS_SECONDS = 0.3
WAIT_FOR_STOCK_SECONDS = 2.5

SETTLING_SECONDS = 1
CPU_SECONDS = 20  # The processor's load is measured for this long.
QUIET_ROOM_LEVEL = 0.001
KITCHEN_LEVEL = 0.02

# For each meaning, such as "roll", this gives one recording after another without end.
AnswerSupply = dict[str, Iterator[SpeechSetClip]]


@dataclass(frozen=True)
class RecordedRoom:
    """This is the virtual room, with running recordings of its microphone and its speaker."""

    server: PulseAudioServer
    microphone: DeviceRecording
    speaker: DeviceRecording

    def say(self, clip: SpeechSetClip) -> float:
        """Plays the clip to the microphone, and returns the time at which its speech ended."""
        began = time.monotonic()
        self.server.say(with_hiss(clip))
        return self.microphone.times_with_sound(began, clips.SPEECH_THRESHOLD)[-1]

    def first_sound(self, since: float) -> float:
        """Returns the time of the speaker's first sound since then."""
        return self.speaker.times_with_sound(since)[0]


@dataclass
class StockTimes:
    """These are the stock loop's delays, in seconds from the end of each answer."""

    to_endpoint: list[float] = field(default_factory=list)
    to_first_sound: list[float] = field(default_factory=list)


@dataclass
class GameTimes:
    """These are the measurements of one run of our game."""

    start_up_seconds: float  # It took this long from launch to the first sound.
    to_first_sound: list[float] = field(default_factory=list)  # They count from each answer's end.
    missed: list[str] = field(default_factory=list)  # These answers got no reply.
    megabytes: float = 0


def answer_supply(speech_set: Path) -> AnswerSupply:
    """Returns the set's rolls and figures, each kind in a shuffled order."""
    answers = [clip for clip in clips.read(speech_set) if not clip.is_an_instruction]
    shuffled = [answers[index] for index in np.random.default_rng(0).permutation(len(answers))]
    meanings = ["roll", *(f"figure:{figure}" for figure in FIGURES)]
    return {
        meaning: itertools.cycle([clip for clip in shuffled if clip.means == meaning])
        for meaning in meanings
    }


def with_hiss(clip: SpeechSetClip) -> Audio:
    """Pads the clip and adds faint hiss, because an endpoint is too easy in digital silence."""
    before = silence(HISS_BEFORE_SECONDS, HEARING_RATE)
    after = silence(HISS_AFTER_SECONDS, HEARING_RATE)
    audio = np.concatenate([before, clip.audio, after])
    return audio + np.random.default_rng(0).normal(0, clip.level / SPEECH_OVER_HISS, len(audio))


def faces_in_turn() -> Iterator[str]:
    """Yields a face of the wooden die for each answer."""
    return itertools.islice(itertools.cycle(FIGURES), ANSWERS)


def measure_stock(room: RecordedRoom, answers: AnswerSupply) -> StockTimes:
    times = StockTimes()
    with TractorProcess(command=(sys.executable, "-m", "benchmarks.stock")) as stock:
        stock.line()  # It says that it is ready.
        for face in faces_in_turn():
            speech_ended = room.say(next(answers[f"figure:{face}"]))
            time.sleep(WAIT_FOR_STOCK_SECONDS)
            if stock.unread_lines():
                assert stock.arrived is not None
                times.to_endpoint.append(stock.arrived - speech_ended)
                times.to_first_sound.append(room.first_sound(speech_ended) - speech_ended)
    return times


def measure_game(room: RecordedRoom, answers: AnswerSupply, die: str) -> GameTimes:
    """Has one child answer every question aloud. Where a ride would begin, a new game does."""
    launched = time.monotonic()
    with TractorProcess(
        "play", "--json", "--new", "--players", "1", "--die", die, "--seed", "1"
    ) as game:
        reply = game.reply()
        game.await_listening()
        times = GameTimes(start_up_seconds=room.first_sound(launched) - launched)
        for wooden_face in faces_in_turn():
            face = reply["game"]["die"] or wooden_face
            meaning = "roll" if reply["asking"] == "roll" else f"figure:{face}"
            clip = next(answers[meaning])
            began = time.monotonic()
            speech_ended = room.say(clip)
            if game.has_printed:
                reply = game.reply()
                times.to_first_sound.append(room.first_sound(began) - speech_ended)
            else:
                times.missed.append(clip.text)
                reply = game.type(clip.text)
            if reply["asking"] == "ride":
                game.type("start again")
                reply = game.type("yes")
            game.await_listening()
            time.sleep(BETWEEN_ANSWERS_SECONDS)
        times.megabytes = sum(process.memory_info().rss for process in processes(game)) / 1e6
    return times


def processes(game: TractorProcess) -> list[psutil.Process]:
    """Returns the game's process and all that it has started."""
    parent = psutil.Process(game.process.pid)
    return [parent, *parent.children(recursive=True)]


def cpu_seconds_used(game: TractorProcess) -> float:
    cpu_times = [process.cpu_times() for process in processes(game)]
    return sum(times.user + times.system for times in cpu_times)


def percent_of_a_core(server: PulseAudioServer, noise: Audio, *, speaking: bool) -> float:
    """Returns the game's load in that noise, while it either tells a ride's story or waits."""
    with TractorProcess("play", "--json", "--new", "--players", "1", "--die", "real") as game:
        game.reply()
        game.await_listening()
        game.type("the pig is in the trailer")
        game.type("drive" if speaking else "wait")
        time.sleep(SETTLING_SECONDS)

        used_before = cpu_seconds_used(game)
        began = time.monotonic()
        for half in np.split(noise[: CPU_SECONDS * HEARING_RATE], 2):
            server.say(half)
            if speaking:
                game.send("drive")  # This keeps it talking.
        used = cpu_seconds_used(game) - used_before
        return 100 * used / (time.monotonic() - began)


def summary(seconds: list[float]) -> str:
    median, slow = np.percentile(seconds, PERCENTILES) * 1000
    return f"median {median:.0f} ms, 95th percentile {slow:.0f} ms, of {len(seconds)}"


def report_delays(room: RecordedRoom, answers: AnswerSupply) -> None:
    stock = measure_stock(room, answers)
    print("Stock, end of speech to its endpoint:", summary(stock.to_endpoint))
    print("Stock, end of speech to first sound:", summary(stock.to_first_sound))
    for die in ("voice", "real"):
        ours = measure_game(room, answers, die)
        ratios = np.percentile(ours.to_first_sound, PERCENTILES) / np.median(stock.to_endpoint)
        print(f"Ours with --die {die}, end of speech to first sound:", summary(ours.to_first_sound))
        print(f"  over stock's median endpoint: {ratios.round(2)}; missed: {ours.missed}")
        print(f"  first sound after {ours.start_up_seconds:.2f} s; {ours.megabytes:.0f} MB")


def report_cpu(server: PulseAudioServer, speech_set: Path) -> None:
    hiss = np.random.default_rng(0).normal(0, QUIET_ROOM_LEVEL, CPU_SECONDS * HEARING_RATE)
    noises = {
        "a quiet room": hiss.astype(np.float32),
        "a kitchen": clips.kitchen_noise(speech_set) * KITCHEN_LEVEL,
    }
    server.feed_speaker_into_microphone()
    for place, noise in noises.items():
        waiting = percent_of_a_core(server, noise, speaking=False)
        speaking = percent_of_a_core(server, noise, speaking=True)
        print(f"CPU in {place}: {waiting:.1f}% waiting, {speaking:.1f}% speaking and listening")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    clips.add_data_argument(parser)
    speech_set = parser.parse_args().data / "speech/test"
    answers = answer_supply(speech_set)

    with tempfile.TemporaryDirectory() as home, PulseAudioServer() as server:
        os.environ.update(TRACTOR_HOME=home, PULSE_SERVER=server.address)
        with server.record("room") as microphone, server.record("speaker") as speaker:
            report_delays(RecordedRoom(server, microphone, speaker), answers)
        report_cpu(server, speech_set)


if __name__ == "__main__":
    main()
