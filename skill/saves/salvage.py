"""Finds the saves in a damaged SQLite file by their look, trusting none of its tables or indexes.

The layout is that of https://www.sqlite.org/fileformat.html, with the usual size of page.
"""

import re
from collections.abc import Iterator

PAGE, LINK = 4096, 4
MOST_ON_PAGE, LEAST_ON_PAGE = PAGE - 35, (PAGE - 12) * 32 // 255 - 23
# A row's header gives its own size, a key of 64 letters, and the length of the text that follows.
_ROW = re.compile(rb"[\x05\x06]\x81\x0d([\x80-\xff]{1,2}[\x00-\x7f])([0-9a-f]{64})")


def rows_in(file: bytes) -> Iterator[tuple[str, bytes]]:
    """A text may itself be damaged, which its checksum will show."""
    for row in _ROW.finditer(file):
        coded = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(row[1][::-1]))
        size = len(row[0]) + (coded - 13) // 2
        yield row[2].decode(), _payload(file, row.start(), size)[len(row[0]) :]


def _payload(file: bytes, start: int, size: int) -> bytes:
    """A long row goes on in other pages. Each part gives the number of the next."""
    here = size if size <= MOST_ON_PAGE else LEAST_ON_PAGE + (size - LEAST_ON_PAGE) % (PAGE - LINK)
    here = here if here <= MOST_ON_PAGE else LEAST_ON_PAGE
    payload, link = file[start : start + here], start + here
    for _ in range(here, size, PAGE - LINK):
        link = PAGE * (int.from_bytes(file[link : link + LINK]) - 1)
        payload += file[link + LINK : link + PAGE]
    return payload[:size]
