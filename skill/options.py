"""What only the offline game knows, and how it tells the skill."""

from dataclasses import dataclass
from enum import StrEnum

from game_core import MAX_PLAYERS, Rules

__all__ = ["MAX_PLAYERS", "Die", "LocalIntent", "Options", "Rules"]


class Die(StrEnum):
    VOICE = "voice"  # The game rolls.
    REAL = "real"  # The children roll the wooden die.


@dataclass(frozen=True)
class Options:
    """Given when the skill is built. The defaults describe an Echo."""

    local: bool = False
    can_hear_noises: bool = False
    fresh: bool = False  # Don't offer the saved game.
    players: int | None = None
    names: tuple[str, ...] = ()
    rules: Rules | None = None
    die: Die | None = None
    seed: int | None = None


class LocalIntent(StrEnum):
    """Events at the table. Only a skill built with `local` takes them."""

    SILENCE = "Local.Silence"
    LONG_SILENCE = "Local.LongSilence"
    UNCLEAR = "Local.Unclear"
    DOUBTFUL_STOP = "Local.DoubtfulStop"
    DOUBTFUL_UNDO = "Local.DoubtfulUndo"
    TRACTOR_NOISE = "Local.TractorNoise"  # Its slot `score` is a whole number, and 0 for silence.
