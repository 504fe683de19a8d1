"""The real table, in the hands of a family that does just what the game says, and nothing else."""

import re

FIGURES = {"farmer tim": "farmer", "the sheep": "sheep", "the pig": "pig"}
PLACES = [
    *("on the start", "one step from the start", "two steps from the start"),
    *("three steps from the start", "one step from the tractor", "in the trailer"),
]
FIGURE, PLACE = f"({'|'.join(FIGURES)})", f"({'|'.join(PLACES)})"
STATED = rf"(?:(?:grown-ups, please )?put )?{FIGURE} (?:is |back )?{PLACE}\."
ALL_BACK = r"(put everyone back|everyone is|stand farmer tim, the sheep and the pig) on the start\."


class WoodenTable:
    def __init__(self):
        self.positions = dict.fromkeys(FIGURES.values(), 0)

    def obey(self, text):
        """What follows "I said:" has been done already."""
        for sentence in re.split(r"(?<=[.!?]) ", text.lower().partition("i said:")[0].strip()):
            if moved := re.fullmatch(rf"move {FIGURE}( one step\.|!)", sentence):
                self.positions[FIGURES[moved[1]]] += 1
            elif stated := re.fullmatch(STATED, sentence):
                self.positions[FIGURES[stated[1]]] = PLACES.index(stated[2])
            elif re.fullmatch(ALL_BACK, sentence) or sentence == "i have forgotten your game.":
                self.__init__()

    def matches(self, game):
        return self.positions == (game["positions"] if game else WoodenTable().positions)
