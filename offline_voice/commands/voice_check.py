"""tractor voice-check"""

import contextlib
from argparse import Namespace
from collections import Counter
from dataclasses import replace

from offline_voice import UserError, settings
from offline_voice.devices import Speaker
from offline_voice.hearing import models
from offline_voice.hearing.listener import first_answer
from offline_voice.matcher import matcher
from offline_voice.recording import record, say_and_wait
from offline_voice.speaking.mouth import Mouth
from skill.state import Question

SECONDS_TO_ANSWER = 3
WORDS = {
    "pig": Question.FIGURE,
    "sheep": Question.FIGURE,
    "Farmer Tim": Question.FIGURE,
    "roll the die": Question.ROLL,
    "drive the tractor": Question.RIDE,
    "yes": Question.YES_NO,
}


def run(options: Namespace) -> int:
    chosen = settings.load()
    candidates = {name: models.load(folder) for name, folder in models.installed().items()}
    understood = Counter(dict.fromkeys(candidates, 0))
    print("Let the children take turns. Nothing is recorded to disk.")
    with contextlib.closing(Mouth(Speaker(chosen.speaker), chosen)) as mouth:
        mouth.speaker.open()
        for words, question in WORDS.items():
            say_and_wait(mouth, f"Can you say: {words}?")
            print(f"Say: {words}", flush=True)
            audio = record(chosen.microphone, SECONDS_TO_ANSWER)
            wanted = matcher().match(words)
            for name, model in candidates.items():
                heard = first_answer(model, question, audio)
                understood[name] += bool(heard and wanted and heard.meaning.means == wanted.means)
    for name, count in understood.items():
        print(f"{name} understood {count} of {len(WORDS)}.")
    [(best, most)] = understood.most_common(1)  # A tie goes to the built-in model, listed first.
    if not most:
        raise UserError("No word was understood, so nothing changes. Run `tractor doctor`.")
    settings.save(replace(chosen, model=best))
    print(f"From now on the game listens with {best}.")
    return 0
