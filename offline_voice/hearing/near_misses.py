"""This module lets two near misses make one answer.

A child who isn't understood mostly says the same again, and no more clearly.
"""

from dataclasses import replace
from typing import NamedTuple

from offline_voice.hearing.heard import DropReason, Heard

# Noises and a parent's prompt may come between the two.
_MAY_COME_BETWEEN = (
    DropReason.FAINT,
    DropReason.NO_WORDS,
    DropReason.UNDER_WAY,
    DropReason.COACHING,
)


class _NearMiss(NamedTuple):
    """This is a meaning that had at least half the probability that it needed."""

    meaning: str
    at_seconds: float


class NearMissMemory:
    """The memory holds the latest near miss, until other speech follows it."""

    def __init__(self, window_seconds: float) -> None:
        self._window_seconds = window_seconds
        self._latest: _NearMiss | None = None

    def accept_if_repeated(self, verdict: Heard, now_seconds: float) -> Heard:
        """Returns the verdict, made into its command if it repeats a recent near miss.

        Each of the two needs half the usual threshold. Call this once for every utterance.
        """
        if verdict.dropped in _MAY_COME_BETWEEN:
            return verdict
        previous = self._latest
        self._latest = None
        command = verdict.unsure_command
        halved_threshold = verdict.threshold / 2
        if command is None or verdict.probability < halved_threshold:
            return verdict

        is_repeat = (
            previous is not None
            and previous.meaning == verdict.means
            and now_seconds - previous.at_seconds < self._window_seconds
        )
        # Once a figure has been taken, its name a third time is no second move.
        takes_a_figure = is_repeat and command.figure is not None
        if not takes_a_figure:
            self._latest = _NearMiss(verdict.means, now_seconds)
        if is_repeat:
            return replace(verdict, command=command, threshold=halved_threshold, dropped=None)
        return verdict
