"""tractor hear"""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import BinaryIO

import soundfile

from offline_voice.hearing import models
from offline_voice.hearing.heard import start_explaining
from offline_voice.hearing.listener import answers
from offline_voice.home import settings
from offline_voice.sound.audio import HEARING_RATE, UNKNOWN_LENGTH, Audio, stream
from skill import Question, UserError, questions

LONGEST_MINUTES, MOST_PIPED_MB = 30, 400


def run(options: Namespace) -> int:
    model = models.load(options.model or models.chosen(settings.load().model))
    question, status = question_for(options.asking, options.die), 0
    for file in options.files:
        line = {"file": file, "heard": "", "means": "nothing"}
        if options.explain:
            start_explaining(prefix=f"{file}: ")
        try:
            found = answers(model, question, _read(file))
            if heard := next(iter(list(found)) if options.explain else found, None):
                line |= {"heard": heard.text, "means": question.read(heard.command).means}
        except UserError as error:  # The other files still get their answers.
            print(error, file=sys.stderr)
            line["error"], status = str(error), 1
        if options.json:
            print(json.dumps(line), flush=True)
        elif "error" not in line:
            print(f"{file}: {line['means']}" + f' ("{line["heard"]}")' * bool(line["heard"]))
    return status


def question_for(asking: str, die: str | None = None) -> Question:
    if (asking, die) == ("figure", "voice"):
        return questions.CLUE
    return next(question for question in questions.BY_NAME.values() if question.asking == asking)


def _rewindable(source: BinaryIO, file: str) -> BinaryIO:
    if source.seekable():
        return source
    piped = source.read(MOST_PIPED_MB * 10**6)
    if source.read(1):
        raise UserError(f"{file} is a pipe with over {MOST_PIPED_MB} MB. Save it as a file.")
    return io.BytesIO(piped)


def _read(file: str) -> Iterator[Audio]:
    too_long = UserError(f"{file} is over {LONGEST_MINUTES} minutes long. Cut it shorter.")
    try:
        with open(file, "rb") as opened:
            about = soundfile.info(source := _rewindable(opened, file))
            if about.duration > LONGEST_MINUTES * 60 and about.frames != UNKNOWN_LENGTH:
                raise too_long
            source.seek(0)
            samples = 0
            for block in stream(source, HEARING_RATE):
                if (samples := samples + len(block)) > LONGEST_MINUTES * 60 * HEARING_RATE:
                    raise too_long
                yield block
        if not samples:
            raise UserError(f"{file} holds no sound. Record it again.")
    except OSError as error:
        raise UserError(f"Cannot open {file}: {error.strerror}. Check its name.") from error
    except soundfile.SoundFileError as error:
        raise UserError(
            f"{file} is in a format that isn't read, or is empty or damaged. Use WAV, FLAC, MP3 or "
            f'Ogg. To convert a phone\'s m4a or webm, run: ffmpeg -i "{file}" converted.wav'
        ) from error
