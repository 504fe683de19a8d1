"""This benchmark times each `tractor` command from launch to exit.

Run it with `python -m benchmarks.commands`.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

import soundfile

from benchmarks.markdown import print_row
from offline_voice.sound.audio import HEARING_RATE
from simulation.command import run
from simulation.speech import in_a_quiet_room, speak

RUNS = 5
# Each file holds one try at a made-up word, spoken at this many words a minute.
RATE_BY_FILE = {"one.wav": 130, "two.wav": 150, "three.wav": 170}
COMMANDS = [
    "--help",
    "play --text",
    "hear --asking figure one.wav",
    f"teach pig {' '.join(RATE_BY_FILE)}",
    "teach --list",
    "print",
    "shortcut",
    "settings",
    "devices",
    "models",
    "bundle",
]


def record_tries(folder: str) -> None:
    for name, rate in RATE_BY_FILE.items():
        audio = in_a_quiet_room(speak("Kuku", rate=rate))
        soundfile.write(Path(folder, name), audio, HEARING_RATE)


def seconds_to_run(command: str, folder: str) -> float:
    began = time.monotonic()
    result = run(*command.split(), cwd=folder)
    assert result.returncode == 0, result.stderr
    return time.monotonic() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, TRACTOR_HOME=folder)
        record_tries(folder)
        for command in COMMANDS:
            median = statistics.median(seconds_to_run(command, folder) for _ in range(RUNS))
            print_row(f"`tractor {command}`", f"{median:.2f} s")


if __name__ == "__main__":
    main()
