"""tractor hear"""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator

import soundfile

from offline_voice import UserError
from offline_voice.hearing import models
from offline_voice.hearing.listener import first_answer
from offline_voice.home import settings
from offline_voice.sound.audio import HEARING_RATE, Audio, stream
from skill.questions import Question, read

LONGEST_MINUTES = 30
QUESTIONS = {"figure": Question.FACE, "ride": Question.DRIVE, "yes_no": Question.AGAIN}


def run(options: Namespace) -> int:
    model = models.load(options.model or models.chosen(settings.load().model))
    question, status = question_for(options.asking, options.die), 0
    for file in options.files:
        line = {"file": file, "heard": "", "means": "nothing"}
        try:
            if heard := first_answer(model, question, _read(file)):
                line |= {"heard": heard.text, "means": read(heard.command, question).means}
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
        return Question.CLUE
    return QUESTIONS.get(asking) or Question(asking)


def _read(file: str) -> Iterator[Audio]:
    try:
        with open(file, "rb") as source:
            seconds = soundfile.info(source).duration
            if seconds > LONGEST_MINUTES * 60:
                raise UserError(f"{file} is over {LONGEST_MINUTES} minutes long. Cut it shorter.")
            if not seconds:
                raise UserError(f"{file} holds no sound. Record it again.")
            source.seek(0)
            yield from stream(source, HEARING_RATE)
    except OSError as error:
        raise UserError(f"Cannot open {file}: {error.strerror}. Check its name.") from error
    except soundfile.SoundFileError as error:
        raise UserError(
            f"{file} is in a format that isn't read, or is empty or damaged. Use WAV, FLAC, MP3 or "
            f'Ogg. To convert a phone\'s m4a or webm, run: ffmpeg -i "{file}" converted.wav'
        ) from error
