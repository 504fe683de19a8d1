"""This package builds the Echo Show's document from the board's SVG and labels.

The document is in the Alexa Presentation Language (APL). It shows the farm above a tray of words
and buttons. The Echo evaluates each "${...}" in it, where `scene` is the picture that comes with a
reply, and the other names are those of `_bindings`.
"""

import json

from assets import vectors
from assets.echo_show import apl, farm, tray
from assets.echo_show.apl import expression
from assets.vectors import Json

SKY_COLOUR = "#bfe8fb"
# The farm needs these symbols, as well as those that are on buttons.
FARM_SYMBOLS = {"trailer", "star", "crown", "cross"}


def render() -> str:
    """Returns the document as compact JSON, as the skill keeps it."""
    return json.dumps(document(), separators=(",", ":")) + "\n"


def document() -> Json:
    root = apl.container(
        farm.landscape(),
        farm.moving_parts(),
        tray.addressed_child_on_a_round_screen(),
        tray.tray(),
        id=apl.ROOT_ID,
        bind=[{"name": name, "value": value} for name, value in _bindings().items()],
        onMount=[_timer()],
        **apl.FULL_SIZE,
    )
    return {
        "type": "APL",
        "version": "1.4",
        "background": SKY_COLOUR,
        "graphics": _graphics(),
        "mainTemplate": {"parameters": ["scene"], "items": [root]},
    }


def _bindings() -> Json:
    """Returns the document's variables. Each may use those before it."""
    return {
        "round": "${viewport.shape == 'round'}",
        # These are a button's side and the tray's height.
        "button": "${round ? viewport.width / 4.5 : viewport.height / 4}",
        "tray": "${round ? viewport.height * 0.38 : button + 20}",
        # These are the width and the height that are left for the farm.
        "across": "${viewport.width * (round ? 0.86 : 1)}",
        "down": "${viewport.height - tray}",
        # One unit of the farm's SVG is this large on the screen.
        "unit": expression(f"Math.min(across / {farm.WIDTH}, down / {farm.HEIGHT})"),
        # The farm's corner is here.
        "left": expression(f"(viewport.width - unit * {farm.WIDTH}) / 2"),
        "top": expression(f"(down - unit * {farm.HEIGHT}) / (round ? 1 : 2)"),
        # Each offer's button looks like this.
        "looks": tray.button_looks(),
        # The question and its buttons are shown. They wait while hands have their time.
        "asking": "${!scene.timer}",
        # A tap would be taken now.
        "live": False,
    }


def _timer() -> Json:
    """Returns the command that waits, shows the question and starts to take taps.

    If the wait was time for hands, it also tells the skill that the time is up.
    """
    return {
        "type": "Sequential",
        "sequencer": "timer",  # A touch would cancel it, if it had no sequencer of its own.
        "delay": "${scene.wait}",
        "commands": [
            {"type": "SetValue", "property": "asking", "value": True},
            {"type": "SetValue", "property": "live", "value": True},
            {"type": "SendEvent", "when": "${scene.timer}", "arguments": ["timer"]},
        ],
    }


def _graphics() -> Json:
    """Returns every vector graphic, under the name by which the components ask for it."""
    on_buttons = {name for look in tray.button_looks().values() for name in look["pictures"]}
    symbols = {name: vectors.symbol_graphic(name) for name in sorted(on_buttons | FARM_SYMBOLS)}
    return farm.graphics() | symbols
