"""An ask-sdk persistence adapter on SQLite."""

import json
import sqlite3
import threading
import time
from pathlib import Path
from typing import Any

from ask_sdk_core.attributes_manager import AbstractPersistenceAdapter
from ask_sdk_core.exceptions import PersistenceException
from ask_sdk_model import RequestEnvelope

from skill.envelope import user_id
from skill.saves import DamagedSaveError

_SET_UP = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS saves (id TEXT PRIMARY KEY, attributes TEXT NOT NULL);
"""
_DAMAGE = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)


class SqliteAdapter(AbstractPersistenceAdapter):
    """Opens the file on first use, so that a bad disk costs the saving and not the game."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def get_attributes(self, request_envelope: RequestEnvelope) -> Any:
        query = "SELECT CAST(attributes AS BLOB) FROM saves WHERE id = ?"
        for (stored,) in self._run(query, user_id(request_envelope)):
            try:
                return json.loads(stored)
            except ValueError:
                return {"unreadable": stored.decode(errors="backslashreplace")}
        return {}

    def save_attributes(self, request_envelope: RequestEnvelope, attributes: Any) -> None:
        text = json.dumps(attributes, separators=(",", ":"))
        self._run(
            "INSERT INTO saves VALUES (?, ?)"
            " ON CONFLICT (id) DO UPDATE SET attributes = excluded.attributes",
            user_id(request_envelope),
            text,
        )

    def delete_attributes(self, request_envelope: RequestEnvelope) -> None:
        self._run("DELETE FROM saves WHERE id = ?", user_id(request_envelope))
        self._run("PRAGMA wal_checkpoint(TRUNCATE)")  # Or old copies would linger in the log.

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _run(self, statement: str, *values: str) -> list[Any]:
        with self._lock:
            try:
                return self._execute(statement, values)
            except (sqlite3.Error, OSError) as error:
                self.close()
                raise PersistenceException(f"{self._path}: {error}") from error

    def _execute(self, statement: str, values: tuple[str, ...]) -> list[Any]:
        try:
            if self._connection is None:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._connection = sqlite3.connect(
                    self._path, timeout=2, isolation_level=None, check_same_thread=False
                )
                self._connection.executescript(_SET_UP)
            return self._connection.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGE:
                raise
            self._set_file_aside()
            raise DamagedSaveError from error

    def _set_file_aside(self) -> None:
        aside = f"damaged-{time.time_ns()}-"
        for part in self._path.parent.glob(f"{self._path.name}*"):  # With its write-ahead log.
            part.rename(part.with_name(aside + part.name))
        self.close()
