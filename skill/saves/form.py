"""The one encoding of the dialogue's state, for a save and for Alexa's session attributes."""

import contextlib
import json
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cattrs.preconf.json import make_converter

import game_core
from game_core import Game
from skill import Cue, Question, offline_wordings, questions
from skill.dialogue.state import State
from skill.saves import migrations

FORMAT = 3
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)

_converter = make_converter(detailed_validation=False, omit_if_default=True)
_converter.register_structure_hook(Game, lambda data, _: game_core.from_json(data))
_converter.register_unstructure_hook(Game, game_core.to_json)
_converter.register_structure_hook(Question, lambda name, _: questions.BY_NAME[name])
_converter.register_unstructure_hook(Question, lambda question: question.name)
_LINES, _any_cue = offline_wordings().wordings, _converter.get_structure_hook(Cue)
# A line that this release no longer has is a `LookupError`.
_converter.register_structure_hook(Cue, lambda cue, _: _LINES[cue["key"]] and _any_cue(cue, Cue))


class UnreadableSaveError(ValueError):
    """It is damaged, or from a later release."""


@dataclass(frozen=True)
class Saved:
    state: State
    at: int = 0
    requests: tuple[str, ...] = ()  # Fingerprints of the latest that were answered.

    @cached_property
    def plain(self) -> dict[str, Any]:
        """`game` is public. The rest is one string, which Alexa's SDK need not walk."""
        rest = _converter.unstructure(self)
        play = rest["state"].setdefault("play", {})
        game, play["game"] = play.get("game"), "game" in play
        return {"game": game, "rest": _compact(rest)}

    @property
    def text(self) -> str:
        body = _compact(self.plain)
        return f'{{"format":{FORMAT},"checksum":"{checksum(body)}","saved":{body}}}'


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def from_plain(plain: Any) -> Saved:
    """Raises one of `MALFORMED`."""
    rest = json.loads(plain["rest"])
    play = rest["state"]["play"]
    play["game"] = dict(plain["game"]) if play["game"] else None
    return _structure(rest)


def from_text(text: str) -> Saved:
    with contextlib.suppress(*MALFORMED):
        stored = json.loads(text)
        if stored["format"] == 1:
            return _structure(migrations.from_format_1(stored))
        whole = stored["checksum"] == checksum(_compact(stored["saved"]))
        if whole and stored["format"] == 2:
            return _structure(migrations.from_format_2(stored["saved"]))
        if whole and stored["format"] == FORMAT:
            return from_plain(stored["saved"])
    raise UnreadableSaveError


def _compact(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))


def _structure(data: Any) -> Saved:
    """A sitting that another release's dialogue left is dropped. The game never is."""
    with contextlib.suppress(*MALFORMED):
        return _converter.structure(data, Saved)
    lasting = {key: value for key, value in data["state"].items() if key not in ("setup", "talk")}
    return _converter.structure({"state": lasting}, Saved)
