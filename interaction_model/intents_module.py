"""This module writes the intents of phrases.toml as Python, since the skill loads no phrases."""

import re
from typing import Any

from interaction_model import FOLDER, source

FILE = FOLDER.parent / "skill" / "intents.py"
TEMPLATE = '''"""This is generated from interaction_model/phrases.toml, which explains each intent.

To change it, edit that file and run: python -m interaction_model.build
"""

from enum import StrEnum


class Intent(StrEnum):
    """An intent is one thing that somebody can mean. Its value is its name on Alexa."""

{members}

    @property
    def short_name(self) -> str:
        """Its name in `--json` and on the board's buttons."""
        return self.name.lower()

    @property
    def is_event(self) -> bool:
        """Whether the game or a device sends it, so that no phrase stands for it."""
        return self.startswith("Event.")


# How likely each intent is at a question that it doesn't answer.
ANYTIME_CHANCES = {{
{chances}
}}

# These change nothing in the game.
ASIDES = {{
{asides}
}}
'''


def render() -> str:
    """The source of `skill/intents.py`."""
    events = {f"Event.{name}": event for name, event in source("phrases")["events"].items()}
    members = []
    chances = []
    asides = []
    for alexa_name, intent in (source("phrases")["intents"] | events).items():
        member = _member_name(alexa_name, intent)
        members.append(f'    {member} = "{alexa_name}"')
        if "anytime" in intent:
            chances.append(f'    Intent.{member}: "{intent["anytime"]}",')
        if intent.get("aside"):
            asides.append(f"    Intent.{member},")
    return TEMPLATE.format(
        members="\n".join(members), chances="\n".join(chances), asides="\n".join(asides)
    )


def _member_name(alexa_name: str, intent: dict[str, Any]) -> str:
    """The intent's name in Python.

    >>> _member_name("AMAZON.StartOverIntent", {})
    'START_OVER'
    """
    bare_name = alexa_name.rpartition(".")[2].removesuffix("Intent")
    words = re.findall("[A-Z][a-z]*", bare_name)
    name: str = intent.get("name", "_".join(words))
    return name.upper()
