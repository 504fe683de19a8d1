"""A save as text. Any release must read what an earlier one wrote, so a new field has a default."""

import json
import zlib
from dataclasses import dataclass, field
from typing import Any

from cattrs.preconf.json import make_converter

import game_core
from game_core import MAX_PLAYERS, Game
from skill.options import Die

FORMAT = 2

converter = make_converter(detailed_validation=False, omit_if_default=True)
converter.register_structure_hook(Game, lambda data, _: game_core.from_json(data))
converter.register_unstructure_hook(Game, game_core.to_json)
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)


class UnreadableSaveError(ValueError):
    """It is damaged, or from a later release."""


@dataclass(frozen=True)
class Saved:
    game: Game | None = None
    names: tuple[str, ...] = ()
    die: Die | None = None
    driving: bool = False
    next_wordings: dict[str, int] = field(default_factory=dict)
    streaks: tuple[int, ...] = (0,) * MAX_PLAYERS
    at: int = 0
    requests: tuple[str, ...] = ()  # Fingerprints of the latest that were answered.
    # Where the talk stood, in whatever shape the dialogue had. It is dropped if that has changed.
    moment: str = ""


def compact(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def encode(saved: Saved) -> str:
    body = compact(converter.unstructure(saved))
    return f'{{"format":{FORMAT},"checksum":"{checksum(body)}","saved":{body}}}'


def decode(text: str) -> Saved:
    try:
        match json.loads(text):
            case {"format": 1, **state}:
                return converter.structure(_from_format_1(state), Saved)
            case {"format": 2, "checksum": sum_, "saved": body} if checksum(compact(body)) == sum_:
                return converter.structure(body, Saved)
    except MALFORMED as error:
        raise UnreadableSaveError from error
    raise UnreadableSaveError


def _from_format_1(state: Any) -> dict[str, Any]:
    """The dialogue's whole state, in which an old game stayed until the next one's first move."""
    kept = shelved = state["shelved"]
    if state["game"] and not (shelved and not game_core.from_json(shelved["game"]).over):
        kept = state
    setup = (kept or state)["setup"]
    moment = {"setup": state["setup"], "game": None if kept is state else state["game"]}
    return {
        "game": kept and kept["game"],
        "names": setup["names"],
        "die": setup["die"],
        "driving": kept is state and state["talk"]["driving"],
        "at": state["spoke_at"],
        "moment": compact({"on_table": kept is state, "state": moment}),
    }
