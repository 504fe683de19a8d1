"""What the keeper needs from a place that holds saves."""

from typing import Protocol


class StoreError(Exception):
    """The store can't be read or written."""


class BusyError(StoreError):
    """Another program has it locked."""


class DamagedError(StoreError):
    """It was damaged, and has been set aside. What could be saved is in a new one."""


class OvertakenError(BusyError):
    """Somebody else has written this save since it was read."""


class Store(Protocol):
    """Every method may raise `StoreError`."""

    identity: str  # Changes when the whole store is replaced. Known after the first `get`.

    def get(self, key: str) -> str | None: ...

    def put(self, key: str, text: str, *, replacing: str | None) -> None:
        """It is on the disk when this returns."""

    def set_aside(self, key: str) -> None:
        """Keeps an unreadable save out of the way."""

    def erase(self, key: str) -> None:
        """With every damaged copy."""
