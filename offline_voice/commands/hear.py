"""tractor hear"""

import json
import sys
from argparse import Namespace

import numpy as np
import soundfile

from offline_voice import UserError, settings
from offline_voice.audio import HEARING_RATE, Audio, decode
from offline_voice.hearing import models
from offline_voice.hearing.listener import first_answer
from skill.state import Question

LONGEST_MINUTES = 30


def run(options: Namespace) -> int:
    model = models.load(options.model or models.chosen(settings.load().model))
    status = 0
    for file in options.files:
        line = {"file": file, "heard": "", "means": "nothing"}
        try:
            if heard := first_answer(model, Question(options.asking), _read(file)):
                line |= {"heard": heard.text, "means": heard.meaning.means}
        except UserError as error:  # The other files still get their answers.
            print(error, file=sys.stderr)
            line["error"], status = str(error), 1
        if options.json:
            print(json.dumps(line), flush=True)
        elif "error" not in line:
            print(f"{file}: {line['means']}" + f' ("{line["heard"]}")' * bool(line["heard"]))
    return status


def _read(file: str) -> Audio:
    try:
        with open(file, "rb") as stream:
            if soundfile.info(stream).duration > LONGEST_MINUTES * 60:
                raise UserError(f"{file} is over {LONGEST_MINUTES} minutes long. Cut it shorter.")
            stream.seek(0)
            audio = decode(stream, HEARING_RATE)
    except OSError as error:
        raise UserError(f"Cannot open {file}: {error.strerror}. Check its name.") from error
    except soundfile.SoundFileError as error:
        raise UserError(f"{file} is empty or not audio. Use WAV, FLAC, MP3 or Ogg.") from error
    if not len(audio):
        raise UserError(f"{file} holds no sound. Record it again.")
    return np.nan_to_num(audio)
