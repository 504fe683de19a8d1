"""All that the game can say, for recording it."""

import itertools
from collections.abc import Iterator

from game_core import MAX_PLAYERS, TARGET, Figure
from skill.wordings import Cue, Part, Wordings, offline_wordings


def every_part(words: Wordings) -> Iterator[Part]:
    """Without names. Many come more than once."""
    for key, wordings in words.wordings.items():
        ranges = (range(len(wordings)), Figure, range(TARGET + 1), range(MAX_PLAYERS))
        yield from words.render([Cue(key, *values) for values in itertools.product(*ranges)])


def every_local_part() -> Iterator[Part]:
    for tapping in (False, True):
        yield from every_part(offline_wordings(tapping=tapping))
