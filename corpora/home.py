"""This module picks what surrounds the speech in training: noise, household sounds and rooms."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corpora import clips
from offline_voice.sound.audio import HEARING_RATE

HOUSEHOLD_LIST = Path(__file__).with_name("household.tsv")
LONGEST_SOUND_SAMPLES = 8 * HEARING_RATE
SOUND_PEAK = 0.5

# These are folders of the impulse response library. Never add a house that a benchmark uses.
HOUSES = (
    "Rooms/Residential/13th Century Venetian Home",
    "Rooms/Residential/College House",
    "Rooms/Residential/Miscellaneous Residential",
    "Rooms/Residential/Villa 10",
)
LONGEST_RESPONSE_SAMPLES = HEARING_RATE
RESPONSE_PEAK = 0.9
ONSET_SHARE_OF_PEAK = 0.2  # The first sample that is this large is the direct sound.


@dataclass(frozen=True)
class ListedSound:
    """A listed sound is a row of `household.tsv`: a file in a repository, and who made it."""

    repository: str
    path: str
    kind: str
    author: str
    licence: str


def listed_sounds() -> list[ListedSound]:
    with open(HOUSEHOLD_LIST, encoding="utf-8") as table:
        return [ListedSound(**row) for row in csv.DictReader(table, delimiter="\t")]


def write_sounds(sounds: Sequence[ListedSound], sources: Mapping[str, Path], folder: Path) -> None:
    """Copies the sounds at one level, with their credits. `sources` has each repository's files."""
    rows = []
    for number, sound in enumerate(sounds):
        audio = clips.read_mono(sources[sound.repository] / sound.path)
        file = f"{number:03}.flac"
        clips.write(folder / file, clips.with_peak(audio[:LONGEST_SOUND_SAMPLES], SOUND_PEAK))
        rows.append(
            {"file": file, "kind": sound.kind, "author": sound.author, "licence": sound.licence}
        )
    clips.write_manifest(folder, rows)


def write_background_noise(speech_commands: Path, folder: Path) -> None:
    """Joins Speech Commands' one-second clips of noise into one file."""
    sources = sorted((speech_commands / "_silence_").glob("*.wav"))
    noise = np.concatenate([clips.read_mono(source) for source in sources])
    clips.write(folder / "background.flac", noise)


def rooms_to_train_in(library: Path) -> list[Path]:
    return [source for house in HOUSES for source in (library / house).glob("*.wav")]


def write_rooms(sources: Sequence[Path], folder: Path) -> None:
    """Copies impulse responses, each from its direct sound onwards."""
    for source in sources:
        # A mix of several microphones would blur the reflections.
        first_microphone = clips.read_channels(source)[0]
        response = clips.with_peak(first_microphone, RESPONSE_PEAK)
        onset = np.argmax(np.abs(response) > ONSET_SHARE_OF_PEAK * RESPONSE_PEAK)
        response = response[onset : onset + LONGEST_RESPONSE_SAMPLES]

        name = re.sub(r"\W+", "_", source.stem)
        clips.write(folder / f"{name}.flac", response, "PCM_24")  # Its tail is very faint.
