"""`tractor voice-check` finds the speech model that understands the family best, and chooses it."""

import contextlib
from argparse import Namespace
from typing import NamedTuple

from offline_voice.hearing import models
from offline_voice.hearing.listener import answers
from offline_voice.home import COMMAND, settings
from offline_voice.speaking.prompt_recorder import PromptRecorder
from skill import Cue, Figure, Question, Reply, UserError, offline_wordings, questions

SECONDS_TO_ANSWER = 3


class VoiceCheckPrompt(NamedTuple):
    """A prompt asks the family to say one thing."""

    cue: Cue
    question: Question  # The answer is heard as if this question were open.
    means: str  # A model is right if it takes the answer for this.


PROMPTS = [
    *(
        VoiceCheckPrompt(
            Cue("voice_check_figure", figure=figure), questions.FACE, f"figure:{figure}"
        )
        for figure in Figure
    ),
    VoiceCheckPrompt(Cue("voice_check_roll"), questions.ROLL, "roll"),
    VoiceCheckPrompt(Cue("voice_check_drive"), questions.DRIVE, "drive"),
    VoiceCheckPrompt(Cue("voice_check_yes"), questions.CHECK, "yes"),
]


def run(options: Namespace) -> None:
    scores = _score_the_models()
    for name, score in scores.items():
        print(f"{name} understood {score} of {len(PROMPTS)}.")
    # A tie goes to the built-in model, which is listed first.
    best = max(scores, key=lambda name: scores[name])
    if scores[best] == 0:
        raise UserError(f"No word was understood, so nothing changes. Run `{COMMAND} doctor`.")
    settings.change(model=best)
    print(f"From now on the game listens with {best}.")


def _score_the_models() -> dict[str, int]:
    """Asks every prompt, and returns how many of the answers each installed model understood."""
    chosen = settings.load()
    candidates = {name: models.load(folder) for name, folder in models.installed().items()}
    scores = dict.fromkeys(candidates, 0)
    print("Let the children take turns. Nothing is recorded to disk.")
    with contextlib.closing(PromptRecorder(chosen)) as recorder:
        for prompt in PROMPTS:
            recorder.say(prompt.cue)
            spoken = Reply(offline_wordings().render([prompt.cue]), prompt.question)
            print(spoken.text, flush=True)
            audio = recorder.record(SECONDS_TO_ANSWER)
            for name, model in candidates.items():
                heard = next(answers(model, prompt.question, [audio]), None)
                if heard and heard.command.means == prompt.means:
                    scores[name] += 1
    return scores
