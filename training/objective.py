"""Lattice-free MMI: make the sounds that were said likelier than any other string of sounds."""

import itertools

import numpy as np
import torch
from torch.nn import functional

from training.align import Aligned
from training.kaldi import SOUNDS

TOLERANCE = 2  # Frames by which the network may move a boundary of the alignment.
FRAME_WEIGHT = 0.25  # Plain frame-by-frame training, mixed in, keeps the scores smooth.


def sound_bigram(aligned: list[Aligned]) -> torch.Tensor:
    """The chance of each sound (column) after each other (row)."""
    counts = torch.ones(len(SOUNDS), len(SOUNDS)).numpy()
    for utterance in aligned:
        for pair in itertools.pairwise(utterance.sounds()):
            counts[pair] += 1
    return torch.tensor(counts / counts.sum(1, keepdims=True))


def _log_total(follows: torch.Tensor, likelihoods: torch.Tensor) -> torch.Tensor:
    """The summed likelihood of all paths. `likelihoods` is batch, frame, sound, (first, later).

    Its gradient comes from a backward pass in NumPy, which is far quicker than PyTorch's own.
    """
    moves = follows.numpy()
    first, later = likelihoods.detach().permute(3, 1, 0, 2).contiguous().numpy()
    entering, staying, ahead = (np.ones_like(first) for _ in range(3))
    scales = np.ones_like(first[..., :1])
    for now in range(1, len(first)):
        inside = entering[now - 1] * first[now - 1] + staying[now - 1] * later[now - 1]
        scales[now] = inside.sum(1, keepdims=True)
        staying[now] = inside / scales[now]
        entering[now] = staying[now] @ moves
    for now in range(len(first) - 1, 0, -1):
        ahead[now - 1] = (ahead[now] * first[now]) @ moves.T + ahead[now] * later[now]
        ahead[now - 1] /= scales[now]
    around = torch.from_numpy(np.stack([entering * ahead, staying * ahead])).permute(2, 1, 3, 0)
    through = (around * likelihoods).sum((2, 3)).log()  # The same total, seen from each frame.
    return (through - through.detach()).sum() + through[:, -1].detach().sum() + np.log(scales).sum()


def loss(
    scores: torch.Tensor, sounds: torch.Tensor, starts: torch.Tensor, bigram: torch.Tensor
) -> torch.Tensor:
    scores = scores.unflatten(2, (len(SOUNDS), 2))
    likelihoods = scores.exp().double()
    anything = _log_total(bigram.double(), likelihoods)

    place = starts.cumsum(1) - 1  # Which of the example's sounds each frame belongs to.
    count = int(place.max()) + 1
    said = torch.zeros(len(place), count, dtype=torch.long).scatter(1, place, sounds)
    exactly = functional.one_hot(place, count).transpose(1, 2).double()
    nearly = functional.max_pool1d(exactly, 2 * TOLERANCE + 1, 1, TOLERANCE)
    nearly[:, :, [0, -1]] = exactly[:, :, [0, -1]]
    in_order = likelihoods.gather(2, said[:, None, :, None].expand(-1, place.shape[1], -1, 2))
    next_only = torch.ones(count - 1).double().diag(1)
    right = _log_total(next_only, in_order * nearly.transpose(1, 2)[..., None])

    # Scores are likelihoods, so guessing a frame's sound needs the sounds' frequencies too.
    prior = (sounds.flatten().bincount(minlength=len(SOUNDS)) + 20).log()
    guesses = (scores.logsumexp(3) + prior).flatten(0, 1)
    by_frame = functional.cross_entropy(guesses, sounds.flatten())
    return (anything - right) / sounds.numel() + FRAME_WEIGHT * by_frame + 1e-4 * (scores**2).mean()
