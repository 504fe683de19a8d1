"""The words that the family has taught. Each is a file, which never changes once it is written."""

import contextlib
import json
import time
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from offline_voice.home import COMMAND, data_folder, files
from skill import UserError

FORMAT, MOST_WORDS, PATTERN = 1, 45, "word-*.json"


@dataclass(frozen=True)
class TaughtWord:
    means: str  # The plain word that it stands for.
    child: str  # Empty if nobody said whose it is.
    ear: str  # The fingerprint of the network that alone can read the examples.
    examples: list[str]

    def __str__(self) -> str:
        whose = f"{self.child}'s" if self.child else "a"
        return f"{whose} word for {self.means}"


def paths() -> tuple[Path, ...]:
    """The oldest first."""
    return tuple(sorted(data_folder().glob(PATTERN)))


def read(path: Path) -> TaughtWord:
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") == FORMAT:
            return TaughtWord(**stored)
    except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise UserError(f"{path} is damaged. See `{COMMAND} teach --list`.") from error
    raise UserError(f"{path} is from a later release. Upgrade Tractor Ride.")


@cache
def peek(path: Path) -> TaughtWord | None:
    with contextlib.suppress(UserError):
        return read(path)
    return None


def label(path: Path) -> str:
    return str(peek(path) or "a word that this release can't read")


def add(word: TaughtWord) -> None:
    if len(paths()) >= MOST_WORDS:
        raise UserError(f"{MOST_WORDS} words is the most. Drop one: see `{COMMAND} teach --list`.")
    path = data_folder() / PATTERN.replace("*", str(time.time_ns()))
    files.write(path, json.dumps({"format": FORMAT, **asdict(word)}))


def drop(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot delete {path}: {error.strerror}. Check its folder.") from error
