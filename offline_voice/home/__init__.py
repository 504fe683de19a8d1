"""This package looks after the game's files: the data folder, settings, words and downloads.

The game changes or deletes only what it can prove that it made, and replaces a file whole or not
at all.
"""

import os
import shlex
import shutil
import sys
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    if chosen := os.environ.get("TRACTOR_HOME"):
        return Path(chosen).expanduser()
    return platformdirs.user_data_path("tractor-ride")


def _command_as_started() -> str:
    """Returns the command as this person typed it, for messages that tell them what to run."""
    if set_by_run_py := os.environ.get("TRACTOR_COMMAND"):
        return set_by_run_py
    program = Path(sys.argv[0])
    if program.name == "__main__.py":
        return f"{sys.orig_argv[0]} -m offline_voice"
    found_on_path = shutil.which(program.stem)
    if found_on_path and Path(found_on_path).parent == program.parent:
        return program.stem
    return shlex.quote(sys.argv[0])


COMMAND = _command_as_started()
