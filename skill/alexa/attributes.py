"""The dialogue's state in the session attributes."""

import contextlib
import json
from dataclasses import replace
from typing import Any

import game_core
from skill.options import Options
from skill.saves.form import MALFORMED, compact, converter
from skill.saves.keeper import Session
from skill.saves.moments import read_state


def to_attributes(session: Session) -> dict[str, Any]:
    """`asking` and `game` are public. The rest is one string, which the SDK need not walk."""
    state = session.state
    rest = converter.unstructure(replace(session, state=replace(state, game=None)))
    return {
        "asking": state.question.asking,
        "game": state.game and game_core.to_json(state.game),
        "rest": compact({**rest, "started": state.game is not None}),
    }


def from_attributes(attributes: Any, options: Options) -> Session | None:
    """None for a new session, and for attributes that are damaged or from another release."""
    with contextlib.suppress(*MALFORMED):
        rest = json.loads(attributes["rest"])
        state = read_state(rest["state"], options)
        if rest["started"]:
            state.game = game_core.from_json(attributes["game"])
        return Session(state, rest.get("save"), tuple(rest.get("requests", ())))
    return None
