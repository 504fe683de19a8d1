"""This module records what became of an utterance, and writes its line for `--explain`."""

import logging
import math
import sys
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING

from offline_voice.hearing.grammar import UNKNOWN
from skill import Command, Intent

if TYPE_CHECKING:
    from offline_voice.hearing.evidence import Features
    from offline_voice.hearing.taught.embedder import Embedding

log = logging.getLogger(__name__)


class DropReason(StrEnum):
    """These are all the reasons for which speech is dropped, as `--explain` words them."""

    FAINT = "it was hardly louder than the room, so try the microphone closer"
    NO_WORDS = "no word stood out from the noise or from the game's own sound"
    UNDER_WAY = "it began while the game was speaking, and couldn't listen"
    TOO_LONG = "it went on for too long to be an answer"
    TABLE_TALK = "it seems to be nothing that the game listens for at this question"
    COACHING = "it seems to be said to a child"
    UNFINISHED = "it is at most the start of something that the game listens for here"
    DOUBTFUL = "that is not sure enough"
    OWN_VOICE = "it may have been the game's own voice"
    CHILD_REPEATS = "it passes for an echo, since a figure was being named or moved"
    TOO_EARLY = "it came over the game's voice, where it passes for joining in"
    NO_TRY = "it is no short word, so it can't be learnt"
    TRACTOR_NOISE = "it counts as part of a tractor noise"


_HOW_IT_IS_TAKEN = {
    Intent.OWN_WORD: "Taken as a try at the word that is being taught.",
    Intent.ATTEMPT: "Taken as a try: here, anything short and loud is one.",
    Intent.UNCLEAR: "Taken as a near miss, so the game asks again.",
}


@dataclass(frozen=True)
class Heard:
    """This is the verdict on one utterance: its words, its command, and how sure they are."""

    text: str
    command: Command  # The game acts on this, unless the utterance is dropped.
    began_seconds_ago: float = 0
    ended_seconds_ago: float = 0
    signal_to_echo: float = math.inf  # This is its level over that of the residual echo.
    means: str = ""  # This is its likeliest meaning, as `--json` names it, such as "figure:pig".
    probability: float = 0  # This is how likely it is that somebody meant that for the game.
    threshold: float = 0  # This is the probability that it needs, or 0 if it has no meaning.
    features: "Features | None" = None  # The probability came from these, which training reads.
    taught_label: str = ""  # This names the taught word that it is, as in "Mia's word for pig".
    embedding: "Embedding | None" = None  # Only a try in a lesson has one.
    unsure_command: Command | None = None  # This would be its command, had it been sure enough.
    dropped: DropReason | None = None

    @property
    def is_understood(self) -> bool:
        """Whether it has a meaning that reached its threshold. A mere try or near miss has not."""
        return self.threshold > 0 and self.probability >= self.threshold

    def aged_by(self, seconds: float) -> "Heard":
        """Returns the same verdict as it stands that many seconds later."""
        return replace(
            self,
            began_seconds_ago=self.began_seconds_ago + seconds,
            ended_seconds_ago=self.ended_seconds_ago + seconds,
        )


def nothing_heard(reason: DropReason) -> Heard:
    """Returns the verdict on an utterance that is dropped without any words."""
    return Heard("", Command(Intent.NOTHING), dropped=reason)


def explain(heard: Heard, objection: DropReason | None = None) -> Heard | None:
    """Logs what became of an utterance. Returns it if it is taken, and None if it is dropped.

    An `objection` is the caller's own reason to drop it, though the listener would take it.
    """
    reason = heard.dropped or objection
    if reason:
        outcome = f"Dropped: {reason}."
    else:
        outcome = _HOW_IT_IS_TAKEN.get(heard.command.intent, "Taken.")
    log.info("Heard %s (%s). %s", _describe_the_words(heard), _describe_how_sure(heard), outcome)
    return None if reason else heard


def _describe_the_words(heard: Heard) -> str:
    if heard.taught_label:
        return heard.taught_label
    words = heard.text.replace(UNKNOWN, "...")
    return f'"{words}"' if words else "a sound"


def _describe_how_sure(heard: Heard) -> str:
    if not heard.threshold:
        return "0% sure of anything"
    return f"{heard.probability:.0%} sure of {heard.means}, needs {heard.threshold:.0%}"


class _CurrentStderrHandler(logging.Handler):
    """This handler looks up `sys.stderr` for each line, since opening a device replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)


def start_explaining(prefix: str = "") -> None:
    """Makes `explain` print its lines on stderr from now on, each after the prefix."""
    handler = _CurrentStderrHandler()
    handler.setFormatter(logging.Formatter("%(prefix)s%(message)s", defaults={"prefix": prefix}))
    log.handlers = [handler]
    log.setLevel(logging.INFO)
