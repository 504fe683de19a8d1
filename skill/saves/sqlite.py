"""These stores keep saves in an SQLite file.

The file is opened on first use, so a bad disk costs the saving and not the game. A change goes to
SQLite's write-ahead log ("the log"), and a checkpoint then moves it into the main file.
"""

import contextlib
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from skill.saves import drafts
from skill.saves.salvage import rows_in
from skill.saves.sqlite_files import DatabaseFiles, PendingErasures
from skill.saves.store import (
    BusyError,
    DamagedError,
    ErasurePostponedError,
    OvertakenError,
    StoreError,
)

LOCK_SECONDS = 6  # This is the wait for another program's lock. Alexa waits for eight.
BRIEF_LOCK_SECONDS = 0.1  # After one wait in vain, the family is not kept waiting again.
CHECKPOINT_DELAY_SECONDS = 1.0  # Damage to the log goes unseen, so a move stays there no longer.
MAX_VALUE_BYTES = 2**20  # Without a limit, a damaged length would pass for a lack of memory.

_CREATE_TABLE = "CREATE TABLE saves (id TEXT PRIMARY KEY, attributes TEXT NOT NULL)"
_INSERT_IF_ABSENT = "INSERT OR IGNORE INTO saves VALUES (?, ?)"
_UPDATE_IF_UNCHANGED = (
    "UPDATE saves SET attributes = ? WHERE id = ? AND CAST(attributes AS TEXT) = ?"
)
_SETTINGS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON;
"""

_PRIMARY_CODE_MASK = 0xFF  # The higher bits of SQLite's result code only add detail.
_BUSY_CODES = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)
_BAD_DISK_CODES = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
)


class SqliteStore:
    """This `Store` keeps the saves of many households in one file. Threads may share it."""

    def __init__(self, path: Path) -> None:
        self.identity = ""
        self._path = path
        self._files = DatabaseFiles(path)
        self._pending_erasures = PendingErasures(path)
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._maintenance_timer: threading.Timer | None = None
        self._was_busy = False  # A wait for a lock has failed since the latest write.
        if self._pending_erasures.all():
            self._schedule_maintenance()

    def get(self, key: str) -> str | None:
        with self._lock:
            if key not in self._pending_erasures:
                return self._read(key)
            with contextlib.suppress(StoreError):
                self._read(key)  # A `get` must also find out the store's identity.
            return None

    def put(self, key: str, text: str, *, replacing: str | None) -> None:
        with self._lock:
            try:
                if key in self._pending_erasures:
                    self._erase_now(key)  # If it came later, it would take the new save too.
                written = self._compare_and_swap(key, text, replacing)
            except DamagedError:
                written = False  # The file has been replaced, so the caller must read again.
        if not written:
            raise OvertakenError("Another request keeps changing it.")

    def set_aside(self, key: str) -> None:
        with self._open() as database:
            new_key = f"{key}-damaged-{time.time_ns()}"
            database.execute("UPDATE saves SET id = ? WHERE id = ?", (new_key, key))

    def erase(self, key: str) -> None:
        """Erases a save now or, if that fails, hides it and keeps trying in the background."""
        with self._lock:
            self._pending_erasures.add(key)
            try:
                self._erase_now(key)
            except StoreError as error:
                self._schedule_maintenance()
                if self._pending_erasures.is_on_disk(key):
                    raise ErasurePostponedError(str(error)) from error
                raise

    def close(self) -> None:
        """Closes the database, and leaves it as one whole file with no log."""
        with self._lock:
            if self._maintenance_timer:
                self._maintenance_timer.cancel()
                self._maintenance_timer = None
            self._retry_erasures()
            has_a_log = len(self._files.in_use()) > 1
            if has_a_log:
                self._try_checkpoint()
            self._disconnect()

    # Reading, writing and erasing

    def _read(self, key: str) -> str | None:
        try:
            with self._open() as database:
                return _select(database, key)
        except BusyError:
            raise
        except StoreError:
            # The save may have been salvaged into a new file. Or the disk is full or read-only,
            # and then it is only the log that can't be opened.
            if text := self._read_without_the_log(key):
                return text
            raise

    def _read_without_the_log(self, key: str) -> str | None:
        try:
            with self._files.open_without_the_log() as database:
                self._check_and_identify(database)
                return _select(database, key)
        except (sqlite3.Error, UnicodeError, MemoryError):
            return None

    def _compare_and_swap(self, key: str, text: str, replacing: str | None) -> bool:
        """Writes `text` if the save is still `replacing`, and returns whether it did."""
        with self._open() as database:
            if replacing is None:
                cursor = database.execute(_INSERT_IF_ABSENT, (key, text))
            else:
                cursor = database.execute(_UPDATE_IF_UNCHANGED, (text, key, replacing))
            self._was_busy = False
            self._after_a_write()
            return cursor.rowcount > 0

    def _erase_now(self, key: str, *, wait_for_locks: bool = True) -> None:
        """Removes a save from the damaged files, the drafts, the database and its log."""
        with self._translating_errors():
            self._files.delete_copies_holding(key)
        waiting = contextlib.nullcontext if wait_for_locks else _not_waiting
        with self._open() as database, waiting(database):
            # The range takes in the rows that `set_aside` has renamed.
            database.execute("DELETE FROM saves WHERE id BETWEEN ? AND ?", (key, f"{key}-z"))
            if not _checkpoint(database):
                raise BusyError(
                    f"Another program is reading {self._path}, so its log keeps old copies."
                )
            self._pending_erasures.remove(key)

    # Work in the background, which never waits for another program

    def _after_a_write(self) -> None:
        self._schedule_maintenance()

    def _schedule_maintenance(self) -> None:
        if self._maintenance_timer is None:
            self._maintenance_timer = threading.Timer(CHECKPOINT_DELAY_SECONDS, self._maintain)
            self._maintenance_timer.daemon = True
            self._maintenance_timer.start()

    def _maintain(self) -> None:
        """Empties the log and retries the erasures. It comes back while any of those is left."""
        with self._lock:
            self._maintenance_timer = None
            self._try_checkpoint()
            self._retry_erasures()
            if self._pending_erasures.all():
                self._schedule_maintenance()

    def _try_checkpoint(self) -> None:
        with contextlib.suppress(StoreError), self._open() as database, _not_waiting(database):
            _checkpoint(database)

    def _retry_erasures(self) -> None:
        for key in self._pending_erasures.all():
            self._pending_erasures.add(key)  # The disk may have refused the note last time.
            with contextlib.suppress(StoreError):
                self._erase_now(key, wait_for_locks=False)

    # The connection

    @contextlib.contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """Yields the connection. If damage shows, it replaces the file and raises the error."""
        with self._lock:
            try:
                with self._translating_errors():
                    yield self._connection or self._connect()
            except DamagedError:
                with self._translating_errors():
                    self._replace_damaged_file()
                raise

    @contextlib.contextmanager
    def _translating_errors(self) -> Iterator[None]:
        """Turns an error of SQLite's or the system's into a `StoreError`, and disconnects."""
        try:
            yield
        except (sqlite3.Error, UnicodeError, MemoryError, OSError) as error:
            self._disconnect()
            store_error = self._diagnose(error)
            if isinstance(store_error, BusyError):
                self._was_busy = True
            raise store_error from error

    def _diagnose(self, error: Exception) -> StoreError:
        """Finds the cause. Damage shows in too many ways to list, so it is whatever remains."""
        code = getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE_MASK
        if code in _BUSY_CODES:
            return BusyError(f"Another program is using {self._path}. Close it.")
        # A damaged header, too, can make SQLite call the file read-only.
        write_protected = code == sqlite3.SQLITE_READONLY and not self._files.are_writable()
        if code in _BAD_DISK_CODES or write_protected or isinstance(error, OSError | MemoryError):
            advice = "Check the disk's space and permissions, and the free memory."
            return StoreError(f"{advice} {self._path}: {error}")
        return DamagedError(f"{self._path} is damaged.")

    def _connect(self) -> sqlite3.Connection:
        if not self._path.exists():
            self._create()
        elif self._files.belong_to_another_program():
            raise StoreError(
                f"{self._path} is another program's database. "
                "Move it, or set TRACTOR_HOME to another folder."
            )
        self._files.make_private()
        self._connection = sqlite3.connect(
            self._path,
            timeout=BRIEF_LOCK_SECONDS if self._was_busy else LOCK_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        self._check_and_identify(self._connection)
        self._connection.executescript(_SETTINGS)
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _check_and_identify(self, database: sqlite3.Connection) -> None:
        """Raises an error if the database is damaged, and otherwise reads its identity."""
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
        schema = database.execute("SELECT sql FROM sqlite_master WHERE name = 'saves'").fetchall()
        integrity = database.execute("PRAGMA integrity_check").fetchall()
        if schema != [(_CREATE_TABLE,)] or integrity != [("ok",)]:
            raise sqlite3.DatabaseError
        [(user_version,)] = database.execute("PRAGMA user_version")
        self.identity = str(user_version)

    # Making and replacing the file

    def _create(self, rows: Iterable[tuple[str, bytes]] = ()) -> None:
        """Puts a new database in place in one step, so a file with no table is always damage."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with drafts.folder_in(self._path.parent) as folder:
            draft = folder / self._path.name
            draft.touch(0o600)
            with contextlib.closing(sqlite3.connect(draft)) as database:
                database.execute(_CREATE_TABLE)
                new_identity = secrets.randbits(31)
                database.execute(f"PRAGMA user_version = {new_identity}")
                database.executemany("REPLACE INTO saves VALUES (?, CAST(? AS TEXT))", rows)
                database.commit()
            self._set_files_aside()
            draft.replace(self._path)

    def _replace_damaged_file(self) -> None:
        """Makes a new database from every save that can be salvaged from the old one."""
        salvaged = (row for path in self._files.in_use() for row in rows_in(path.read_bytes()))
        self._create(salvaged)

    def _set_files_aside(self) -> None:
        self._disconnect()  # Windows can't rename an open file.
        self.identity = ""
        self._files.set_aside()


class SingleHouseholdStore(SqliteStore):
    """This is the offline game's store. Its file is set aside or deleted whole."""

    def __init__(self, path: Path, private_files: Callable[[], Iterable[Path]] = list) -> None:
        """`private_files` lists the household's other files, which are erased with its save."""
        super().__init__(path)
        self._private_files = private_files

    def set_aside(self, key: str) -> None:
        with self._lock, self._translating_errors():
            self._set_files_aside()

    def erase(self, key: str) -> None:
        """Deletes the files, which needs no free space and waits for no other program."""
        with self._lock, self._translating_errors():
            self._disconnect()
            for path in self._private_files():
                path.unlink()
            self._files.delete_all()

    def inspect(self, key: str) -> str | None:
        """Reads a save and tries a write, but leaves a damaged file where it is."""
        with self._translating_errors():
            database = self._connection or self._connect()
            database.executescript("BEGIN; UPDATE saves SET id = id; ROLLBACK")
            return _select(database, key)

    def _after_a_write(self) -> None:
        self._try_checkpoint()  # This computer may well be switched off at the wall.

    def _replace_damaged_file(self) -> None:
        self._set_files_aside()


def _select(database: sqlite3.Connection, key: str) -> str | None:
    """Returns a save's text. It is read as bytes, since damage may have made it invalid UTF-8."""
    query = "SELECT CAST(attributes AS BLOB) FROM saves WHERE id = ?"
    rows = database.execute(query, (key,)).fetchall()
    if not rows:
        return None
    stored: bytes = rows[0][0] or b""
    return stored.decode(errors="backslashreplace")


def _checkpoint(database: sqlite3.Connection) -> bool:
    """Moves the log into the main file and empties it. Returns False if a reader prevents that."""
    [(blocked, _, _)] = database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return not blocked


@contextlib.contextmanager
def _not_waiting(database: sqlite3.Connection) -> Iterator[None]:
    """Makes SQLite give up at once when it meets another program's lock."""
    [(usual_timeout_ms,)] = database.execute("PRAGMA busy_timeout")
    database.execute("PRAGMA busy_timeout = 0")
    try:
        yield
    finally:
        database.execute(f"PRAGMA busy_timeout = {usual_timeout_ms}")
