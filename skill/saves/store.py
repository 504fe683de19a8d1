"""A store holds each household's save as text. This is all that a transaction needs from one."""

from typing import Protocol


class StoreError(Exception):
    """The store can't be read or written."""


class BusyError(StoreError):
    """Another program has locked the store."""


class DamagedError(StoreError):
    """The store was damaged, and has been set aside. What could be salvaged is in a new one."""


class OvertakenError(BusyError):
    """Somebody else has written this save since it was read."""


class ErasurePostponedError(StoreError):
    """The save could not be erased yet. The store hides it, and will erase it when it can."""


class Store(Protocol):
    """A store maps a household's key to its save. Every method may raise `StoreError`."""

    identity: str  # It changes when the whole store is replaced, and is known after a `get`.

    def get(self, key: str) -> str | None:
        """Returns the save, or None if there is none."""

    def put(self, key: str, text: str, *, replacing: str | None) -> None:
        """Writes a save by compare-and-swap, and returns once it is on the disk.

        `replacing` is what `get` returned. If the save has changed since, this writes nothing and
        raises `OvertakenError`.
        """

    def set_aside(self, key: str) -> None:
        """Moves an unreadable save out of the way, and keeps it."""

    def erase(self, key: str) -> None:
        """Deletes a save, with every copy of it that was set aside."""
