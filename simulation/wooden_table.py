"""The wooden table follows the game's spoken instructions, to check that they are enough."""

import re
from typing import Any

FIGURES = {"farmer tim": "farmer", "the sheep": "sheep", "the pig": "pig"}
# These are the game's words for each piece of the path, in order.
PLACES = [
    "on the start",
    "one step from the start",
    "two steps from the start",
    "three steps from the start",
    "one step from the tractor",
    "in the trailer",
]
ALL_ON_THE_START = dict.fromkeys(FIGURES.values(), 0)

_FIGURE = f"(?P<figure>{'|'.join(FIGURES)})"
_PLACE = f"(?P<place>{'|'.join(PLACES)})"
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) ")
_MOVE = re.compile(rf"move {_FIGURE}( one step\.|!)")
_STAND = re.compile(rf"((grown-ups, please )?put )?{_FIGURE} (is |back )?{_PLACE}\.")
_START_AGAIN = re.compile(
    r"(put everyone back|everyone is|stand farmer tim, the sheep and the pig) on the start\."
    r"|i have forgotten your game\."
)


class WoodenTable:
    """These are the real figures, in the hands of a family that does only what the game says."""

    def __init__(self) -> None:
        self.positions = dict(ALL_ON_THE_START)

    def obey(self, text: str) -> None:
        """Moves the figures as the text says. What follows "I said:" has been done already."""
        new_words, _, _ = text.lower().partition("i said:")
        for sentence in _SENTENCE_BREAK.split(new_words.strip()):
            if move := _MOVE.fullmatch(sentence):
                self.positions[FIGURES[move["figure"]]] += 1
            elif stand := _STAND.fullmatch(sentence):
                self.positions[FIGURES[stand["figure"]]] = PLACES.index(stand["place"])
            elif _START_AGAIN.fullmatch(sentence):
                self.positions = dict(ALL_ON_THE_START)

    def matches(self, game: dict[str, Any] | None) -> bool:
        """Says whether the figures stand where the game has them, or on the start if it is None."""
        expected = game["positions"] if game else ALL_ON_THE_START
        return self.positions == expected
