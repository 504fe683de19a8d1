"""Salvage finds the saves in a damaged SQLite file by their byte pattern.

It trusts none of the file's tables or indexes. The layout is that of
https://www.sqlite.org/fileformat.html, with the default page size.
"""

import re
from collections.abc import Iterator

PAGE_BYTES = 4096
PAGE_NUMBER_BYTES = 4
OVERFLOW_BYTES = PAGE_BYTES - PAGE_NUMBER_BYTES  # An overflow page holds this much of a record.
# The format's X and M: the most and the least of a record that stays on its own page.
MAX_LOCAL_BYTES = PAGE_BYTES - 35
MIN_LOCAL_BYTES = (PAGE_BYTES - 12) * 32 // 255 - 23

_RECORD_START = re.compile(
    rb"[\x05\x06]"  # The header gives its own size first.
    rb"\x81\x0d"  # This serial type means a text of 64 bytes, which is the key.
    rb"(?P<serial_type>[\x80-\xff]{1,2}[\x00-\x7f])"  # This one gives the length of the save.
    rb"(?P<key>[0-9a-f]{64})"
)


def rows_in(file: bytes) -> Iterator[tuple[str, bytes]]:
    """Yields each key with its save. A save may itself be damaged, which its checksum will show."""
    for match in _RECORD_START.finditer(file):
        bytes_before_save = len(match[0])
        serial_type = _decode_varint(match["serial_type"])
        save_bytes = (serial_type - 13) // 2  # A text of n bytes has the serial type 2n + 13.
        record = _read_record(file, match.start(), bytes_before_save + save_bytes)
        yield match["key"].decode(), record[bytes_before_save:]


def _decode_varint(encoded: bytes) -> int:
    """Decodes a number that has seven bits in each byte, the highest first."""
    number = 0
    for byte in encoded:
        number = (number << 7) | (byte & 0x7F)
    return number


def _read_record(file: bytes, start: int, size: int) -> bytes:
    """Returns a whole record. A long one goes on in a linked list of overflow pages."""
    local_size = _local_size(size)
    record = file[start : start + local_size]
    link_at = start + local_size  # The number of the next page is stored here.
    for _ in range(local_size, size, OVERFLOW_BYTES):
        page_number = int.from_bytes(file[link_at : link_at + PAGE_NUMBER_BYTES])
        page_start = (page_number - 1) * PAGE_BYTES
        record += file[page_start + PAGE_NUMBER_BYTES : page_start + PAGE_BYTES]
        link_at = page_start
    return record[:size]


def _local_size(size: int) -> int:
    """Returns how many bytes of a record SQLite keeps on the record's own page."""
    if size <= MAX_LOCAL_BYTES:
        return size
    remainder = MIN_LOCAL_BYTES + (size - MIN_LOCAL_BYTES) % OVERFLOW_BYTES
    return remainder if remainder <= MAX_LOCAL_BYTES else MIN_LOCAL_BYTES
