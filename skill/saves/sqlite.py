"""Saves in an SQLite file. It is opened on first use, so a bad disk costs only the saving."""

import contextlib
import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from skill.saves.store import BusyError, DamagedError, OvertakenError, StoreError

TABLE = "CREATE TABLE saves (id TEXT PRIMARY KEY, attributes TEXT NOT NULL)"
_UPDATE = "UPDATE saves SET attributes = ? WHERE id = ? AND CAST(attributes AS TEXT) = ?"
LOCK_SECONDS = 6  # Alexa waits for eight.
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)
_BAD_DISK = (
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN),
    *(sqlite3.SQLITE_PERM, sqlite3.SQLITE_NOMEM),
)


class SqliteStore:
    """Many households in one file."""

    SETTINGS = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"

    def __init__(self, path: Path) -> None:
        self.identity = ""
        self._path = path
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._was_busy = False  # Then the next try doesn't keep the family waiting as well.

    def get(self, key: str) -> str | None:
        with self._open() as database:
            return _select(database, key)

    def put(self, key: str, text: str, *, replacing: str | None) -> None:
        with self._open() as database:
            if replacing is None:
                done = database.execute("INSERT OR IGNORE INTO saves VALUES (?, ?)", (key, text))
            else:
                done = database.execute(_UPDATE, (text, key, replacing))
            self._was_busy = False
        if not done.rowcount:
            raise OvertakenError("Another request keeps changing it.")

    def set_aside(self, key: str) -> None:
        with self._open() as database:
            aside = f"{key}-damaged-{time.time_ns()}"
            database.execute("UPDATE saves SET id = ? WHERE id = ?", (aside, key))

    def erase(self, key: str) -> None:
        with self._open() as database:
            database.execute("DELETE FROM saves WHERE id BETWEEN ? AND ?", (key, f"{key}-z"))
            for file in self._files_aside():  # One can't be edited, so it goes whole.
                if key.encode() in file.read_bytes():
                    file.unlink()
            [(blocked, _, _)] = database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if blocked:
            raise BusyError(
                f"Another program is reading {self._path}, so its log keeps old copies."
            )

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    @contextlib.contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                with self._faults_by_cause():
                    yield self._connection or self._connect()
            except DamagedError:
                self._set_file_aside()
                raise

    @contextlib.contextmanager
    def _faults_by_cause(self) -> Iterator[None]:
        """Damage shows itself in too many ways to list, so it is whatever has no other cause."""
        try:
            yield
        except (sqlite3.Error, UnicodeError, MemoryError, OSError) as error:
            self.close()
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _BUSY:
                self._was_busy = True
                raise BusyError(f"Another program is using {self._path}. Close it.") from error
            files = (self._path.parent, *self._files())
            protected = code == sqlite3.SQLITE_READONLY and not all(map(_is_writable, files))
            if code in _BAD_DISK or protected or isinstance(error, OSError):
                advice = "Check the disk's space and permissions."
                raise StoreError(f"{advice} {self._path}: {error}") from error
            raise DamagedError(f"{self._path} is damaged.") from error

    def _connect(self) -> sqlite3.Connection:
        if not self._path.exists():
            self._create()
        database = self._connection = sqlite3.connect(
            self._path,
            timeout=0.1 if self._was_busy else LOCK_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        tables = database.execute("SELECT sql FROM sqlite_master WHERE name = 'saves'").fetchall()
        if tables != [(TABLE,)] or database.execute("PRAGMA integrity_check").fetchall() != [
            ("ok",)
        ]:
            raise sqlite3.DatabaseError
        database.executescript(self.SETTINGS)
        self.identity = str(database.execute("PRAGMA user_version").fetchone()[0])
        return database

    def _create(self) -> None:
        """In one step, so that a file with no table is always damage."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        for leftover in self._files():
            leftover.unlink()
        draft = self._path.with_name(f"{self._path.name}-new")
        with contextlib.closing(sqlite3.connect(draft)) as database:
            identity = secrets.randbits(31)
            database.executescript(f"BEGIN; {TABLE}; PRAGMA user_version = {identity}; COMMIT")
        draft.replace(self._path)

    def _files(self) -> list[Path]:
        """With the write-ahead log."""
        return list(self._path.parent.glob(f"{self._path.name}*"))

    def _files_aside(self) -> list[Path]:
        return list(self._path.parent.glob(f"damaged-*-{self._path.name}*"))

    def _set_file_aside(self) -> None:
        self.close()  # Windows can't rename an open file.
        self.identity, aside = "", f"damaged-{time.time_ns()}-"
        with self._faults_by_cause():
            for file in self._files():
                file.rename(file.with_name(aside + file.name))


class FamilyFile(SqliteStore):
    """The offline game's file. It holds one household, so it is set aside or deleted whole."""

    # Each move goes on from the log into the file itself, where damage can be seen.
    SETTINGS = SqliteStore.SETTINGS + "PRAGMA wal_autocheckpoint = 1;"

    def set_aside(self, key: str) -> None:
        self._set_file_aside()

    def erase(self, key: str) -> None:
        """Needs no free space, and no other program's consent."""
        self.close()
        with self._faults_by_cause():
            for file in (*self._files_aside(), *self._files()):
                file.unlink()

    def peek(self, key: str) -> str | None:
        """Like `get`, but it leaves a damaged file where it is, and tries whether it can write."""
        with self._faults_by_cause():
            database = self._connection or self._connect()
            database.executescript("BEGIN; UPDATE saves SET id = id; ROLLBACK")
            return _select(database, key)


def _select(database: sqlite3.Connection, key: str) -> str | None:
    query = "SELECT CAST(attributes AS BLOB) FROM saves WHERE id = ?"
    for (stored,) in database.execute(query, (key,)).fetchall():
        return str(stored or b"", errors="backslashreplace")
    return None


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK)
