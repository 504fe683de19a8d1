"""These functions write a file whole or not at all, and refuse to replace somebody else's."""

import contextlib
import hashlib
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from skill import UserError
from skill.saves import drafts

_PRIVATE = 0o600
_AS_THE_UMASK_ALLOWS = 0o666
_TRIAL_BYTES = 100_000


def write(path: Path, text: str) -> None:
    """Writes a line of text to a file in the data folder, which only its owner may read."""
    with _explaining_failure_in(path.parent):
        refuse_unless_ours(path, drafts.is_regular_file, "Move it away.")
        path.parent.mkdir(parents=True, exist_ok=True)
        replace(path, f"{text}\n".encode(), _PRIVATE)


def check_writable(folder: Path) -> None:
    """Raises `UserError` unless a save would fit in the data folder. It leaves nothing there."""
    with _explaining_failure_in(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with drafts.folder_in(folder) as draft_folder:
            _write_and_flush(draft_folder / "trial", bytes(_TRIAL_BYTES), _PRIVATE)


def replace(path: Path, content: bytes, mode: int = _AS_THE_UMASK_ALLOWS) -> None:
    """Makes or replaces a file in one step. After an `OSError`, the file is as it was."""
    with drafts.folder_in(path.parent) as draft_folder:
        draft = draft_folder / path.name
        _write_and_flush(draft, content, mode)
        draft.replace(path)


def refuse_unless_ours(path: Path, is_ours: Callable[[Path], bool], advice: str) -> None:
    """Raises `UserError` if something is at `path`, unless `is_ours` proves that we made it."""
    if not os.path.lexists(path):
        return
    if path.is_symlink() or not is_ours(path):
        raise UserError(f"{path} already exists, and is not as Tractor Ride wrote it. {advice}")


def read_if_ours(path: Path, pattern: re.Pattern[str]) -> str | None:
    """Returns the line of text in a file, if it has the form that the game writes there."""
    if not drafts.is_regular_file(path):
        return None
    try:
        text = path.read_text("ascii").strip()
    except (OSError, ValueError):
        return None
    return text if pattern.fullmatch(text) else None


def sha256_of(path: Path) -> str | None:
    """Returns a file's checksum in hexadecimal, or None if it is not a regular file."""
    if not drafts.is_regular_file(path):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def cause_of(error: OSError) -> str:
    """Returns words for a message. An error that a library raised itself has no `strerror`."""
    return error.strerror or str(error) or type(error).__name__


def _write_and_flush(path: Path, content: bytes, mode: int) -> None:
    path.touch(mode)
    with open(path, "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


@contextlib.contextmanager
def _explaining_failure_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            f"Cannot write to {folder}: {cause_of(error)}. "
            "Free some space there, or set TRACTOR_HOME to another folder."
        ) from error
