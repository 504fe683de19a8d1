"""An endless supply of training examples: a few seconds of speech in a noisy, echoing room."""

import numpy as np
import torch
from numpy.random import Generator

from training import kaldi, lexicon, microphones
from training.corpus import Audio
from training.features import BANDS, HOP, WINDOW, log_mel
from training.network import SUBSAMPLING
from training.pieces import Frames, Piece, Pools
from training.surroundings import Surroundings

FRAMES = 300
# Each source's share of the examples, and how far its voices may be warped towards a small child's.
SOURCES = {
    "child": (0.15, 1.22),
    "child words": (0.10, 1.22),
    "adult": (0.16, 1.35),
    "adult words": (0.07, 1.35),
    "command": (0.08, 1.3),
    "kokoro": (0.31, 1.35),
    "plain-synthetic": (0.13, 1.35),
}
MANNERS = {"plain": 0.53, "raised": 0.24, "shouted": 0.13, "whispered": 0.10}
WARP_WHEN_HIGH = 1.1
STUTTERS, TALK_BEHIND = (
    0.07,
    0.2,
)  # The detector gets neither: it can't look ahead, or tell who plays.
AMONG_EVENTS = 0.22  # The share of examples in which cries, coughs and clatter take turns too.
IS_VOWEL = np.array([sound in lexicon.VOWELS for sound in kaldi.SOUNDS])


def gap(frames: int) -> Piece:
    return Piece.wordless(np.zeros(frames * HOP, np.float32))


def _smooth_noise(rng: Generator, rows: int, columns: int) -> torch.Tensor:
    knots = torch.tensor(rng.normal(size=(1, 1, rows, columns)), dtype=torch.float32)
    size = (FRAMES, BANDS)
    return torch.nn.functional.interpolate(knots, size, mode="bilinear", align_corners=True)[0, 0]


def any_warp(pool: tuple[str, str], rng: Generator) -> float:
    source, manner = pool
    highest = WARP_WHEN_HIGH if manner in ("raised", "shouted") else SOURCES[source][1]
    return rng.uniform(0.9, highest)


def as_heard(audio: Audio, places: Frames, warp: float, rng: Generator) -> torch.Tensor:
    # The recogniser sets the level, so a voice well below it is somebody else's.
    features = log_mel(audio * 10 ** rng.uniform(3, 3.7), places, round(warp, 2))
    features += 0.7 * _smooth_noise(rng, 1, 7)  # The microphone's colour.
    if rng.random() < 0.1:  # The echo canceller turns some pitches down for a moment.
        features -= (2 * _smooth_noise(rng, 20, 8)).clamp(0, 3)
    if rng.random() < 0.1:
        features = microphones.pumped(features, rng)
    hidden = rng.integers(BANDS)
    features[:, hidden : hidden + rng.integers(6)] = features.mean(1, keepdim=True)
    return features


class Examples:
    def __init__(self, pools: Pools, surroundings: Surroundings) -> None:
        self._pools, self.surroundings = pools, surroundings

    def pool(self, rng: Generator) -> tuple[str, str]:
        source = rng.choice(list(SOURCES), p=[share for share, _ in SOURCES.values()])
        return source, rng.choice(list(MANNERS), p=list(MANNERS.values()))

    def speech(
        self,
        rng: Generator,
        pool: tuple[str, str],
        frames: int,
        longest_gap: int,
        stutters: float = 0,
    ) -> Piece:
        """Pieces one after another, to that length."""
        event_share = 0.5 if rng.random() < AMONG_EVENTS else 0
        parts: list[Piece] = []
        while sum(map(len, parts)) < frames:
            pieces = self.surroundings.events if rng.random() < event_share else self._pools[pool]
            piece = pieces[rng.integers(len(pieces))]
            if not parts and len(piece) > max(frames // 2, 80):  # Or ends would seldom be heard.
                parts.append(piece.cut(rng.integers(len(piece) - 50), len(piece)))
                continue
            piece = piece.stuttered(rng) if rng.random() < stutters else piece
            louder = piece.audio * np.float32(10 ** rng.uniform(-0.15, 0.15))
            parts.append(gap(rng.integers(longest_gap) + 15 * ("words" in pool[0])))
            parts.append(Piece(louder, piece.sounds, piece.starts))
        return Piece.joined(parts).cut(0, frames)

    def _paced(self, rng: Generator, pool: tuple[str, str]) -> tuple[Piece, Frames]:
        """Speech, and the sample at which each frame starts. Toddlers draw out their vowels."""
        slower = rng.uniform(1.3, 2.5) if rng.random() < 0.18 else rng.uniform(0.87, 1.3)
        vowels = rng.uniform(1.2, 2.2) if rng.random() < 0.15 else 1
        speech = self.speech(rng, pool, int(FRAMES / slower) + 5, int(45 / slower), STUTTERS)
        ends = np.cumsum(slower * np.where(IS_VOWEL[speech.sounds], vowels, 1))
        places = np.interp(np.arange(FRAMES), [0, *ends], np.arange(len(speech) + 1) * HOP)
        return speech, places.astype(np.int64)

    def _example(self, rng: Generator) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        pool = self.pool(rng)
        speech, places = self._paced(rng, pool)
        audio = self.surroundings.around(speech.audio, rng, TALK_BEHIND)
        features = as_heard(audio, places, any_warp(pool, rng), rng)
        centres = (places[::SUBSAMPLING] + WINDOW // 2) // HOP
        sounds = speech.sounds[centres]
        begun = np.diff(np.cumsum(speech.starts)[centres], prepend=0) > 0
        starts = (np.diff(sounds, prepend=-1) != 0) | (begun & (sounds > 0))
        return features, torch.from_numpy(sounds), torch.from_numpy(starts)

    def batch(self, rng: Generator, size: int) -> list[torch.Tensor]:
        """Features, and for each output frame its sound and whether that sound starts there."""
        examples = [self._example(rng) for _ in range(size)]
        return [torch.stack(column) for column in zip(*examples, strict=True)]
