"""Turns a word into numbers that are alike whenever it is said again, and compares them.

Taught words are kept as these numbers, so neither the weights nor their input may ever change.
"""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from offline_voice.sound.audio import HEARING_RATE, Audio, frames

WEIGHTS = Path(__file__).with_name("embedder.npz")  # From `training/embedder.py`.
BANDS, WINDOW, HOP, LOWEST_HZ, HIGHEST_HZ, PEAK = 40, 400, 160, 20, 7600, 5000
SUBSAMPLING, REACH, WIDTH = 3, (1, 1, 1, 1, 2, 2, 2), 64
LONGEST = 2.2  # Seconds of a word.
STEP_SECONDS = SUBSAMPLING * HOP / HEARING_RATE
HERTZ = np.fft.rfftfreq(512, 1 / HEARING_RATE)
_TAPER = np.hanning(WINDOW) ** 0.85

Shape = Audio  # For each step, a direction of length one, and then how surely it is of a word.


def mel_bands(hertz: Audio) -> Audio:
    """Kaldi's triangles, as a column for each band."""
    edges = np.linspace(np.log1p(LOWEST_HZ / 700), np.log1p(HIGHEST_HZ / 700), BANDS + 2)
    bands = [np.interp(np.log1p(hertz / 700), edges[n : n + 3], (0, 1, 0)) for n in range(BANDS)]
    return np.array(bands, np.float32).T


_BANDS = mel_bands(HERTZ)


@cache
def layers() -> list[Audio]:
    with np.load(WEIGHTS) as stored:
        return [layer.astype(np.float32) for layer in stored.values()]


@cache
def fingerprint() -> str:
    return hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()[:16]


def _log_mel(audio: Audio) -> Audio:
    audio = audio * PEAK / max(frames(audio).std(axis=1).max(), 1e-5)
    windows = np.lib.stride_tricks.sliding_window_view(audio, WINDOW)[::HOP]
    emphasised = windows - 0.97 * np.column_stack([windows[:, 0], windows[:, :-1]])
    power = np.abs(np.fft.rfft(emphasised * _TAPER, 512)) ** 2 + WINDOW  # In place of dither.
    return np.asarray(np.log(power.astype(np.float32) @ _BANDS))


def shape(audio: Audio) -> Shape:
    remaining = iter(layers())

    def affine(rows: Audio, *offsets: int, every: int = 1) -> Audio:
        places = (np.arange(0, len(rows), every)[:, None] + offsets).clip(0, len(rows) - 1)
        layer = next(remaining)
        return np.asarray(rows[places].reshape(len(places), -1) @ layer[:-1] + layer[-1])

    fine = affine(_log_mel(audio), -2, -1, 0, 1, 2, every=SUBSAMPLING).clip(0)
    rows = affine(fine, -1, 0, 1).clip(0)
    for reach in REACH:
        rows = rows + affine(affine(rows, -reach, 0), 0, reach).clip(0)
    way, weight = np.split(affine(rows, 0), [-1], axis=1)
    return np.hstack([way / np.linalg.norm(way, axis=1)[:, None], (1 + np.tanh(weight / 2)) / 2])


class Found(NamedTuple):
    shape: Shape
    start: float
    end: float
    blur: float


def find_word(audio: Audio) -> Found | None:
    """None for a cough or a clatter, and for a sentence."""
    weights = (steps := shape(audio))[:, -1]
    if not len(sure := np.flatnonzero(weights > 0.5)):
        return None
    first, end = max(sure[0] - 1, 0), sure[-1] + 2
    blur = float((weights * (1 - weights)).sum() / weights.sum())
    found = Found(steps[first:end], first * STEP_SECONDS, end * STEP_SECONDS, blur)
    return found if found.end - found.start <= LONGEST else None


def distances(heard: Shape, examples: Sequence[Shape]) -> Audio:
    """To each example, with time warped either way. From nought to about one."""
    padded = np.zeros((len(examples), max(map(len, examples)), heard.shape[1]), np.float32)
    for room, example in zip(padded, examples, strict=True):
        room[: len(example)] = example
    costs: Audio = np.subtract(1, padded[..., :-1] @ heard[:, :-1].T)
    costs[~padded.any(axis=2)] = 9  # No way leads past an example's end.
    ways = _warped(costs, padded[..., -1]), _warped(costs.swapaxes(1, 2), heard[None, :, -1])
    return np.asarray(np.mean(ways, axis=0))


def _warped(costs: Audio, weights: Audio) -> Audio:
    """The mean cost of the best way down each table, moving on by up to two columns in a row."""
    best = np.zeros((len(costs), costs.shape[2] + 2), np.float32)
    for row in (costs * weights[..., None]).swapaxes(0, 1):
        best[:, 2:] = row + np.minimum(np.minimum(best[:, 2:], best[:, 1:-1]), best[:, :-2])
        best[:, :2] = np.inf
    return np.asarray(best.min(axis=1) / weights.sum(axis=1))
