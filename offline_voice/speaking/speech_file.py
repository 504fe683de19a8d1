"""The system's speech engines can only save to a file. This module leaves no such file behind.

The sentence in it may be a child's name, and the engine's process may be killed at any moment. On
Linux the file has no name, so it goes when the process does. Elsewhere it lasts for one sentence,
under a name that the game chose, and the game removes it if it has to kill the engine.
"""

import contextlib
import os
import secrets
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

NAME_VARIABLE = "TRACTOR_SPEECH_FILE"  # The game passes the name on in this environment variable.
MEMORY_FOLDER = "/dev/shm"  # A file in here can be written even when the disk is full.


def new_name() -> str:
    """Returns a name that nobody else's file has."""
    return f"tractor-ride-{secrets.token_hex(16)}.wav"


def remove(name: str) -> None:
    with contextlib.suppress(OSError):
        Path(tempfile.gettempdir(), name).unlink()


@contextlib.contextmanager
def temporary_path() -> Iterator[Path]:
    """Yields a private path at which the engine's process can save one sentence."""
    if sys.platform == "linux":
        folder = MEMORY_FOLDER if os.access(MEMORY_FOLDER, os.W_OK) else None
        with tempfile.TemporaryFile(dir=folder) as file:
            yield Path(f"/proc/self/fd/{file.fileno()}")
    else:
        path = Path(tempfile.gettempdir(), os.environ[NAME_VARIABLE])
        path.touch(mode=0o600)
        try:
            yield path
        finally:
            remove(path.name)
