"""A migration turns what an earlier release saved into the plain values of today's `Saved`."""

import contextlib
import json
from typing import Any

import game_core


def from_format_1(state: Any) -> dict[str, Any]:
    """Reads format 1, which was the dialogue's whole state.

    It kept an old game on a shelf until the next one's first move. That one is preferred here.
    """
    shelved = state["shelved"]
    shelved_is_unfinished = bool(shelved) and not game_core.from_json(shelved["game"]).over
    if state["game"] and not shelved_is_unfinished:
        play = _play_of_format_1(state) | {"driving": state["talk"]["driving"]}
    elif shelved:
        play = _play_of_format_1(shelved)
    else:
        play = {}
    return _assemble(play, state["setup"])


def _play_of_format_1(holder: Any) -> dict[str, Any]:
    setup = holder["setup"]
    return {"game": holder["game"], "names": setup["names"], "die": setup["die"]}


def from_format_2(saved: Any) -> dict[str, Any]:
    """Reads format 2, which was one game, and a `moment` with the rest of the dialogue's state."""
    setup = {}
    laps = []
    with contextlib.suppress(LookupError, TypeError, ValueError):  # The game needs no moment.
        moment = json.loads(saved["moment"])["state"]
        setup = dict(moment["setup"])
        laps = list(moment.get("talk", {}).get("laps", ()))
    return _assemble(saved | {"laps": laps}, setup)


def _assemble(play: Any, setup: Any) -> dict[str, Any]:
    """Builds today's state. The family's choices come from the set-up, or else from the game."""
    game = play.get("game") or {}
    family = {
        "players": setup.get("players") or game.get("players"),
        "names": setup.get("names") or play.get("names"),
        "rules": setup.get("rules") or game.get("rules"),
        "die": setup.get("die") or play.get("die"),
        "picks": game.get("picks"),
        "turn": game.get("turn"),
        "next_wordings": play.get("next_wordings"),
        "streaks": play.get("streaks"),
    }
    state = {"play": play, "family": {key: value for key, value in family.items() if value}}
    if game:
        state["told"] = [game["positions"][figure] for figure in game_core.Figure]
    return {"state": state}
