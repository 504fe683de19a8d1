"""This module knows where the recording of each line, name and sound is kept."""

import zlib
from pathlib import Path

from offline_voice.understanding.spelling import tokenise
from skill import Part, Sound

FOLDER = Path(__file__).with_name("recorded")
LONGEST_SLUG = 40


def recording(part: Part) -> Path:
    """Returns the path of a part's recording, which exists for all but an unusual name.

    A line's path holds a checksum of its text, so that any change of wording needs a new file.
    """
    if isinstance(part, Sound):
        return FOLDER / "sounds" / f"{part.name}.opus"
    if part.name is not None:
        return FOLDER / "names" / f"{_slug(part.name)}.opus"
    checksum = zlib.crc32(part.text.encode())
    return FOLDER / part.speaker / f"{_slug(part.text)}-{checksum:08x}.opus"


def _slug(text: str) -> str:
    return "-".join(tokenise(text))[:LONGEST_SLUG]
