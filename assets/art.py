"""This module renders the board's own templates, for the things that are built from its art."""

from pathlib import Path

import jinja2

from game_core import MAX_PLAYERS
from offline_voice.screens import LABELS, board

CHILD_FACES = [f"child-{seat}" for seat in range(MAX_PLAYERS)]  # These are IDs in art.svg.
_TEMPLATE_FOLDERS = [Path(board.__file__).with_name("templates"), Path(__file__).parent]


def render(template: str, **values: object) -> str:
    """Renders a template of the board's or of this folder, which may include one of the other's."""
    loader = jinja2.FileSystemLoader(_TEMPLATE_FOLDERS)
    page = jinja2.Environment(loader=loader, autoescape=True).get_template(template)
    return page.render(figures=LABELS["figures"], faces=CHILD_FACES, **values)
