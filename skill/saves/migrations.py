"""What earlier releases saved, as the plain values of today's `Saved`."""

import contextlib
import json
from typing import Any

import game_core


def from_format_1(state: Any) -> dict[str, Any]:
    """The dialogue's whole state, in which an old game stayed until the next one's first move."""
    kept = shelved = state["shelved"]
    if state["game"] and not (shelved and not game_core.from_json(shelved["game"]).over):
        kept = state
    play = {"driving": kept is state and state["talk"]["driving"]}
    if kept:
        play |= {"game": kept["game"], "names": kept["setup"]["names"], "die": kept["setup"]["die"]}
    return _assembled(play, state["setup"])


def from_format_2(saved: Any) -> dict[str, Any]:
    """One game, and beside it a `moment` with the rest of the dialogue's state."""
    setup, laps = {}, []
    with contextlib.suppress(LookupError, TypeError, ValueError):
        moment = json.loads(saved["moment"])["state"]
        setup, laps = dict(moment["setup"]), list(moment.get("talk", {}).get("laps", ()))
    return _assembled(saved | {"laps": laps}, setup)


def _assembled(play: Any, setup: Any) -> dict[str, Any]:
    """The family's choices are the set-up's, where it had got that far, and else the game's."""
    game = play.get("game") or {}
    family = {
        "players": setup.get("players") or game.get("players"),
        "names": setup.get("names") or play.get("names"),
        "rules": setup.get("rules") or game.get("rules"),
        "die": setup.get("die") or play.get("die"),
        **{key: game.get(key) for key in ("picks", "turn")},
        **{key: play.get(key) for key in ("next_wordings", "streaks")},
    }
    state = {"play": play, "family": {key: value for key, value in family.items() if value}}
    if game:
        state["told"] = [game["positions"][figure] for figure in game_core.Figure]
    return {"state": state}
