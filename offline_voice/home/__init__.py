"""Settings, folders and downloads."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import platformdirs

LINK_FILE = "board-link"  # Where the running game's board is.


def data_folder() -> Path:
    home = os.environ.get("TRACTOR_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path("tractor-ride")


def _command() -> str:
    """As this person started it, for messages that tell them what to run."""
    if given := os.environ.get("TRACTOR_COMMAND"):  # By run.py.
        return given
    started = Path(sys.argv[0])
    if started.name == "__main__.py":
        return f"{sys.orig_argv[0]} -m offline_voice"
    on_path = shutil.which(started.stem)
    is_installed = on_path and Path(on_path).parent == started.parent
    return started.stem if is_installed else shlex.quote(sys.argv[0])


COMMAND = _command()
