"""A front end gives the dialogue these records before the first word is said."""

import secrets
from dataclasses import dataclass, field
from enum import StrEnum

from game_core import Rules
from skill.wordings import Wordings, offline_wordings


class Die(StrEnum):
    """This is whose die the game is played with."""

    VOICE = "voice"  # The game rolls.
    REAL = "real"  # The children roll a die of wood or paper.


@dataclass(frozen=True)
class Options:
    """The options describe the front end, and hold for as long as it runs."""

    wordings: Wordings = field(default_factory=offline_wordings)
    on_echo: bool = False  # A session there ends by itself, and is soon opened again.
    on_screen: bool = False  # A child who only taps must not be left in a ride.
    has_microphone: bool = False  # The game gets the sound itself, which an Echo never gives.
    only_a_lesson: bool = False  # The sitting is a lesson, and ends with it.
    asks_who_plays: bool = True  # Otherwise a new sitting seats the same children unasked.
    seed: int = field(default_factory=lambda: secrets.randbits(32))


@dataclass(frozen=True)
class LaunchChoices:
    """These were made on the command line. They come with the first command, and are used once."""

    fresh: bool = False  # The saved game is not to be offered.
    players: int | None = None
    names: tuple[str, ...] = ()
    rules: Rules | None = None
    die: Die | None = None
