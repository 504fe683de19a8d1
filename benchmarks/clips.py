"""A speech set, and its clips mixed with its kitchen noise just as `score.py` mixes them."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from offline_voice.commands.hear import question_for
from offline_voice.sound.audio import HEARING_RATE, Audio, decode
from skill import Question


@dataclass(frozen=True)
class Clip:
    group: str
    asking: Question
    means: str
    text: str
    audio: Audio

    @property
    def level(self) -> float:
        return float(self.audio[np.abs(self.audio) > 0.02].std())


def read(folder: Path) -> list[Clip]:
    with open(folder / "manifest.tsv", encoding="utf-8") as manifest:
        return [
            Clip(
                row["group"],
                question_for(row["asking"] or "roll"),
                row["means"],
                row.get("text", ""),
                decode(folder / row["file"], HEARING_RATE),
            )
            for row in csv.DictReader(manifest, delimiter="\t")
        ]


def kitchen(folder: Path) -> Audio:
    noise = decode(folder / "kitchen.flac", HEARING_RATE)
    return noise / noise.std()


def mixed(clips: list[Clip], noise: Audio, snr_db: float, seed: int = 0) -> Iterator[Audio]:
    rng = np.random.default_rng(seed)
    for clip in clips:
        speech = np.pad(clip.audio, (int(0.4 * HEARING_RATE), int(0.6 * HEARING_RATE)))
        start = rng.integers(len(noise) - len(speech))
        gain = clip.level * 10 ** (-snr_db / 20)
        yield (speech + gain * noise[start : start + len(speech)]).clip(-1, 1)
