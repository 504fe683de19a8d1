"""A file is written as a draft and then renamed, so that it is replaced whole or not at all.

A draft lies in a private folder beside its file. That folder's name marks it as the game's own,
so one that a killed process left behind can be found and deleted.
"""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

_PREFIX = ".tractor-ride-draft-"
_RANDOM_PART = "[a-z0-9_]{8}"  # This is what `tempfile` adds to a prefix.

# Releases up to 2.2.1 wrote `tmpXXXXXXXX/draft`, so only the contents show whose such a folder is.
_OLD_PREFIX = "tmp"
_OLD_FILE_NAMES = {"draft", "draft-journal"}
_OLD_CONTENTS = re.compile(
    rb'\{"format": 1, "means": "'
    rb"|SQLite format 3\0.*CREATE TABLE saves \(id TEXT PRIMARY KEY, attributes TEXT NOT NULL\)",
    re.DOTALL,
)
_OLD_CONTENTS_BYTES = 4096  # A database's first page holds its schema.


@contextlib.contextmanager
def folder_in(parent: Path) -> Iterator[Path]:
    """Yields a new folder for drafts, and afterwards deletes it with whatever is still in it."""
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=parent) as folder:
        yield Path(folder)


def left_in(parent: Path) -> list[Path]:
    """Returns the draft folders in `parent` that the game provably made."""
    return [path for path in entries(parent) if _is_draft_folder(path)]


def entries(folder: Path) -> list[Path]:
    """Returns what is in a folder, by name. A missing or unreadable folder counts as empty."""
    try:
        return [folder / name for name in sorted(os.listdir(folder))]
    except OSError:
        return []


def is_regular_file(path: Path) -> bool:
    """Tells a file from a folder, a device or a symbolic link. The game never makes a link."""
    return os.path.isfile(path) and not os.path.islink(path)


def _is_draft_folder(path: Path) -> bool:
    name = re.fullmatch(f"({re.escape(_PREFIX)}|{_OLD_PREFIX}){_RANDOM_PART}", path.name)
    if not name or path.is_symlink() or not path.is_dir():
        return False
    return name[1] == _PREFIX or _holds_only_an_old_draft(path)


def _holds_only_an_old_draft(folder: Path) -> bool:
    for path in entries(folder):
        if path.name not in _OLD_FILE_NAMES or not is_regular_file(path):
            return False
    try:
        with open(folder / "draft", "rb") as draft:
            return bool(_OLD_CONTENTS.match(draft.read(_OLD_CONTENTS_BYTES)))
    except OSError:
        return False
