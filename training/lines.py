"""All that the game can say, for recording it."""

import itertools
from collections.abc import Iterator

from game_core import MAX_PLAYERS, TARGET, Figure
from skill.words import Cue, Part, Words, local_words


def every_part(words: Words) -> Iterator[Part]:
    """Without names. Many come more than once."""
    for key, wordings in words.wordings.items():
        ranges = (range(len(wordings)), Figure, range(TARGET + 1), range(MAX_PLAYERS))
        yield from words.render([Cue(key, *values) for values in itertools.product(*ranges)])


def every_local_part() -> Iterator[Part]:
    for tapping in (False, True):
        yield from every_part(local_words(tapping=tapping))
