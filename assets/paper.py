"""`python -m assets.paper` draws the paper set from the board's art, with Chromium on the PATH.

The drawing itself is paper.html. All sizes are in millimetres.
"""

import hashlib
import shutil
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from assets.art import render
from offline_voice.screens import STATIC

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}  # Each has its width and height.
# A sheet's drawing fits either paper, with room for any printer's margins.
WIDTH = 186
HEIGHT = 250

# Nothing is under 50 across, so that nothing can be swallowed.
SIDE = 52  # This is the die's edge.
TAB = 11  # A tab for glue is this deep.
# A stand-up figure is a tent: a tab, a floor, and two slopes with their heads together.
FLOOR = 50
SLOPE = 60
STAND_WIDTH = 56

# A direction is a step across the columns and down the rows of the die's net.
Direction = tuple[int, int]
UP = (0, -1)
RIGHT = (1, 0)
DOWN = (0, 1)
LEFT = (-1, 0)


class NetSquare(NamedTuple):
    """A square is one face of the die, as it lies in the flat net that folds into a cube."""

    column: int
    row: int
    figure: str
    tabs: tuple[Direction, ...] = ()  # These edges have a tab for glue.


NET = [
    NetSquare(1, 0, "farmer"),
    NetSquare(0, 1, "sheep", tabs=(UP, LEFT, DOWN)),
    NetSquare(1, 1, "pig"),
    NetSquare(2, 1, "sheep", tabs=(UP, RIGHT, DOWN)),
    NetSquare(1, 2, "farmer"),
    NetSquare(1, 3, "pig", tabs=(DOWN,)),
]


def page() -> str:
    """Returns the whole set as one HTML page."""
    return render(
        "paper.html",
        WIDTH=WIDTH,
        HEIGHT=HEIGHT,
        SIDE=SIDE,
        TAB=TAB,
        FLOOR=FLOOR,
        SLOPE=SLOPE,
        STAND_WIDTH=STAND_WIDTH,
        UP=UP,
        RIGHT=RIGHT,
        DOWN=DOWN,
        LEFT=LEFT,
        NET=NET,
    )


def fingerprint() -> str:
    """Returns a hash of the page. Each PDF has it in its title, so a test can tell a stale one."""
    return hashlib.sha256(page().encode()).hexdigest()[:8]


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        browser_page = browser.new_page()
        browser_page.set_content(page())
        browser_page.evaluate("hash => document.title += ` ${hash}`", fingerprint())
        for paper, (paper_width, paper_height) in PAPERS.items():
            top = (paper_height - HEIGHT) / 2 - 1
            left = (paper_width - WIDTH) / 2
            browser_page.pdf(
                path=STATIC / f"paper-{paper}.pdf",
                format=paper,
                margin={"top": f"{top}mm", "left": f"{left}mm"},
            )


if __name__ == "__main__":
    main()
