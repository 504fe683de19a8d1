"""Each word that the family has taught is one file, which never changes once it is written."""

import json
import os
import re
import time
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from offline_voice.home import COMMAND, data_folder, files
from skill import UserError

FORMAT = 1
MAX_WORDS = 45

# A file is named by the time in nanoseconds at which its word was taught.
_FILE_NAME = re.compile(r"word-(?P<number>[0-9]+)\.json")
_TIME_DIGITS = 19
_FILE_START = re.compile(rb'\{"format": [0-9]+, "means": ')
_FILE_START_BYTES = 64


@dataclass(frozen=True)
class TaughtWord:
    """This is a child's own word, as it is stored. The field names are the file's keys."""

    means: str  # This is the plain word that it stands for.
    child: str  # This is empty if nobody said whose word it is.
    ear: str  # This is the fingerprint of the only word embedder that can use the examples.
    examples: list[str]  # Each is the embedding of one try, in Base64.

    def __str__(self) -> str:
        whose = f"{self.child}'s" if self.child else "a"
        return f"{whose} word for {self.means}"


def paths() -> tuple[Path, ...]:
    """Returns the files of the taught words, the oldest first. They may be unreadable."""
    folder = data_folder()
    try:
        with os.scandir(folder) as entries:
            names = [entry.name for entry in entries if _is_ours(entry)]
    except OSError:
        return ()
    return tuple(folder / name for name in sorted(names))


def _is_ours(entry: os.DirEntry[str]) -> bool:
    """Returns whether the game made this file.

    A whole timestamp in the name proves that, even if the file is damaged or from a later release.
    With any other number, such as `word-2024.json`, the contents must prove it.
    """
    name = _FILE_NAME.fullmatch(entry.name)
    if not name or not entry.is_file(follow_symlinks=False):
        return False
    if len(name["number"]) == _TIME_DIGITS:
        return True
    try:
        with open(entry, "rb") as file:
            return bool(_FILE_START.match(file.read(_FILE_START_BYTES)))
    except OSError:
        return False


def read(path: Path) -> TaughtWord:
    """Returns the word in a file. Raises `UserError` if it is damaged or from a later release."""
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") == FORMAT:
            return TaughtWord(**stored)
    except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise UserError(f"{path} is damaged. See `{COMMAND} teach --list`.") from error
    raise UserError(f"{path} is from a later release. Upgrade Tractor Ride.")


@cache
def read_or_none(path: Path) -> TaughtWord | None:
    try:
        return read(path)
    except UserError:
        return None


def label(path: Path) -> str:
    """Returns how a list shows the word, such as "Mia's word for pig"."""
    word = read_or_none(path)
    return str(word) if word else "a word that this release can't read"


def add(word: TaughtWord) -> None:
    if len(paths()) >= MAX_WORDS:
        raise UserError(f"{MAX_WORDS} words is the most. Drop one: see `{COMMAND} teach --list`.")
    path = data_folder() / f"word-{time.time_ns():0{_TIME_DIGITS}}.json"
    files.write(path, json.dumps({"format": FORMAT, **asdict(word)}))


def drop(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        cause = files.cause_of(error)
        raise UserError(f"Cannot delete {path}: {cause}. Check its folder.") from error
