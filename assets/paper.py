"""python -m assets.paper: draws the paper set from the board's art, with Chromium on the PATH.

All sizes are in millimetres.
"""

import hashlib
import shutil
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from assets.art import render
from offline_voice.screens import STATIC

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
WIDTH, HEIGHT = 186, 250  # It fits either paper, with room for any printer's margins.
SIDE, TAB = 52, 11  # Nothing is under 50 across, so that nothing can be swallowed.
UP, RIGHT, DOWN, LEFT = (0, -1), (1, 0), (0, 1), (-1, 0)


class Face(NamedTuple):
    """Of the die's net."""

    column: int
    row: int
    figure: str
    tabs: tuple[tuple[int, int], ...] = ()


NET = [
    Face(1, 0, "farmer"),
    Face(0, 1, "sheep", (UP, LEFT, DOWN)),
    Face(1, 1, "pig"),
    Face(2, 1, "sheep", (UP, RIGHT, DOWN)),
    Face(1, 2, "farmer"),
    Face(1, 3, "pig", (DOWN,)),
]
# A stand-up is a tent: a tab, its floor, and two slopes with their heads together.
FLOOR, SLOPE, STAND_WIDTH = 50, 60, 56


def page() -> str:
    sizes = {name: value for name, value in globals().items() if name.isupper()}
    return render("paper.html", **sizes)


def fingerprint() -> str:
    return hashlib.sha256(page().encode()).hexdigest()[:8]


def main() -> None:
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.set_content(page())
        tab.evaluate("print => document.title += ` ${print}`", fingerprint())
        for paper, (width, height) in PAPERS.items():
            margin = {"top": f"{(height - HEIGHT) / 2 - 1}mm", "left": f"{(width - WIDTH) / 2}mm"}
            tab.pdf(path=STATIC / f"paper-{paper}.pdf", format=paper, margin=margin)


if __name__ == "__main__":
    main()
