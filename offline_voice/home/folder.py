"""Where things are kept."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    home = os.environ.get("TRACTOR_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path("tractor-ride")
