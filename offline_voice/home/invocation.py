"""The command as this person started it, for messages that tell them what to run."""

import os
import shlex
import shutil
import sys
from pathlib import Path


def _command() -> str:
    if given := os.environ.get("TRACTOR_COMMAND"):  # By run.py.
        return given
    started = Path(sys.argv[0])
    if started.name == "__main__.py":
        return f"{sys.orig_argv[0]} -m offline_voice"
    on_path = shutil.which(started.stem)
    return (
        started.stem
        if on_path and Path(on_path).parent == started.parent
        else shlex.quote(sys.argv[0])
    )


COMMAND = _command()
