"""Words that one person said several times, as they are heard in a lesson and in play."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.signal import fftconvolve

from training import manners, noise
from training.corpus import RATE, Audio, Recording, read, real_speech, repeated_words

QUIET_DB, TABLE_DB, TODDLER_HZ, TODDLER_PACE = 35, 20, (340, 380), 1.3
MOST_TAKES = 5


class Trial(NamedTuple):
    toddler: bool  # Then it is taught in quiet, and played across a noisy table.
    backwards: bool

    def __str__(self) -> str:
        return ("made-up words" if self.backwards else "real words") + ", toddler" * self.toddler


TRIALS = [Trial(toddler, backwards) for toddler in (False, True) for backwards in (False, True)]


class Take(NamedTuple):
    in_a_lesson: Audio
    in_play: Audio


@dataclass(frozen=True)
class Home:
    kitchen: Audio
    rooms: list[Audio]

    @classmethod
    def load(cls, kitchen: Path, rooms: Path) -> "Home":
        return cls(noise.level(read(kitchen)), [*map(read, sorted(rooms.glob("*.flac")))])

    def hears(self, audio: Audio, rng: np.random.Generator, *, across: bool) -> Audio:
        """Across the table, a room's echoes are as strong together as the direct sound."""
        if across:
            room = self.rooms[rng.integers(len(self.rooms))]
            audio = fftconvolve(audio, noise.at_a_distance(room, echo_db=0))
        audio = np.pad(audio / audio[np.abs(audio) > np.abs(audio).max() / 15].std(), RATE // 2)
        gain = 10 ** (-(TABLE_DB if across else QUIET_DB) / 20)
        kitchen = np.resize(np.roll(self.kitchen, rng.integers(len(self.kitchen))), len(audio))
        return np.asarray(0.03 * (audio + gain * kitchen), np.float32)

    def trials(
        self, said: dict[str, list[Recording]]
    ) -> Iterator[tuple[Trial, dict[str, list[Take]]]]:
        """One speaker's takes of each word, in the order that they were said."""
        seed = zlib.crc32(next(iter(said.values()))[0].speaker.encode())
        rng = np.random.default_rng(seed)

        def as_a_toddler(audio: Audio) -> Audio:
            raised = manners.raised(audio, np.random.default_rng(seed), TODDLER_HZ)
            return manners.drawn_out(raised, TODDLER_PACE)

        def take(audio: Audio, trial: Trial) -> Take:
            audio = audio[::-1] if trial.backwards else audio
            quiet = self.hears(audio, rng, across=False)
            return Take(quiet, self.hears(audio, rng, across=True) if trial.toddler else quiet)

        plain = {word: [read(r.path) for r in takes[:MOST_TAKES]] for word, takes in said.items()}
        toddler = {word: [*map(as_a_toddler, takes)] for word, takes in plain.items()}
        for trial in TRIALS:
            voice = toddler if trial.toddler else plain
            yield trial, {word: [take(one, trial) for one in voice[word]] for word in voice}


def speakers(shared: Path, *, held_out: bool) -> list[dict[str, list[Recording]]]:
    """The ear has learnt from none of them. The speech model has, unless they are held out."""
    return [*repeated_words([r for r in real_speech(shared) if r.held_out == held_out]).values()]
