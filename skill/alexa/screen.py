"""This module sends the picture board to an Echo Show. `assets/echo_show/` builds its document.

A Show needn't fill the hands' time with sound. It closes the microphone, and a timer in the
document asks the skill for the rest of the reply.
"""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ask_sdk_model.interfaces.alexa.presentation.apl import RenderDocumentDirective

from skill import Command, Intent, Part, Reply, Role, Sound, questions
from skill.wordings import CLIP_SECONDS, seconds_on_an_echo

DOCUMENT = Path(__file__).with_name("board.json")
SHORTEST_WAIT_SECONDS = 1
LONGEST_WAIT_SECONDS = 15  # With the microphone closed, a silent session lives about 30 seconds.
WAIT_AFTER_A_RIDE_SECONDS = 4
TAP_GUARD_SECONDS = 1.2  # A new picture takes no tap sooner, since that belongs to the last one.
_TAPS = {
    picture: command
    for question in questions.BY_NAME.values()
    for picture, command in question.offers.items()
}
# The document sends back the name of a picture that was tapped, or says that its timer has run out.
EVENTS = _TAPS | {"timer": Command(Intent.HANDS_FREE)}


@cache
def _document() -> Any:
    return json.loads(DOCUMENT.read_bytes())


def before_the_timer(reply: Reply) -> tuple[list[Part], float]:
    """What is said at once, and the seconds that the timer then waits, which are 0 for no timer."""
    remarks = [part for part in reply.parts if part.cue.role is not Role.QUESTION]
    tunes = [index for index, part in enumerate(remarks) if part.cue.role is Role.HANDS]
    if tunes:
        return _up_to_the_tune(remarks, tunes[-1])
    if any(part.cue.role is Role.MUSIC for part in remarks):
        return remarks, WAIT_AFTER_A_RIDE_SECONDS
    return list(reply.parts), 0


def _up_to_the_tune(remarks: list[Part], index: int) -> tuple[list[Part], float]:
    """The remarks up to the tune at that index, and the seconds of it that the timer takes."""
    tune = remarks[index]
    assert isinstance(tune, Sound)
    wait_seconds = tune.cue.seconds - CLIP_SECONDS
    wait_seconds = min(max(wait_seconds, SHORTEST_WAIT_SECONDS), LONGEST_WAIT_SECONDS)
    shortened = replace(tune, cue=replace(tune.cue, seconds=tune.cue.seconds - wait_seconds))
    return [*remarks[:index], shortened], wait_seconds


def directive(
    reply: Reply, said: list[Part], wait_seconds: float, token: str
) -> RenderDocumentDirective:
    """Draws the reply's scene. The Show sends the token back with any tap on it."""
    has_a_timer = wait_seconds > 0
    seconds = seconds_on_an_echo(said) + wait_seconds if has_a_timer else TAP_GUARD_SECONDS
    picture = reply.picture | {"timer": has_a_timer, "wait": round(1000 * seconds)}
    return RenderDocumentDirective(token, _document(), {"scene": picture})
