"""Where the recording of each line, name and sound is kept."""

import zlib
from pathlib import Path

from offline_voice.understanding.spelling import tidy
from skill import Line, Part, Sound

FOLDER = Path(__file__).with_name("recorded")


def _slug(text: str) -> str:
    return "-".join(tidy(text))[:40]


def recording(part: Part) -> Path:
    """It exists for all but an unusual name. Any change of wording gives another file."""
    match part:
        case Sound(name=name):
            return FOLDER / "sounds" / f"{name}.opus"
        case Line(name=str(name)):
            return FOLDER / "names" / f"{_slug(name)}.opus"
    return FOLDER / part.speaker / f"{_slug(part.text)}-{zlib.crc32(part.text.encode()):08x}.opus"
