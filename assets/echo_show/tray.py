"""This module lays out the tray under the farm on an Echo Show: words, a face and the buttons."""

from typing import Any

from assets.art import CHILD_FACES
from assets.echo_show import apl
from assets.echo_show.apl import expression
from assets.vectors import INK_COLOUR, Json
from offline_voice.screens import LABELS

# A font's size is a share of a button's side.
WORDS_FONT_SIZE = 0.16
LABEL_FONT_SIZE = 0.135
BUTTON_SIZE = {"width": "${button}", "height": "${button}"}
WHILE_ASKING = "${asking ? 'normal' : 'none'}"  # This is a value for `display`.
ADDRESSED_CHILD = "child-${scene.addressed}"


def button_looks() -> dict[str, Json]:
    """Returns each offer's pictures and label.

    A child's button has a seat in place of a label, and shows what the game calls that child.
    """
    looks: dict[str, Json] = {}
    for count, label in enumerate(LABELS["board"]["counts"], start=1):
        looks[f"count-{count}"] = {"pictures": CHILD_FACES[:count], "label": label}
    for seat, face in enumerate(CHILD_FACES):
        looks[face] = {"pictures": [face], "seat": seat}
    for figure, label in LABELS["figures"].items():
        looks[figure] = {"pictures": [figure], "label": label}
    for offer, (picture, label) in LABELS["board"]["buttons"].items():
        looks[offer] = {"pictures": [picture], "label": label}
    return looks


def tray() -> Json:
    """Returns the tray. While hands have their time, it shows only what they are to do.

    A round screen has room for the buttons alone, and a television can't be tapped.
    """
    words = apl.container(
        _text("${scene.remarks}", WORDS_FONT_SIZE, maxLines=2),
        _text(
            "${scene.asked}", WORDS_FONT_SIZE, maxLines=3, fontWeight="700", display=WHILE_ASKING
        ),
        when="${!round}",
        width=0,
        grow=1,
    )
    addressed_child = apl.picture(
        ADDRESSED_CHILD,
        **BUTTON_SIZE,
        display=WHILE_ASKING,
        when="${scene.addressed != null && !round}",
    )
    buttons = apl.container(
        _button(),
        data="${scene.offers}",
        direction="row",
        display=WHILE_ASKING,
        when="${viewport.mode != 'tv'}",
    )
    row = apl.container(
        words,
        addressed_child,
        buttons,
        direction="row",
        alignItems="${round ? 'start' : 'center'}",
        justifyContent="center",
        **apl.FULL_SIZE,
    )
    side_padding = "${round ? 0 : 24}"
    return {
        "type": "Frame",
        "item": row,
        "backgroundColor": "${round ? 'transparent' : '#fffaf0'}",
        "paddingLeft": side_padding,
        "paddingRight": side_padding,
        "position": "absolute",
        "bottom": 0,
        "width": "100%",
        "height": "${tray}",
    }


def addressed_child_on_a_round_screen() -> Json:
    """Returns the face of the child who is asked. It goes at the top, since the tray is full."""
    return apl.picture(
        ADDRESSED_CHILD,
        when="${round && scene.addressed != null}",
        display=WHILE_ASKING,
        position="absolute",
        left="41%",
        top="3%",
        width="18%",
        height="18%",
    )


def _button() -> Json:
    """Returns the button that APL repeats for each offer, with that offer's name as `data`.

    After a wrong answer to a clue, that answer's button is dimmed, and the right one is lit.
    """
    label = "${looks[data].label ?? scene.children[looks[data].seat]}"
    # Within this row, `data` is a picture's name, and `length` is how many there are.
    pictures = apl.container(
        apl.picture("${data}", width="${100 / length}%", height="100%"),
        data="${looks[data].pictures}",
        direction="row",
        height="76%",
    )
    caption = _text(label, LABEL_FONT_SIZE, maxLines=1, textAlign="center")
    frame = {
        "type": "Frame",
        **apl.FULL_SIZE,
        "padding": 3,
        "borderWidth": 3,
        "borderRadius": "${button / 7}",
        "borderColor": INK_COLOUR,
        "backgroundColor": "${scene.guessed && data == scene.face ? '#ffd23f' : '#fff3c4'}",
        "opacity": "${live && data != scene.guessed ? 1 : 0.45}",
        "item": apl.container(pictures, caption, **apl.FULL_SIZE),
    }
    return apl.tappable(
        frame,
        offer="${data}",
        condition="true",
        **BUTTON_SIZE,
        spacing="${button / 16}",
        accessibilityLabel=label,
    )


def _text(text: str, font_size: float, **properties: Any) -> Json:
    return {
        "type": "Text",
        "text": text,
        "color": INK_COLOUR,
        "fontFamily": "sans-serif",
        "fontSize": expression(f"button * {font_size}"),
        **properties,
    }
