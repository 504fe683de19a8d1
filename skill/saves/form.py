"""The dialogue's state has one encoding, for a save and for Alexa's session attributes alike."""

import contextlib
import json
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cattrs import Converter, ForbiddenExtraKeysError
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override
from cattrs.preconf.json import make_converter
from cattrs.strategies import configure_tagged_union

import game_core
from game_core import Game
from skill import Cue, offline_wordings
from skill.dialogue.overlays import Overlay
from skill.dialogue.sitting import Setup, Sitting
from skill.dialogue.state import State
from skill.saves import migrations

FORMAT = 3
# Reading data of the wrong shape can raise any of these.
MALFORMED = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    OverflowError,
    RecursionError,
    ForbiddenExtraKeysError,
)
_SITTING_KEY = "talk"  # The sitting has always been saved under this name.


class UnreadableSaveError(ValueError):
    """The save is damaged, or is from a later release."""


def _make_converter() -> Converter:
    """A converter between the state's records and plain JSON values."""
    converter = make_converter(detailed_validation=False, omit_if_default=True)
    converter.register_structure_hook(Game, lambda data, _: game_core.from_json(data))
    converter.register_unstructure_hook(Game, game_core.to_json)

    structure_any_cue = converter.get_structure_hook(Cue)

    def structure_known_cue(data: Any, _: type[Cue]) -> Any:
        if not offline_wordings().has(data["key"]):
            raise LookupError("This release no longer has that line.")
        return structure_any_cue(data, Cue)

    converter.register_structure_hook(Cue, structure_known_cue)
    configure_tagged_union(Overlay, converter)

    # Another release's sitting must be dropped whole. Half of one would misread the next answer.
    for record in (Setup, Sitting):
        strictly = make_dict_structure_fn(record, converter, _cattrs_forbid_extra_keys=True)
        converter.register_structure_hook(record, strictly)

    renamed = override(rename=_SITTING_KEY)
    converter.register_structure_hook(
        State, make_dict_structure_fn(State, converter, sitting=renamed)
    )
    converter.register_unstructure_hook(
        State,
        make_dict_unstructure_fn(State, converter, _cattrs_omit_if_default=True, sitting=renamed),
    )
    return converter


_converter = _make_converter()


@dataclass(frozen=True)
class Saved:
    """A save holds the state, and what is needed to spot a request that comes twice."""

    state: State
    at: int = 0  # It was written at this time.
    requests: tuple[str, ...] = ()  # These are fingerprints of the latest that were answered.

    @cached_property
    def plain(self) -> dict[str, Any]:
        """It as session attributes. `game` is public, and the rest is one string.

        Alexa's SDK walks every nested value several times, which a string spares it.
        """
        rest = _converter.unstructure(self)
        play = rest["state"].setdefault("play", {})
        game = play.get("game")
        play["game"] = game is not None  # If the attribute goes missing, this shows it.
        return {"game": game, "rest": _compact_json(rest)}

    @property
    def text(self) -> str:
        """It as a store keeps it, with the format's number and a checksum."""
        body = _compact_json(self.plain)
        return f'{{"format":{FORMAT},"checksum":"{checksum(body)}","saved":{body}}}'


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def from_plain(plain: Any) -> Saved:
    """Reads session attributes, or raises one of `MALFORMED`."""
    rest = json.loads(plain["rest"])
    play = rest["state"]["play"]
    has_a_game = play["game"]
    play["game"] = dict(plain["game"]) if has_a_game else None
    return _structure(rest)


def from_text(text: str) -> Saved:
    """Reads a save of any released format, or raises `UnreadableSaveError`."""
    with contextlib.suppress(*MALFORMED):
        stored = json.loads(text)
        if stored["format"] == 1:
            return _structure(migrations.from_format_1(stored))
        is_whole = stored["checksum"] == checksum(_compact_json(stored["saved"]))
        if is_whole and stored["format"] == 2:
            return _structure(migrations.from_format_2(stored["saved"]))
        if is_whole and stored["format"] == FORMAT:
            return from_plain(stored["saved"])
    raise UnreadableSaveError


def _compact_json(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))


def _structure(data: Any) -> Saved:
    """Builds the records. If another release's sitting doesn't fit them, it alone is dropped."""
    with contextlib.suppress(*MALFORMED):
        return _converter.structure(data, Saved)
    state = data["state"]
    lasting = {key: value for key, value in state.items() if key not in ("setup", _SITTING_KEY)}
    return _converter.structure({"state": lasting, "at": data.get("at", 0)}, Saved)
