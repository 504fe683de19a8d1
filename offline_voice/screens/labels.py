"""The words of `labels.toml`."""

import tomllib
from pathlib import Path

LABELS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
