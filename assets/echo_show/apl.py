"""These functions build the components and commands of the Alexa Presentation Language (APL).

Further keyword arguments become the component's or command's properties, under APL's own names.
"""

from typing import Any

from assets.vectors import Json

ROOT_ID = "root"
FULL_SIZE = {"width": "100%", "height": "100%"}


def expression(code: str) -> str:
    """Wraps code as a data-binding expression, which the Echo evaluates."""
    return "${" + code + "}"


def container(*items: Json, **properties: Any) -> Json:
    return {"type": "Container", "items": items, **properties}


def picture(source: str, **properties: Any) -> Json:
    """Returns a component that shows one of the document's graphics, fitted and centred."""
    return {
        "type": "VectorGraphic",
        "source": source,
        "scale": "best-fit",
        "align": "center",
        **properties,
    }


def tappable(item: Json, offer: str, condition: str, **properties: Any) -> Json:
    """Wraps a component, so that a tap sends `offer` to the skill while `condition` holds.

    Only the first tap is sent. It counts as it lands, since a finger may slide or stay.
    """
    send_once = {
        "type": "Sequential",
        "sequencer": "tap",
        "when": expression(f"live && ({condition})"),
        "commands": [
            {"type": "SetValue", "componentId": ROOT_ID, "property": "live", "value": False},
            {"type": "SendEvent", "arguments": [offer]},
        ],
    }
    return {"type": "TouchWrapper", "item": item, "onDown": [send_once], **properties}


def animation(
    start: list[Json], end: list[Json], seconds: float, sequencer: str, **properties: Any
) -> Json:
    """Returns a command that moves a component from one transform to another.

    Commands on different sequencers run at the same time.
    """
    return {
        "type": "AnimateItem",
        "value": [{"property": "transform", "from": start, "to": end}],
        "duration": round(1000 * seconds),
        "sequencer": sequencer,
        **properties,
    }
