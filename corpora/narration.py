"""This module picks the narrators' speech to train on, from RoboTutor's stories and Kathleen."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from corpora.speech import Corpus, Utterance

ROBOTUTOR_FILES = "*/assets/audio/en/**/*.mp3"
KATHLEEN_FOLDER = "data"


def from_robotutor(assets: Path) -> Iterator[Utterance]:
    """Yields each different recording once, if its file's name says plainly what it holds."""
    by_checksum = {}
    for source in sorted(assets.glob(ROBOTUTOR_FILES)):
        by_checksum.setdefault(hashlib.sha256(source.read_bytes()).hexdigest(), source)

    for checksum, source in by_checksum.items():
        text = _text_in_the_name(source)
        # A number may be a page's or be read out, and a letter may be named or sounded.
        is_plain = re.fullmatch(r"[a-z' ]{2,}", text)
        if is_plain:
            yield Utterance(
                source=source,
                file=f"robotutor/{checksum[:16]}.flac",
                corpus=Corpus.ROBOTUTOR,
                speaker="robotutor",  # Its few narrators aren't named.
                age="",
                text=text,
            )


def from_kathleen(dataset: Path) -> Iterator[Utterance]:
    for source in sorted((dataset / KATHLEEN_FOLDER).glob("*.wav")):
        yield Utterance(
            source=source,
            file=f"kathleen/{source.stem}.flac",
            corpus=Corpus.KATHLEEN,
            speaker="kathleen",
            age="",
            text=source.with_suffix(".txt").read_text(encoding="utf-8").strip().lower(),
        )


def _text_in_the_name(source: Path) -> str:
    """Reads a name such as "that_wasn_t_hard", where "_" is a space or an apostrophe."""
    spaced = re.sub(r"[_-]", " ", source.stem.lower())
    return re.sub(r" (s|t|d|m|ll|re|ve)\b", r"'\1", spaced).strip()
