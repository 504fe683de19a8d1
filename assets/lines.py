"""This module lists everything that the game can say, so that it can all be recorded."""

import itertools
from collections.abc import Iterator

from game_core import MAX_PLAYERS, TARGET, Figure
from skill.wordings import Cue, Part, Wordings, offline_wordings


def every_part(wordings: Wordings) -> Iterator[Part]:
    """Yields the lines and sounds of every wording, for every figure, place and child.

    The children have no names here. Many parts come more than once.
    """
    places = range(TARGET + 1)
    children = range(MAX_PLAYERS)
    for key, variants in wordings.by_key.items():
        combinations = itertools.product(range(len(variants)), Figure, places, children)
        cues = [
            Cue(key, variant, figure, place, child)
            for variant, figure, place, child in combinations
        ]
        yield from wordings.render(cues)


def every_offline_part() -> Iterator[Part]:
    """Yields every part of the offline game, played by voice and played by tapping."""
    for tapping in (False, True):
        yield from every_part(offline_wordings(tapping=tapping))
