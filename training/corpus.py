"""The recordings that the recipe learns from, and those it holds out."""

import csv
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt
import soundfile
import soxr

from training import lexicon

RATE = 16_000
Audio = npt.NDArray[np.float32]
VOCAL = ("baby cry", "child", "crowd", "female", "male", "person sneeze")


def _is_held_out(person: str) -> bool:
    """One real person in eight is kept out of training, to check the listener with."""
    return zlib.crc32(person.encode()) % 8 == 0


@dataclass(frozen=True)
class Sound:
    audio: Audio
    kind: str

    @property
    def is_vocal(self) -> bool:
        return self.kind in VOCAL


@dataclass(frozen=True)
class Recording:
    path: Path
    speaker: str
    group: str  # child, adult, command, kokoro or plain-synthetic
    words: list[str]

    @property
    def held_out(self) -> bool:
        return self.group in ("child", "adult", "command") and _is_held_out(self.speaker)


def read(path: Path) -> Audio:
    audio, rate = soundfile.read(path, dtype="float32")
    return np.asarray(soxr.resample(audio, rate, RATE), dtype=np.float32)


def _manifest(folder: Path) -> list[dict[str, str]]:
    with open(folder / "manifest.tsv", encoding="utf-8") as manifest:
        return list(csv.DictReader(manifest, delimiter="\t"))


def real_speech(shared: Path) -> list[Recording]:
    folder = shared / "speech" / "train"
    return [
        Recording(
            folder / row["file"],
            row["speaker"],
            "command" if not row["age"] else "child" if int(row["age"]) <= 12 else "adult",
            lexicon.words_of(row["text"]),
        )
        for row in _manifest(folder)
    ]


def repeated_words(recordings: list[Recording]) -> dict[str, dict[str, list[Recording]]]:
    """By speaker and word, for the people who said most of ten commands at least four times."""
    takes: dict[str, dict[str, list[Recording]]] = defaultdict(lambda: defaultdict(list))
    for recording in recordings:
        if recording.group == "command":
            takes[recording.speaker][recording.words[0]].append(recording)
    return {who: said for who, said in takes.items() if sum(len(t) > 3 for t in said.values()) > 5}


def household(shared: Path, held_out: bool) -> list[Sound]:
    folder = shared / "speech" / "train" / "household"
    return [
        Sound(read(folder / row["file"]), row["kind"])
        for row in _manifest(folder)
        if _is_held_out(row["author"]) == held_out
    ]


def rooms(shared: Path, held_out: bool) -> list[Audio]:
    """Impulse responses. Every fourth is held out."""
    paths = sorted((shared / "speech" / "train" / "rooms").iterdir())
    return [read(path) for place, path in enumerate(paths) if (place % 4 == 3) == held_out]
