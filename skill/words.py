"""Turns the lines in `locales/` into SSML."""

import re
import tomllib
from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape

DEFAULT_LOCALE = "en-US"
LOCAL_SOUND = "sound:"
_FOLDER = Path(__file__).with_name("locales")
_LOCALES = {path.stem for path in _FOLDER.glob("*.toml")}

# Alexa's sound library has nothing for the other sounds, so an Echo leaves them out.
_ECHO_SOUNDS = {
    "die": "toys_games/board_games/board_games_08",
    "sheep": "animals/amzn_sfx_sheep_baa_01",
    "fanfare": "human/amzn_sfx_crowd_applause_01",
    "engine": "vehicles/tractors/tractors_01",
    "engine2": "vehicles/tractors/tractors_02",
    "engine3": "vehicles/tractors/tractors_03",
    "engine4": "vehicles/tractors/tractors_04",
}


def _sound(name: str, *, local: bool) -> str:
    if local:
        return f'<audio src="{LOCAL_SOUND}{name}"/>'
    clip = _ECHO_SOUNDS.get(name)
    return f'<audio src="soundbank://soundlibrary/{clip}"/>' if clip else ""


@cache
def _templates(locale: str, *, local: bool) -> dict[str, list[str]]:
    lines = {}
    for name in (DEFAULT_LOCALE, locale):  # Other locales list only what differs.
        lines.update(tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8")))
    return {
        key: [
            re.sub(r"\[(\w+)\]", lambda sound: _sound(sound[1], local=local), escape(wording))
            for wording in ([wordings] if isinstance(wordings, str) else wordings)
        ]
        for key, wordings in lines.items()
    }


class Words:
    def __init__(self, locale: str, *, local: bool) -> None:
        self._templates = _templates(locale if locale in _LOCALES else DEFAULT_LOCALE, local=local)

    def line(self, key: str, variant: int = 0, /, **values: str) -> str:
        """One wording of a line. `values` are SSML already; `{Name}` capitalises `name`."""
        wordings = self._templates[key]
        capitals = {name.title(): text[:1].upper() + text[1:] for name, text in values.items()}
        return " ".join(wordings[variant % len(wordings)].format(**values, **capitals).split())
