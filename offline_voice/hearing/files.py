"""This module reads the sound files that somebody names, to be heard or learnt from."""

import io
from collections.abc import Iterator
from typing import BinaryIO

import soundfile

from offline_voice.sound.audio import HEARING_RATE, Audio, stream
from skill import UserError

LONGEST_MINUTES = 30
MOST_PIPED_MB = 400
UNKNOWN_LENGTH = 2**63 - 1  # A FLAC file that was written to a pipe claims this many samples.


def read(file: str) -> Iterator[Audio]:
    """Yields a file's sound in blocks, at the listener's rate. Any fault is a `UserError`."""
    try:
        with open(file, "rb") as opened:
            yield from _blocks(_seekable(opened, file), file)
    except OSError as error:
        raise UserError(f"Cannot open {file}: {error.strerror}. Check its name.") from error
    except soundfile.SoundFileError as error:
        raise UserError(
            f"{file} is in a format that isn't read, or is empty or damaged. Use WAV, FLAC, MP3 or "
            f'Ogg. To convert a phone\'s m4a or webm, run: ffmpeg -i "{file}" converted.wav'
        ) from error


def _seekable(source: BinaryIO, file: str) -> BinaryIO:
    """Returns the source itself, or a copy in memory if it is a pipe, which can't be rewound."""
    if source.seekable():
        return source
    piped = source.read(MOST_PIPED_MB * 10**6)
    has_more = bool(source.read(1))
    if has_more:
        raise UserError(f"{file} is a pipe with over {MOST_PIPED_MB} MB. Save it as a file.")
    return io.BytesIO(piped)


def _blocks(source: BinaryIO, file: str) -> Iterator[Audio]:
    """Decodes an open file, and refuses one that is too long or holds no sound.

    The length is checked again while decoding, because a header may not tell it.
    """
    longest_seconds = LONGEST_MINUTES * 60
    too_long = UserError(f"{file} is over {LONGEST_MINUTES} minutes long. Cut it shorter.")
    header = soundfile.info(source)
    if header.frames != UNKNOWN_LENGTH and header.duration > longest_seconds:
        raise too_long

    source.seek(0)
    sample_count = 0
    for block in stream(source, HEARING_RATE):
        sample_count += len(block)
        if sample_count > longest_seconds * HEARING_RATE:
            raise too_long
        yield block
    if sample_count == 0:
        raise UserError(f"{file} holds no sound. Record it again.")
