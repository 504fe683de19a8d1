"""These functions make the random choices that data augmentation needs again and again."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from training.signals import Signal, gain_from_db

Item = TypeVar("Item")


def pick(rng: Generator, items: Sequence[Item]) -> Item:
    """Returns any one item. `rng.choice` would first turn them all into an array."""
    return items[int(rng.integers(len(items)))]


def pick_by_share(rng: Generator, shares: Mapping[Item, float]) -> Item:
    """Returns one key, with its value as the probability. The values must add up to 1."""
    index = rng.choice(len(shares), p=list(shares.values()))
    return list(shares)[index]


def random_gain(rng: Generator, quietest_db: float, loudest_db: float) -> np.float32:
    """Returns a factor for an amplitude, drawn evenly on the decibel scale."""
    return np.float32(gain_from_db(rng.uniform(quietest_db, loudest_db)))


def excerpt(rng: Generator, audio: Signal, length: int) -> Signal:
    """Returns `length` samples from anywhere in audio that is longer than that."""
    start = rng.integers(len(audio) - length)
    return audio[start : start + length]


def looped_excerpt(rng: Generator, audio: Signal, length: int) -> Signal:
    """Returns `length` samples from anywhere in the audio, which repeats as often as needed."""
    rotated = np.roll(audio, rng.integers(len(audio)))
    return np.resize(rotated, length)
