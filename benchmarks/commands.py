"""python -m benchmarks.commands: how long each command takes, from launch to exit."""

import os
import statistics
import tempfile
import time
from pathlib import Path

import soundfile

from offline_voice.sound.audio import HEARING_RATE
from simulation.command import run
from simulation.speech import in_a_quiet_room, speak

RUNS, TRIES = 5, {"one.wav": 130, "two.wav": 150, "three.wav": 170}
COMMANDS = [
    "--help",
    "play --text",
    "hear --asking figure one.wav",
    f"teach pig {' '.join(TRIES)}",
    "teach --list",
    "print",
    "shortcut",
    "settings",
    "devices",
    "models",
    "bundle",
]


def seconds(command: str, folder: str) -> float:
    began = time.monotonic()
    result = run(*command.split(), cwd=folder)
    assert result.returncode == 0, result.stderr
    return time.monotonic() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, TRACTOR_HOME=folder)
        for name, rate in TRIES.items():
            audio = in_a_quiet_room(speak("Kuku", rate=rate))
            soundfile.write(Path(folder, name), audio, HEARING_RATE)
        for command in COMMANDS:
            median = statistics.median(seconds(command, folder) for _ in range(RUNS))
            print(f"| `tractor {command}` | {median:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
