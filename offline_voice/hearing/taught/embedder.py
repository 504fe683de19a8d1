"""The word embedder turns a spoken word into numbers that are alike whenever it is said again.

It is a time-delay neural network (TDNN) over log mel spectra. Two embeddings are compared by
dynamic time warping (DTW). Taught words are stored as embeddings, with no audio, so neither the
weights nor their input may ever change.
"""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from offline_voice.sound.audio import HEARING_RATE, Audio, frames

WEIGHTS = Path(__file__).with_name("embedder.npz")  # training/embedder.py writes such a file.

# The input is Kaldi's log mel filter bank, with a window of 25 ms every 10 ms.
MEL_BANDS = 40
LOWEST_HZ = 20
HIGHEST_HZ = 7600
WINDOW_SAMPLES = 400
HOP_SAMPLES = 160
FFT_SAMPLES = 512
FFT_BINS_HZ = np.fft.rfftfreq(FFT_SAMPLES, 1 / HEARING_RATE)
PRE_EMPHASIS = 0.97
PCM_PEAK_LEVEL = 5000  # The loudest frame is brought to this level, on the 16-bit scale.
DITHER_POWER = WINDOW_SAMPLES  # This is added to each bin, in place of Kaldi's random dither.
_POVEY_WINDOW = np.hanning(WINDOW_SAMPLES) ** 0.85

# The network's output has one step for every three windows.
SUBSAMPLING = 3
STEP_SECONDS = SUBSAMPLING * HOP_SAMPLES / HEARING_RATE
BLOCK_CONTEXT_STEPS = (1, 1, 1, 1, 2, 2, 2)  # Each residual block looks so far back and ahead.
EMBEDDING_WIDTH = 64

LONGEST_WORD_SECONDS = 2.2
IN_A_WORD_PROBABILITY = 0.5
PADDING_COST = 9  # A real step costs 2 at most, so no DTW path leads past an example's end.

# An embedding has a row for each step. The row's last number is the probability that the step is
# part of a word. The others are a vector of length 1, whose direction stands for the speech sound.
Embedding = Audio


class EmbeddedWord(NamedTuple):
    """This is the one word that was found in an utterance."""

    embedding: Embedding
    start_seconds: float
    end_seconds: float
    # This is 0 if every step is clearly in or out of the word. Echo and noise raise it towards 1.
    boundary_uncertainty: float


def word_probabilities(embedding: Embedding) -> Audio:
    """Returns the probability that each step is part of a word."""
    return embedding[:, -1]


@cache
def layers() -> list[Audio]:
    """Loads the network's layers in order. Each is a weight matrix, with the bias as a last row."""
    with np.load(WEIGHTS) as stored:
        return [layer.astype(np.float32) for layer in stored.values()]


@cache
def fingerprint() -> str:
    """Returns a hash of the weights. A taught word can be read only by the same weights."""
    return hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()[:16]


def find_word(audio: Audio) -> EmbeddedWord | None:
    """Embeds an utterance and trims it to its word. A cough, a clatter or a sentence gives None."""
    embedding = embed(audio)
    in_a_word = word_probabilities(embedding)
    word_steps = np.flatnonzero(in_a_word > IN_A_WORD_PROBABILITY)
    if len(word_steps) == 0:
        return None
    # One step is kept on either side of the word.
    start = max(word_steps[0] - 1, 0)
    end = word_steps[-1] + 2
    start_seconds = start * STEP_SECONDS
    end_seconds = end * STEP_SECONDS
    if end_seconds - start_seconds > LONGEST_WORD_SECONDS:
        return None
    boundary_uncertainty = float((in_a_word * (1 - in_a_word)).sum() / in_a_word.sum())
    return EmbeddedWord(embedding[start:end], start_seconds, end_seconds, boundary_uncertainty)


def embed(audio: Audio) -> Embedding:
    """Runs the network: two convolutions, the residual blocks, and an output layer."""
    layer = iter(layers())
    hidden = _relu(_time_delay(next(layer), _log_mel(audio), (-2, -1, 0, 1, 2), SUBSAMPLING))
    hidden = _relu(_time_delay(next(layer), hidden, (-1, 0, 1)))
    for context in BLOCK_CONTEXT_STEPS:
        bottleneck = _time_delay(next(layer), hidden, (-context, 0))
        hidden = hidden + _relu(_time_delay(next(layer), bottleneck, (0, context)))
    output = _time_delay(next(layer), hidden, (0,))

    directions = output[:, :-1]
    unit_directions = directions / np.linalg.norm(directions, axis=1)[:, None]
    log_odds = output[:, -1:]
    in_a_word = (1 + np.tanh(log_odds / 2)) / 2  # This is the sigmoid.
    return np.hstack([unit_directions, in_a_word])


def _time_delay(layer: Audio, rows: Audio, offsets: tuple[int, ...], stride: int = 1) -> Audio:
    """Applies one TDNN layer, which is a convolution over time, to every `stride`th row.

    Each output is computed from the rows at those offsets. Beyond either end, the end row repeats.
    """
    centres = np.arange(0, len(rows), stride)
    neighbours = (centres[:, None] + offsets).clip(0, len(rows) - 1)
    inputs = rows[neighbours].reshape(len(centres), -1)
    weights = layer[:-1]
    bias = layer[-1]
    return np.asarray(inputs @ weights + bias)


def _relu(values: Audio) -> Audio:
    return values.clip(0)


def mel_bands(frequencies_hz: Audio) -> Audio:
    """Returns Kaldi's triangular mel filters, with a row for each frequency and a column a band."""
    edges = np.linspace(_mel(LOWEST_HZ), _mel(HIGHEST_HZ), MEL_BANDS + 2)
    mels = _mel(frequencies_hz)
    triangles = [np.interp(mels, edges[band : band + 3], (0, 1, 0)) for band in range(MEL_BANDS)]
    return np.array(triangles, np.float32).T


def _mel(hertz: float | Audio) -> Audio:
    """Converts to the mel scale, without its constant factor, which would cancel out."""
    return np.asarray(np.log1p(hertz / 700))


_MEL_FILTERS = mel_bands(FFT_BINS_HZ)


def _log_mel(audio: Audio) -> Audio:
    """Returns the log mel spectrum of each window, after bringing the sound to a fixed level."""
    peak_level = max(frames(audio).std(axis=1).max(), 1e-5)
    scaled = audio * PCM_PEAK_LEVEL / peak_level
    windows = np.lib.stride_tricks.sliding_window_view(scaled, WINDOW_SAMPLES)[::HOP_SAMPLES]
    previous_samples = np.column_stack([windows[:, 0], windows[:, :-1]])
    emphasised = windows - PRE_EMPHASIS * previous_samples
    power = np.abs(np.fft.rfft(emphasised * _POVEY_WINDOW, FFT_SAMPLES)) ** 2 + DITHER_POWER
    return np.asarray(np.log(power.astype(np.float32) @ _MEL_FILTERS))


def distances(heard: Embedding, examples: Sequence[Embedding]) -> Audio:
    """Returns the DTW distance to each example: 0 for the very same, and about 1 for unlike words.

    The cost of pairing two steps is their cosine distance. The result is the mean of aligning the
    example to the heard word, and the heard word to the example.
    """
    most_steps = max(len(example) for example in examples)
    padded = np.zeros((len(examples), most_steps, EMBEDDING_WIDTH), np.float32)
    for index, example in enumerate(examples):
        padded[index, : len(example)] = example

    # The axes are the example, its step, and the heard word's step.
    costs: Audio = np.subtract(1, padded[..., :-1] @ heard[:, :-1].T)
    is_padding = ~padded.any(axis=2)
    costs[is_padding] = PADDING_COST
    example_to_heard = _dtw(costs, row_weights=padded[..., -1])
    heard_to_example = _dtw(costs.swapaxes(1, 2), row_weights=word_probabilities(heard)[None])
    return np.asarray((example_to_heard + heard_to_example) / 2)


def _dtw(costs: Audio, row_weights: Audio) -> Audio:
    """Returns the weighted mean cost of the cheapest path down each of a stack of cost matrices.

    A path takes one cell from every row, and may begin and end in any column. From one row to the
    next, it stays in its column or moves right by one or two.
    """
    weighted_rows = (costs * row_weights[..., None]).swapaxes(0, 1)
    column_count = np.size(costs, axis=2)
    # This holds the cheapest total that ends in each column, after two columns of padding.
    totals = np.zeros((len(costs), 2 + column_count), np.float32)
    for row in weighted_rows:
        from_same_column = totals[:, 2:]
        from_one_back = totals[:, 1:-1]
        from_two_back = totals[:, :-2]
        totals[:, 2:] = row + np.minimum(np.minimum(from_same_column, from_one_back), from_two_back)
        totals[:, :2] = np.inf
    return np.asarray(totals.min(axis=1) / row_weights.sum(axis=1))
