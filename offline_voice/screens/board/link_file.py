"""The link file holds the running board's whole link, and only its owner can read it.

It is kept apart from the server, so that a game with no board needn't load one to delete it.
"""

import contextlib
from pathlib import Path

from offline_voice.home import LINK_FILE, data_folder, files
from skill import UserError


def path() -> Path:
    return data_folder() / LINK_FILE


def read() -> str | None:
    try:
        return path().read_text("ascii").strip()
    except (OSError, ValueError):
        return None


def write(link: str) -> bool:
    """Replaces the link, and says whether it could. If not, the outdated link is deleted."""
    try:
        files.write(path(), link)
    except UserError:
        delete()
        return False
    return True


def delete() -> None:
    with contextlib.suppress(OSError):
        path().unlink()
