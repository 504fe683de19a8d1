"""What became of an utterance, and the one line that `--explain` gives it."""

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
    from offline_voice.hearing.taught.embedder import Shape

log = logging.getLogger(__name__)


class Why(StrEnum):
    """Every reason for which speech is dropped."""

    FAINT = "it was hardly louder than the room, so try the microphone closer"
    NO_WORDS = "no word stood out from the noise or from the game's own sound"
    UNDER_WAY = "it began while the game was speaking, and couldn't listen"
    TOO_LONG = "it went on for too long to be an answer"
    TABLE_TALK = "it seems to be nothing that the game listens for at this question"
    COACHING = "it seems to be said to a child"
    UNFINISHED = "it is at most the start of something that the game listens for here"
    DOUBTFUL = "that is not sure enough"
    OWN_VOICE = "it may have been the game's own voice"
    ECHO = "it passes for an echo, since a figure was being named or moved"
    TOO_EARLY = "it came over the game's voice, where it passes for joining in"
    NO_TRY = "it is no short word, so it can't be learnt"
    TRACTOR_NOISE = "it counts as part of a tractor noise"


_TAKEN = {
    Intent.OWN_WORD: "Taken as a try at the word that is being taught.",
    Intent.ATTEMPT: "Taken as a try: here, anything short and loud is one.",
    Intent.UNCLEAR: "Taken as a near miss, so the game asks again.",
}


@dataclass(frozen=True)
class Heard:
    text: str
    command: Command
    began_ago: float = 0  # Seconds.
    ended_ago: float = 0
    over_echo: float = math.inf  # How far it stands above the game's own sound.
    means: str = ""  # The likeliest meaning,
    chance: float = 0  # the chance that somebody meant it,
    needed: float = 0  # and the chance that it needs.
    features: "Features | None" = None  # For fitting their weights.
    taught: str = ""  # Which of the family's own words it is.
    shape: "Shape | None" = None  # Of a try in a lesson.
    nearly: Command | None = None  # What it would be, if that were enough.
    dropped: Why | None = None

    @property
    def is_understood(self) -> bool:
        """Not so a try at a clue, a near miss, and all that is dropped."""
        return self.chance >= self.needed > 0

    def after(self, seconds: float) -> "Heard":
        return replace(self, began_ago=self.began_ago + seconds, ended_ago=self.ended_ago + seconds)


def nothing(why: Why) -> Heard:
    return Heard("", Command(Intent.NOTHING), dropped=why)


def explain(heard: Heard, objection: Why | None = None) -> Heard | None:
    """The last word on each utterance. Returns it if it is taken."""
    why = heard.dropped or objection
    words = f'"{heard.text.replace(UNKNOWN, "...")}"' if heard.text else "a sound"
    surely = f"{heard.chance:.0%} sure of {heard.means}, needs {heard.needed:.0%}"
    surely = surely if heard.needed else "0% sure of anything"
    outcome = f"Dropped: {why}." if why else _TAKEN.get(heard.command.intent, "Taken.")
    log.info("Heard %s (%s). %s", heard.taught or words, surely, outcome)
    return None if why else heard


class _Explaining(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)  # Opening a sound device replaces that stream.


def start_explaining(prefix: str = "") -> None:
    handler = _Explaining()
    handler.setFormatter(logging.Formatter("%(prefix)s%(message)s", defaults={"prefix": prefix}))
    log.handlers = [handler]
    log.setLevel(logging.INFO)
