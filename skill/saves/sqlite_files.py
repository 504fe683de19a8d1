"""These classes know the files that an SQLite store keeps in its folder, and touch no others."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import sqlite3
import time
from pathlib import Path

from skill.saves import drafts

# SQLite adds these to the database's name: for the database itself, its write-ahead log, that
# log's index, and a rollback journal.
_SUFFIXES = ("", "-wal", "-shm", "-journal")
_OWNER_ONLY = 0o700


class DatabaseFiles:
    """These are one database's files: those in use, those set aside as damaged, and drafts."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._folder = path.parent
        self._names = [path.name + suffix for suffix in _SUFFIXES]

    def in_use(self) -> list[Path]:
        paths = [self._folder / name for name in self._names]
        return [path for path in paths if os.path.exists(path)]

    def damaged(self) -> list[Path]:
        """Returns the files that `set_aside` has renamed."""
        found = []
        for path in drafts.entries(self._folder):
            name = re.fullmatch("damaged-[0-9]{19}-(.+)", path.name)
            if name and name[1] in self._names and drafts.is_regular_file(path):
                found.append(path)
        return found

    def set_aside(self) -> None:
        """Renames the files in use. The time in nanoseconds marks a new name as the game's own."""
        prefix = f"damaged-{time.time_ns():019}-"
        for path in self.in_use():
            path.rename(path.with_name(prefix + path.name))

    def delete_copies_holding(self, key: str) -> None:
        """Deletes each damaged file or draft that holds this key. Neither can be edited."""
        for path in self.damaged():
            if key.encode() in path.read_bytes():
                path.unlink()
        for folder in drafts.left_in(self._folder):
            paths = filter(drafts.is_regular_file, drafts.entries(folder))
            if any(key.encode() in path.read_bytes() for path in paths):
                shutil.rmtree(folder)

    def delete_all(self) -> None:
        for folder in drafts.left_in(self._folder):
            shutil.rmtree(folder)
        for path in self.damaged():
            path.unlink()
        if not self.belong_to_another_program():
            for path in self.in_use():
                path.unlink()

    def make_private(self) -> None:
        """Takes away other users' access, which early releases allowed."""
        with contextlib.suppress(OSError):
            for path in self.in_use() + self.damaged():
                path.chmod(path.stat().st_mode & _OWNER_ONLY)

    def are_writable(self) -> bool:
        return all(os.access(path, os.W_OK) for path in [self._folder, *self.in_use()])

    def open_without_the_log(self) -> contextlib.closing[sqlite3.Connection]:
        """Opens the main file alone, for reading. That takes no lock and no disk space."""
        uri = f"{self._path.absolute().as_uri()}?mode=ro&immutable=1"
        return contextlib.closing(sqlite3.connect(uri, uri=True))

    def belong_to_another_program(self) -> bool:
        """Returns whether the file is an intact database that has tables, but not the game's."""
        try:
            with self.open_without_the_log() as database:
                tables = database.execute("SELECT tbl_name FROM sqlite_master").fetchall()
                if not tables or ("saves",) in tables:
                    return False
                return database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        except (sqlite3.Error, UnicodeError, MemoryError):
            return False


class PendingErasures:
    """These are the keys of the saves that must be erased, and have not been yet.

    Each key is noted in the name of an empty file beside the database. An empty file needs no
    data block, so it can be made on a full disk, and it outlasts a restart.
    """

    def __init__(self, database: Path) -> None:
        self._folder = database.parent
        self._prefix = f"{database.name}-erase-"
        self._only_in_memory: set[str] = set()  # The disk refused even an empty file for these.

    def __contains__(self, key: str) -> bool:
        return key in self._only_in_memory or self.is_on_disk(key)

    def is_on_disk(self, key: str) -> bool:
        return os.path.exists(self._note(key))

    def all(self) -> set[str]:
        keys = set(self._only_in_memory)
        for path in drafts.entries(self._folder):
            if name := re.fullmatch(re.escape(self._prefix) + "([0-9a-f]{64})", path.name):
                keys.add(name[1])
        return keys

    def add(self, key: str) -> None:
        try:
            self._note(key).touch(0o600)
        except OSError:
            self._only_in_memory.add(key)
        else:
            self._only_in_memory.discard(key)

    def remove(self, key: str) -> None:
        self._note(key).unlink(missing_ok=True)
        self._only_in_memory.discard(key)

    def _note(self, key: str) -> Path:
        return self._folder / (self._prefix + key)
