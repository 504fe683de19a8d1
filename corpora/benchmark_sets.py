"""This module writes the three speech sets that the benchmarks measure: test, wild and adults.

`benchmark_clips.tsv` lists every clip. What each should mean is model-labelled.
"""

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from corpora import clips
from offline_voice.sound.audio import HEARING_RATE, Audio

CLIP_LIST = Path(__file__).with_name("benchmark_clips.tsv")
SYNTHESISER = "kokoro"
KITCHEN = "data/noise/kitchen.wav"  # This is in Picovoice's repository.
# These are in the impulse response library. No room of their houses is trained on.
ROOMS = (
    "Rooms/Residential/Colonial House/Colonial Bedroom (No Treatment).wav",
    "Rooms/Residential/Ranch House/Ranch House Bedroom A.wav",
    "Rooms/Residential/Ranch House/Ranch House Open Living Room.wav",
)
PEAK = 0.5


@dataclass(frozen=True)
class ListedClip:
    """A listed clip is a row of `benchmark_clips.tsv`."""

    set: str
    group: str
    asking: str  # The clip is said at this question.
    means: str
    text: str
    speaker: str
    source: str  # This is a repository's name, or `SYNTHESISER`.
    path: str  # This is the file in that repository, or else the synthesiser's voice.
    # These two are empty unless the clip is only a part of the file.
    start_seconds: str
    end_seconds: str
    speed: str  # A synthetic voice is played this many times as fast, which raises it too.
    also_changed: str  # If this is set, the wild set has the clip too, in every manner.


def listed_clips() -> list[ListedClip]:
    with open(CLIP_LIST, encoding="utf-8") as table:
        return [ListedClip(**row) for row in csv.DictReader(table, delimiter="\t")]


def write(
    listed: Sequence[ListedClip], sources: Mapping[str, Path], downloads: Path, folder: Path
) -> None:
    """Writes each set into the folder. `sources` has each repository's files."""
    rng = np.random.default_rng(0)
    manifests: dict[str, list[clips.ManifestRow]] = defaultdict(list)

    def add(clip: ListedClip, audio: Audio, set_name: str, group: str) -> None:
        rows = manifests[set_name]
        file = f"{group}/{len(rows):04}.flac"
        clips.write(folder / set_name / file, clips.with_peak(audio, PEAK))
        labels = {"asking": clip.asking, "means": clip.means, "text": clip.text}
        rows.append({"file": file, "group": group, **labels, "speaker": clip.speaker})

    for clip in tqdm(listed, "Making the benchmarks' clips", unit=" clips", disable=None):
        is_synthetic = clip.source == SYNTHESISER
        audio = _synthesised(clip, downloads) if is_synthetic else _recorded(clip, sources)
        add(clip, audio, clip.set, clip.group)
        if clip.also_changed:
            for manner, changed in _in_every_manner(audio, rng):
                add(clip, changed, "wild", manner)
    for set_name, rows in manifests.items():
        clips.write_manifest(folder / set_name, rows)


def _recorded(clip: ListedClip, sources: Mapping[str, Path]) -> Audio:
    audio = clips.read_mono(sources[clip.source] / clip.path)
    if not clip.end_seconds:
        return audio
    start = round(float(clip.start_seconds) * HEARING_RATE)
    end = round(float(clip.end_seconds) * HEARING_RATE)
    return audio[start:end]


def _synthesised(clip: ListedClip, downloads: Path) -> Audio:
    from training import kokoro  # Only synthetic and changed voices need the recipe's packages.

    voice = clip.path
    audio = kokoro.speak(kokoro.phonemes(clip.text, voice), voice, kokoro.fetch_voices(downloads))
    return clips.resampled(audio, kokoro.RATE * float(clip.speed or 1))


def _in_every_manner(audio: Audio, rng: np.random.Generator) -> Iterable[tuple[str, Audio]]:
    from training import manners

    return manners.in_every_manner(audio, rng).items()
