"""The screens are the terminal and the picture board. Each draws a reply, and decides nothing."""

import tomllib
from pathlib import Path

STATIC = Path(__file__).with_name("board") / "static"
LABELS = tomllib.loads(Path(__file__).with_name("labels.toml").read_text(encoding="utf-8"))
