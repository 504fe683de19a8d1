"""Saves in an SQLite file. It is opened on first use, so a bad disk costs only the saving."""

import contextlib
import os
import secrets
import sqlite3
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from skill.saves.salvage import rows_in
from skill.saves.store import BusyError, DamagedError, OvertakenError, StoreError

TABLE = "CREATE TABLE saves (id TEXT PRIMARY KEY, attributes TEXT NOT NULL)"
SETTINGS = ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON")
ENDINGS = ("", "-wal", "-shm", "-journal")  # Of the files that SQLite makes.
LOCK_SECONDS = 6  # Alexa waits for eight.
LOG_SECONDS = 1.0  # Damage to the log goes unseen, so a move stays there no longer.
MOST_BYTES = 2**20  # Of a value. A damaged length would otherwise pass for a lack of memory.
_UPDATE = "UPDATE saves SET attributes = ? WHERE id = ? AND CAST(attributes AS TEXT) = ?"
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)
_BAD_DISK = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
)


class SqliteStore:
    """Many households in one file."""

    def __init__(self, path: Path) -> None:
        self.identity = ""
        self._path = path
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._folding: threading.Timer | None = None
        self._was_busy = False  # Then the next try doesn't keep the family waiting as well.

    def get(self, key: str) -> str | None:
        try:
            with self._open() as database:
                return _select(database, key)
        except BusyError:
            raise
        except StoreError:
            # It may have been salvaged. And on a full or read-only disk, only the log won't open.
            if text := self._read_without_the_log(key):
                return text
            raise

    def put(self, key: str, text: str, *, replacing: str | None) -> None:
        changed = 0
        with contextlib.suppress(DamagedError), self._open() as database:
            if replacing is None:
                done = database.execute("INSERT OR IGNORE INTO saves VALUES (?, ?)", (key, text))
            else:
                done = database.execute(_UPDATE, (text, key, replacing))
            changed, self._was_busy = done.rowcount, False
            self._fold_soon()
        if not changed:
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
        """Leaves one whole file."""
        with self._lock:
            if self._folding:
                self._folding.cancel()
            if len(self._files()) > 1:
                self._fold()
            self._disconnect()

    def _fold_soon(self) -> None:
        if self._folding is None:
            self._folding = threading.Timer(LOG_SECONDS, self._fold)
            self._folding.daemon = True
            self._folding.start()

    def _fold(self) -> None:
        """Empties the log into the file, unless that means waiting for another program."""
        with self._lock, contextlib.suppress(StoreError):
            self._folding = None
            with self._open() as database:
                [(patience,)] = database.execute("PRAGMA busy_timeout")
                database.executescript(
                    "PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE);"
                    f"PRAGMA busy_timeout = {patience}"
                )

    def _disconnect(self) -> None:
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
                with self._faults_by_cause():
                    self._replace_damaged()
                raise

    @contextlib.contextmanager
    def _faults_by_cause(self) -> Iterator[None]:
        """Damage shows itself in too many ways to list, so it is whatever has no other cause."""
        try:
            yield
        except (sqlite3.Error, UnicodeError, MemoryError, OSError) as error:
            self._disconnect()
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _BUSY:
                self._was_busy = True
                raise BusyError(f"Another program is using {self._path}. Close it.") from error
            writable = all(os.access(path, os.W_OK) for path in (self._path.parent, *self._files()))
            protected = code == sqlite3.SQLITE_READONLY and not writable
            if code in _BAD_DISK or protected or isinstance(error, OSError | MemoryError):
                advice = "Check the disk's space and permissions, and the free memory."
                raise StoreError(f"{advice} {self._path}: {error}") from error
            raise DamagedError(f"{self._path} is damaged.") from error

    def _connect(self) -> sqlite3.Connection:
        if not self._path.exists():
            self._create()
        with contextlib.suppress(OSError):  # Older saves could be read by every user.
            for file in (*self._files(), *self._files_aside()):
                file.chmod(file.stat().st_mode & 0o700)
        database = self._connection = sqlite3.connect(
            self._path,
            timeout=0.1 if self._was_busy else LOCK_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        self._check(database)
        database.executescript("".join(f"PRAGMA {setting};" for setting in SETTINGS))
        return database

    def _check(self, database: sqlite3.Connection) -> None:
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MOST_BYTES)
        tables = database.execute("SELECT sql FROM sqlite_master WHERE name = 'saves'").fetchall()
        if (tables, *database.execute("PRAGMA integrity_check")) != ([(TABLE,)], ("ok",)):
            raise sqlite3.DatabaseError
        self.identity = str(database.execute("PRAGMA user_version").fetchone()[0])

    def _read_without_the_log(self, key: str) -> str | None:
        address = f"{self._path.absolute().as_uri()}?mode=ro&immutable=1"
        with (
            self._lock,
            contextlib.suppress(sqlite3.Error, UnicodeError, MemoryError),
            contextlib.closing(sqlite3.connect(address, uri=True)) as database,
        ):
            self._check(database)
            return _select(database, key)
        return None

    def _create(self, rows: Iterable[tuple[str, bytes]] = ()) -> None:
        """In one step, so that a file with no table is always damage."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._path.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            with contextlib.closing(sqlite3.connect(draft)) as database, database:
                database.executescript(f"{TABLE}; PRAGMA user_version = {secrets.randbits(31)}")
                database.executemany("REPLACE INTO saves VALUES (?, CAST(? AS TEXT))", rows)
            self._set_files_aside()
            draft.replace(self._path)

    def _replace_damaged(self) -> None:
        self._create(row for file in self._files() for row in rows_in(file.read_bytes()))

    def _files(self, prefix: str = "") -> list[Path]:
        patterns = (f"{prefix}{self._path.name}{ending}" for ending in ENDINGS)
        return [file for pattern in patterns for file in self._path.parent.glob(pattern)]

    def _files_aside(self) -> list[Path]:
        found = self._files("damaged-*-")
        return [file for file in found if file.name.split("-")[1].isdigit()]

    def _set_files_aside(self) -> None:
        self._disconnect()  # Windows can't rename an open file.
        self.identity, aside = "", f"damaged-{time.time_ns()}-"
        for file in self._files():
            file.rename(file.with_name(aside + file.name))


class FamilyFile(SqliteStore):
    """The offline game's file. It holds one household, so it is set aside or deleted whole."""

    def __init__(self, path: Path, belongings: Iterable[str] = ()) -> None:
        """`belongings` are the patterns of the files beside it that are forgotten with it."""
        super().__init__(path)
        self._belongings = belongings

    def set_aside(self, key: str) -> None:
        with self._lock, self._faults_by_cause():
            self._set_files_aside()

    def erase(self, key: str) -> None:
        """Needs no free space, and no other program's consent."""
        with self._lock, self._faults_by_cause():
            self._disconnect()
            others = (file for one in self._belongings for file in self._path.parent.glob(one))
            for file in (*others, *self._files_aside(), *self._files()):
                file.unlink()

    def peek(self, key: str) -> str | None:
        """Like `get`, but it leaves a damaged file where it is, and tries whether it can write."""
        with self._faults_by_cause():
            database = self._connection or self._connect()
            database.executescript("BEGIN; UPDATE saves SET id = id; ROLLBACK")
            return _select(database, key)

    def _fold_soon(self) -> None:
        self._fold()  # This computer may well be switched off at the wall.

    def _replace_damaged(self) -> None:
        self._set_files_aside()


def _select(database: sqlite3.Connection, key: str) -> str | None:
    query = "SELECT CAST(attributes AS BLOB) FROM saves WHERE id = ?"
    for (stored,) in database.execute(query, (key,)).fetchall():
        return str(stored or b"", errors="backslashreplace")
    return None
