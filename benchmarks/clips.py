"""A speech set is a folder of labelled clips, with a manifest and a recording of kitchen noise."""

import argparse
import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corpora import DATA
from offline_voice.commands.hear import question_for
from offline_voice.sound.audio import HEARING_RATE, Audio, decode
from skill import Question

NOTHING = "nothing"  # This is the label of a sound that the game should ignore.
SPEECH_THRESHOLD = 0.02  # A sample above this is speech, and not a pause or hiss.
NOISE_BEFORE_SECONDS = 0.4
NOISE_AFTER_SECONDS = 0.6


@dataclass(frozen=True)
class SpeechSetClip:
    """A clip is one recording from a speech set, with its row of the manifest."""

    group: str  # This is the kind of speaker or sound, such as "child".
    asking: Question  # The clip is said at this question.
    means: str  # The game should take it for this, such as "figure:pig" or "nothing".
    text: str
    audio: Audio

    @property
    def level(self) -> float:
        """Returns the level of its speech, without the pauses."""
        is_speech = np.abs(self.audio) > SPEECH_THRESHOLD
        return float(self.audio[is_speech].std())

    @property
    def is_an_instruction(self) -> bool:
        """Says whether it is like "Move the pig", which names a figure but answers no question."""
        return self.text.startswith("Move")


def add_data_argument(parser: argparse.ArgumentParser) -> None:
    help_text = "the folder that `python -m corpora` builds"
    parser.add_argument("data", type=_data_folder, nargs="?", default=str(DATA), help=help_text)


def _data_folder(text: str) -> Path:
    if not Path(text, "speech", "test").is_dir():
        raise argparse.ArgumentTypeError(f"{text} has no data. `python -m corpora` builds it.")
    return Path(text)


def read(folder: Path, group: str | None = None) -> list[SpeechSetClip]:
    """Reads a set's clips, or only those of one group."""
    with open(folder / "manifest.tsv", encoding="utf-8") as manifest:
        return [
            SpeechSetClip(
                group=row["group"],
                asking=question_for(row["asking"] or "roll"),
                means=row["means"],
                text=row.get("text", ""),
                audio=decode(folder / row["file"], HEARING_RATE),
            )
            for row in csv.DictReader(manifest, delimiter="\t")
            if group in (None, row["group"])
        ]


def kitchen_noise(folder: Path) -> Audio:
    """Returns the set's kitchen noise, scaled to a level of 1."""
    noise = decode(folder / "kitchen.flac", HEARING_RATE)
    return noise / noise.std()


def with_noise(clips: list[SpeechSetClip], noise: Audio, snr_db: float) -> Iterator[Audio]:
    """Yields each clip mixed with a random stretch of the noise, at that signal-to-noise ratio."""
    rng = np.random.default_rng(0)
    padding = (int(NOISE_BEFORE_SECONDS * HEARING_RATE), int(NOISE_AFTER_SECONDS * HEARING_RATE))
    for clip in clips:
        speech = np.pad(clip.audio, padding)
        start = rng.integers(len(noise) - len(speech))
        noise_level = clip.level * 10 ** (-snr_db / 20)
        mixture = speech + noise_level * noise[start : start + len(speech)]
        yield mixture.clip(-1, 1)
