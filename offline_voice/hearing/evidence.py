"""What speaks for and against an utterance being meant for the game, and its weighing."""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from offline_voice.hearing.limits import Limits
from offline_voice.hearing.recogniser import Guess, Word
from offline_voice.sound.audio import FRAME_SECONDS, Audio

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")  # From `training/weighing.py`.
LETTER_SECONDS = 0.075  # At a usual pace.
MOST_TALK = 12  # Seconds. The weights have seen no more.


def chance_from(features: Sequence[float], weights: Sequence[float]) -> float:
    return (1 + math.tanh(np.dot(features, weights) / 2)) / 2


class Features(NamedTuple):
    """Of one meaning. Shares, ratios and lengths are logs."""

    not_first: float  # The share of the first hearing's likelihood that other meanings have,
    not_second: float  # and of the second's.
    second: float  # Its own share of the second, times its length: a long phrase is unmistakable.
    margin: float  # Its best score over that of the second hearing's best rival.
    awaited: float  # Its weight at this question.
    usual: float  # 1 for the plainest wordings.
    loose: float  # 1 where it is no listed phrase.
    spare: float  # Words that the phrase doesn't need.
    length: float  # In letters.
    voice: float
    whole: float  # The share of the voice's energy that its words account for.
    clear: float  # Its level over the room's, other voices' and the game's own sound.
    talk: float  # Seconds of it, about as loud, since the last command,
    far_talk: float  # times how much fainter that is than any player has been.
    bias: float = 1

    @property
    def chance(self) -> float:
        return chance_from(self, WEIGHTS)


WEIGHTS = Features(**tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))


@dataclass(frozen=True)
class Evidence:
    """An utterance's frames, and what was going on around it."""

    levels: Audio
    residual_echoes: Audio
    voice: Audio  # Each frame's chance of being one.
    limits: Limits
    room: float = 1
    behind: float = 0  # The level of the talk that it stands out from.
    quietest_player: float = 0
    talk: float = 0

    def spoken(self, guess: Guess) -> list[Word]:
        """Without the words made out of a breath, a clink, a fainter voice or the game's own."""
        return [word for word in guess.words if self._is_spoken(word)]

    def slowness(self, guess: Guess) -> float:
        letters = sum(len(word.text) for word in self.spoken(guess))
        loud = self.levels > self.limits.faintest(self.levels.max(), self.behind)
        return float(loud.sum() * FRAME_SECONDS / (LETTER_SECONDS * max(letters, 3)))

    def level(self, words: list[Word]) -> float:
        return float(self.levels[_span(words)].max(initial=self.room))

    def over_echo(self, words: list[Word]) -> float:
        span = _span(words)
        return float(
            np.linalg.norm(self.levels[span]) / (np.linalg.norm(self.residual_echoes[span]) + 1e-9)
        )

    def features(self, words: list[Word]) -> dict[str, float]:
        """Those that come from the sound alone."""
        span, level = _span(words), self.level(words)
        faintest = self.limits.faintest(level, self.behind)
        energy = (self.levels > faintest) * self.levels**2 * self.voice
        clear = 1 / ((self.room + self.behind) / level + 1 / self.over_echo(words))
        talk = math.log1p(min(self.talk, MOST_TALK))
        fainter = self.quietest_player / level / self.limits.stirring
        return {
            "voice": float(self._voice(span).mean()),
            "whole": float(energy[span.start : span.stop + 4].sum() / (energy.sum() + 1e-20)),
            "clear": math.log(min(clear, 20)),
            "talk": talk,
            "far_talk": talk * math.log(max(fainter, 1)),
        }

    def _voice(self, span: slice) -> Audio:
        return np.append(self.voice, self.voice[-1])[span.start + 1 : span.stop + 2]  # It lags.

    def _is_spoken(self, word: Word) -> bool:
        limits, loudest = self.limits, self.levels.max()
        near_the_room = min(loudest / 2, limits.audible * self.room)
        faintest = max(limits.faintest(loudest, self.behind), near_the_room)
        return (
            self.level([word]) > faintest
            and self._voice(_span([word])).max(initial=0) > limits.voice
            and self.over_echo([word]) > limits.over_echo
        )


def _span(words: list[Word]) -> slice:
    return slice(int(words[0].start / FRAME_SECONDS), int(words[-1].end / FRAME_SECONDS) + 1)
