"""tractor voice-check"""

import contextlib
from argparse import Namespace
from collections import Counter

from offline_voice.hearing import models
from offline_voice.hearing.listener import answers
from offline_voice.home import COMMAND, settings
from offline_voice.speaking.prompt_recorder import PromptRecorder
from skill import Cue, Figure, Reply, UserError, offline_wordings, questions

SECONDS_TO_ANSWER = 3
# What the family is asked to say, at which question, and what it should be taken for.
TRIALS = [
    *((Cue("voice_check_figure", figure=f), questions.FACE, f"figure:{f}") for f in Figure),
    (Cue("voice_check_roll"), questions.ROLL, "roll"),
    (Cue("voice_check_drive"), questions.DRIVE, "drive"),
    (Cue("voice_check_yes"), questions.CHECK, "yes"),
]


def run(options: Namespace) -> None:
    chosen = settings.load()
    candidates = {name: models.load(folder) for name, folder in models.installed().items()}
    understood = Counter(dict.fromkeys(candidates, 0))
    print("Let the children take turns. Nothing is recorded to disk.")
    with contextlib.closing(PromptRecorder(chosen)) as sound:
        for cue, question, means in TRIALS:
            sound.say(cue)
            print(Reply(offline_wordings().render([cue]), question).text, flush=True)
            audio = sound.record(SECONDS_TO_ANSWER)
            for name, model in candidates.items():
                heard = next(answers(model, question, [audio]), None)
                understood[name] += bool(heard and heard.command.means == means)
    for name, count in understood.items():
        print(f"{name} understood {count} of {len(TRIALS)}.")
    [(best, most)] = understood.most_common(1)  # A tie goes to the built-in model, listed first.
    if not most:
        raise UserError(f"No word was understood, so nothing changes. Run `{COMMAND} doctor`.")
    settings.change(model=best)
    print(f"From now on the game listens with {best}.")
