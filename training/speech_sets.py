"""A speech set is a folder of labelled clips with a manifest, in the form that benchmarks read."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from offline_voice.sound.audio import Audio
from training.signals import RATE, read

# These are the two sets that `training.heldout` writes in the work folder.
PLAIN_SET = "heldout"
WILD_SET = "heldout-wild"
KITCHEN_FILE = Path(PLAIN_SET, "kitchen.flac")
ROOMS_FOLDER = Path(WILD_SET, "rooms")

NOTHING = "nothing"  # This is the meaning of a clip that the game should ignore.
PEAK_AMPLITUDE = 0.5


class HeldOutClip(NamedTuple):
    """A clip is an utterance or a sound that training never saw, with what it should mean."""

    audio: Audio
    group: str  # This is the kind of clip, such as "child", "whisper" or "chatter-adult".
    asking: str  # This is the question that is open, such as "figure".
    means: str  # This is what the game should make of it, such as "figure:pig" or `NOTHING`.
    text: str


def write_set(folder: Path, clips: Iterable[HeldOutClip]) -> None:
    folder.mkdir(exist_ok=True)
    with open(folder / "manifest.tsv", "w", encoding="utf-8") as manifest:
        rows = csv.writer(manifest, delimiter="\t")
        rows.writerow(["file", "group", "asking", "means", "text"])
        for number, clip in enumerate(clips):
            file_name = f"{number}.flac"
            write_normalised(folder / file_name, clip.audio)
            rows.writerow([file_name, clip.group, clip.asking, clip.means, clip.text])


def read_set(folder: Path) -> list[HeldOutClip]:
    with open(folder / "manifest.tsv", encoding="utf-8") as manifest:
        return [
            HeldOutClip(
                audio=read(folder / row["file"]),
                group=row["group"],
                asking=row["asking"],
                means=row["means"],
                text=row["text"],
            )
            for row in csv.DictReader(manifest, delimiter="\t")
        ]


def write_normalised(path: Path, audio: Audio) -> None:
    """Writes the audio with its peak at `PEAK_AMPLITUDE`."""
    path.parent.mkdir(exist_ok=True)
    soundfile.write(path, audio * PEAK_AMPLITUDE / np.abs(audio).max(), RATE)
