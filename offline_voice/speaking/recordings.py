"""Where the recording of each line, name and sound is kept."""

import re
import unicodedata
import zlib
from pathlib import Path

from skill.words import Line, Part, Sound

FOLDER = Path(__file__).with_name("recorded")


def _slug(text: str) -> str:
    plain = re.sub("['\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    return "-".join(re.findall(r"\w+", plain))[:40]


def recording(part: Part) -> Path:
    """It exists for all but an unusual name. Any change of wording gives another file."""
    match part:
        case Sound(name=name):
            return FOLDER / "sounds" / f"{name}.opus"
        case Line(name=str(name)):
            return FOLDER / "names" / f"{_slug(name)}.opus"
    return FOLDER / part.speaker / f"{_slug(part.text)}-{zlib.crc32(part.text.encode()):08x}.opus"
