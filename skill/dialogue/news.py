"""Saving sometimes has news for the family, which the dialogue tells before anything else."""

from enum import StrEnum


class News(StrEnum):
    """This is something that has become of the save. Each value is the key of its line."""

    DAMAGED = "trouble_damaged"
    BUSY = "trouble_busy"
    UNWRITABLE = "trouble_unwritable"
    FOUND = "found_save"
    MOVED_ON = "game_moved_on"
    FORGOTTEN = "game_was_forgotten"

    @property
    def prevents_saving(self) -> bool:
        return self in (News.BUSY, News.UNWRITABLE)
