"""This module reads the recordings that the recipe learns from, and says which are held out."""

import csv
import zlib
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from corpora.speech import OLDEST_CHILD_YEARS, Corpus
from offline_voice.sound.audio import Audio
from training import lexicon
from training.signals import RATE, at_unit_level, read

HOLD_OUT_ONE_IN = 8  # This holds for speakers, authors of sounds, and narrated recordings.
HOLD_OUT_ONE_ROOM_IN = 4
VOCAL_KINDS = ("baby cry", "child", "crowd", "female", "male", "person sneeze")
SILENT_LEVEL = 1e-4  # A second of background noise below this level is left out.
# A speaker counts as repeating words with this many takes each of this many words.
FEWEST_TAKES = 4
FEWEST_REPEATED_WORDS = 6


class SpeechGroup(StrEnum):
    """A group says where a recording of speech comes from."""

    CHILD = "child"  # A child reads a sentence in speechocean762.
    ADULT = "adult"  # An adult reads a sentence in speechocean762.
    COMMAND = "command"  # Somebody says one word in Speech Commands.
    NARRATED_WORD = "narrated-word"  # A narrator of RoboTutor says one word.
    NARRATION = "narration"  # A narrator of RoboTutor, or Kathleen, reads a sentence.
    KOKORO = "kokoro"
    PLAIN_SYNTHETIC = "plain-synthetic"  # Piper, Flite or eSpeak NG speaks.


MANY_SPEAKER_GROUPS = (SpeechGroup.CHILD, SpeechGroup.ADULT, SpeechGroup.COMMAND)
NARRATED_GROUPS = (SpeechGroup.NARRATED_WORD, SpeechGroup.NARRATION)


@dataclass(frozen=True)
class Recording:
    """A recording is a file of speech, real or synthetic, with its transcript."""

    path: Path
    speaker: str
    group: SpeechGroup
    words: list[str]

    @property
    def held_out(self) -> bool:
        """Whether it is kept out of training, to check the listener with."""
        if self.group in NARRATED_GROUPS:  # The narrators are too few to spare one.
            return _is_held_out(self.path.name)
        return self.group in MANY_SPEAKER_GROUPS and _is_held_out(self.speaker)


TakesByWord = dict[str, list[Recording]]  # These are all by one speaker.


@dataclass(frozen=True)
class HouseholdSound:
    """A household sound is a recording without words, such as a cry, a cough or a clatter."""

    audio: Audio
    kind: str  # This is its label in the manifest.

    @property
    def is_vocal(self) -> bool:
        return self.kind in VOCAL_KINDS


@dataclass(frozen=True)
class HomeRecordings:
    """This record holds all that was recorded apart from speech: noise, sounds and rooms."""

    background: Audio  # This is steady noise, at unit level.
    sounds: list[HouseholdSound]
    rooms: list[Audio]  # These are room impulse responses.

    @classmethod
    def load(cls, data: Path, *, held_out: bool) -> "HomeRecordings":
        """Reads the held-out sounds and rooms, or else the rest. Both get the same background."""
        folder = data / "speech" / "train"
        return cls(
            background=_background_noise(folder / "noise"),
            sounds=_household_sounds(folder / "household", held_out),
            rooms=_impulse_responses(folder / "rooms", held_out),
        )


def real_speech(data: Path) -> list[Recording]:
    """Lists every recording of a real person, held out or not."""
    folder = data / "speech" / "train"
    if not (folder / "manifest.tsv").exists():
        raise SystemExit(f"{data} holds no training data. `python -m corpora` builds it.")
    return [
        Recording(
            path=folder / row["file"],
            speaker=row["speaker"],
            group=_group_of(row),
            words=lexicon.words_of(row["text"]),
        )
        for row in _read_manifest(folder)
    ]


def repeated_words(recordings: list[Recording]) -> dict[str, TakesByWord]:
    """Returns the takes of each speaker in Speech Commands who said several words several times."""
    by_speaker: dict[str, TakesByWord] = defaultdict(lambda: defaultdict(list))
    for recording in recordings:
        if recording.group == SpeechGroup.COMMAND:
            by_speaker[recording.speaker][recording.words[0]].append(recording)
    return {speaker: said for speaker, said in by_speaker.items() if _repeats_enough(said)}


def _repeats_enough(said: TakesByWord) -> bool:
    repeated = [word for word, takes in said.items() if len(takes) >= FEWEST_TAKES]
    return len(repeated) >= FEWEST_REPEATED_WORDS


def _is_held_out(name: str) -> bool:
    """Decides by a checksum of the name, so that every run holds out the same."""
    return zlib.crc32(name.encode()) % HOLD_OUT_ONE_IN == 0


def _group_of(row: dict[str, str]) -> SpeechGroup:
    match row["corpus"]:
        case Corpus.SPEECHOCEAN:
            is_a_child = int(row["age"]) <= OLDEST_CHILD_YEARS
            return SpeechGroup.CHILD if is_a_child else SpeechGroup.ADULT
        case Corpus.SPEECH_COMMANDS:
            return SpeechGroup.COMMAND
    return SpeechGroup.NARRATION if " " in row["text"] else SpeechGroup.NARRATED_WORD


def _read_manifest(folder: Path) -> list[dict[str, str]]:
    with open(folder / "manifest.tsv", encoding="utf-8") as manifest:
        return list(csv.DictReader(manifest, delimiter="\t"))


def _background_noise(folder: Path) -> Audio:
    """Brings each second to unit level. The noise is one-second clips of very different levels."""
    audio = np.concatenate([read(path) for path in sorted(folder.iterdir())])
    whole_seconds = len(audio) // RATE
    clips = audio[: whole_seconds * RATE].reshape(-1, RATE)
    return np.concatenate([at_unit_level(clip) for clip in clips if clip.std() > SILENT_LEVEL])


def _household_sounds(folder: Path, held_out: bool) -> list[HouseholdSound]:
    return [
        HouseholdSound(read(folder / row["file"]), row["kind"])
        for row in _read_manifest(folder)
        if _is_held_out(row["author"]) == held_out
    ]


def _impulse_responses(folder: Path, held_out: bool) -> list[Audio]:
    responses = []
    for number, path in enumerate(sorted(folder.iterdir()), start=1):
        is_held_out = number % HOLD_OUT_ONE_ROOM_IN == 0
        if is_held_out == held_out:
            responses.append(read(path))
    return responses
