"""The link file holds the running board's whole link, and only its owner can read it.

It is kept apart from the server, so that a game with no board needn't load one to delete it.
"""

import contextlib
import re
from pathlib import Path

from offline_voice.home import data_folder, files
from skill import UserError

# Releases up to 2.2.1 could leave out the secret.
_LINK = re.compile(r"http://127\.0\.0\.1:[0-9]+/([0-9a-f]+/)?")


def path() -> Path:
    return data_folder() / "board-link"


def read() -> str | None:
    return files.read_if_ours(path(), _LINK)


def write(link: str) -> bool:
    """Replaces the link, and says whether it could. If not, the outdated link is deleted."""
    try:
        files.refuse_unless_ours(path(), lambda _: read() is not None, "Move it away.")
        files.write(path(), link)
    except UserError:
        delete()
        return False
    return True


def delete() -> None:
    """Deletes the link. A file of that name with anything else in it is somebody else's."""
    if read() is not None:
        with contextlib.suppress(OSError):
            path().unlink()
