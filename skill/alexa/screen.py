"""The picture board on an Echo Show. `assets/echo_show.py` builds its document."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ask_sdk_model.interfaces.alexa.presentation.apl import RenderDocumentDirective

from skill import Command, Intent, Part, Reply, Role, Sound, Via, questions
from skill.wordings import CLIP_SECONDS, seconds_of

DOCUMENT = Path(__file__).with_name("board.json")
LONGEST_WAIT = 15  # With nothing said and the microphone closed, a session lives about 30 seconds.
AFTER_A_RIDE, AFTER_A_TAP = 4, 1.2
# What the document sends back: the name of an offer, the end of a ride, or its timer.
EVENTS = {name: tap for one in questions.BY_NAME.values() for name, tap in one.offers.items()} | {
    "done": Command(Intent.DONE, Via.TAPPED),
    "timer": Command(Intent.HANDS_FREE),
}


@cache
def _document() -> Any:
    return json.loads(DOCUMENT.read_bytes())


def before_the_timer(reply: Reply) -> tuple[list[Part], float]:
    """What is said at once, and the seconds that the timer then waits. Nought if there is none."""
    remarks = [part for part in reply.parts if part.cue.role is not Role.QUESTION]
    for place, tune in reversed([*enumerate(remarks)]):
        if isinstance(tune, Sound) and tune.cue.role is Role.HANDS:
            wait = min(max(tune.cue.seconds - CLIP_SECONDS, 1), LONGEST_WAIT)
            rest = replace(tune, cue=replace(tune.cue, seconds=tune.cue.seconds - wait))
            return [*remarks[:place], rest], wait
    is_a_ride = any(part.cue.role is Role.MUSIC for part in remarks)
    return (remarks, AFTER_A_RIDE) if is_a_ride else ([*reply.parts], 0)


def directive(reply: Reply, said: list[Part], wait: float, token: str) -> RenderDocumentDirective:
    picture = reply.picture | {
        "offers": [*reply.scene.offers, *["done"] * bool(reply.then)],
        "timer": bool(wait),
        "wait": round(1000 * (seconds_of(said) + wait if wait else AFTER_A_TAP)),
    }
    return RenderDocumentDirective(token, _document(), {"scene": picture})
