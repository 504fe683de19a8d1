"""This module picks the real speech to train on, from speechocean762 and Speech Commands."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from tqdm import tqdm

from corpora import clips

OLDEST_CHILD_YEARS = 12
COMMAND_WORDS = ("down", "go", "left", "no", "off", "on", "right", "stop", "up", "yes")
SPEAKERS_PER_BENCHMARK_SPEAKER = 3  # This holds for Speech Commands.


class Corpus(StrEnum):
    """These are the collections of real speech that the model learns from."""

    SPEECHOCEAN = "speechocean"
    SPEECH_COMMANDS = "commands"
    ROBOTUTOR = "robotutor"
    KATHLEEN = "kathleen"


@dataclass(frozen=True)
class Utterance:
    """An utterance is a corpus's recording of one sentence or word."""

    source: Path
    file: str  # This is where its copy goes, inside the training data.
    corpus: Corpus
    speaker: str
    age: str  # It is empty if the corpus doesn't say.
    text: str


def from_speechocean(corpus: Path) -> Iterator[Utterance]:
    """Yields all but the children of the corpus's test half, who are kept for the benchmarks."""
    yield from _speechocean_half(corpus, "train")
    for utterance in _speechocean_half(corpus, "test"):
        if int(utterance.age) > OLDEST_CHILD_YEARS:
            yield utterance


def from_speech_commands(corpus: Path) -> Iterator[Utterance]:
    """Yields the words of two speakers in three. The others are kept for the benchmarks."""
    for word in COMMAND_WORDS:
        for source in sorted((corpus / word).glob("*.wav")):
            speaker, _, take = source.stem.partition("_nohash_")
            if is_kept_for_benchmarks(speaker):
                continue
            yield Utterance(
                source=source,
                file=f"commands/{speaker}-{word}-{take}.flac",
                corpus=Corpus.SPEECH_COMMANDS,
                speaker=f"sc{speaker}",
                age="",
                text=word,
            )


def write(utterances: Sequence[Utterance], folder: Path) -> None:
    """Copies the utterances into the folder, and then lists them in its manifest."""
    rows = []
    for utterance in tqdm(utterances, "Converting speech", unit=" clips", disable=None):
        clips.write(folder / utterance.file, clips.read_mono(utterance.source))
        rows.append(
            {
                "file": utterance.file,
                "corpus": utterance.corpus,
                "speaker": utterance.speaker,
                "age": utterance.age,
                "text": utterance.text,
            }
        )
    clips.write_manifest(folder, rows)


def is_kept_for_benchmarks(speaker: str) -> bool:
    """Decides by a checksum of the speaker's id, so that every run keeps the same people."""
    return zlib.crc32(speaker.encode()) % SPEAKERS_PER_BENCHMARK_SPEAKER == 0


def _speechocean_half(corpus: Path, half: str) -> Iterator[Utterance]:
    sources = _read_kaldi_table(corpus / half / "wav.scp")
    speakers = _read_kaldi_table(corpus / half / "utt2spk")
    ages = _read_kaldi_table(corpus / half / "spk2age")
    for name, text in _read_kaldi_table(corpus / half / "text").items():
        speaker = speakers[name]
        yield Utterance(
            source=corpus / sources[name],
            file=f"speechocean/{name}.flac",
            corpus=Corpus.SPEECHOCEAN,
            speaker=f"so{speaker}",
            age=ages[speaker],
            text=text.lower(),
        )


def _read_kaldi_table(path: Path) -> dict[str, str]:
    """Reads a file in which each line is a key, white space, and a value."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return dict(line.strip().split(maxsplit=1) for line in lines)
