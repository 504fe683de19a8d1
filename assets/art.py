"""The board's own pictures, for the things that are built from them."""

from pathlib import Path

import jinja2

from offline_voice.screens import LABELS, board

FACES = [f"child-{seat}" for seat in range(3)]
_FOLDERS = [Path(board.__file__).with_name("templates"), Path(__file__).parent]


def render(template: str, **values: object) -> str:
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_FOLDERS), autoescape=True)
    return templates.get_template(template).render(figures=LABELS["figures"], faces=FACES, **values)
