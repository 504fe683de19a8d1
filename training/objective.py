"""The acoustic model's objective is lattice-free maximum mutual information (LF-MMI).

It makes the phones that were said (the numerator) likelier against every string of phones (the
denominator). Each phone is an HMM with one output for its first frame and one for any later frame.
A frame here is one of the network's output frames.
"""

import itertools

import numpy as np
import torch
from torch.nn import functional

from training.align import Alignment
from training.kaldi import PHONES
from training.network import OUTPUTS_PER_PHONE

TOLERANCE_FRAMES = 2  # The network may move a boundary of the alignment this far.
CROSS_ENTROPY_WEIGHT = 0.25  # Frame-level cross-entropy regularisation keeps the scores smooth.
OUTPUT_L2_WEIGHT = 1e-4
PRIOR_SMOOTHING_FRAMES = 20


def phone_bigram(alignments: list[Alignment]) -> torch.Tensor:
    """Returns the probability of each phone (column) after each (row), with add-one smoothing."""
    counts = np.ones((len(PHONES), len(PHONES)), np.float32)
    for alignment in alignments:
        for previous, phone in itertools.pairwise(alignment.phones()):
            counts[previous, phone] += 1
    return torch.tensor(counts / counts.sum(1, keepdims=True))


def lf_mmi_loss(
    scores: torch.Tensor, phones: torch.Tensor, onsets: torch.Tensor, bigram: torch.Tensor
) -> torch.Tensor:
    """Returns the regularised loss for each frame of a batch, on average.

    `scores` is the network's output, and `phones` and `onsets` are the examples' labels.
    """
    scores = scores.unflatten(2, (len(PHONES), OUTPUTS_PER_PHONE))
    likelihoods = scores.exp().double()
    denominator = _log_likelihood_of_all_paths(bigram.double(), likelihoods)
    numerator = _log_likelihood_of_the_transcript(likelihoods, phones, onsets)
    cross_entropy = _frame_cross_entropy(scores, phones)
    return (
        (denominator - numerator) / phones.numel()
        + CROSS_ENTROPY_WEIGHT * cross_entropy
        + OUTPUT_L2_WEIGHT * (scores**2).mean()
    )


def _log_likelihood_of_the_transcript(
    likelihoods: torch.Tensor, phones: torch.Tensor, onsets: torch.Tensor
) -> torch.Tensor:
    """Sums over the paths that say the right phones in order, each near its aligned time.

    The states of this HMM are the positions in an example's transcript of phones.
    """
    examples, frames = phones.shape
    positions = onsets.cumsum(1) - 1  # The alignment puts each frame at one position.
    length = int(positions.max()) + 1
    transcripts = torch.zeros(examples, length, dtype=torch.long).scatter(1, positions, phones)

    # Both masks are batch by positions by frames. Max pooling widens each phone's stretch of time.
    aligned_mask = functional.one_hot(positions, length).transpose(1, 2).double()
    allowed_mask = functional.max_pool1d(
        aligned_mask, kernel_size=2 * TOLERANCE_FRAMES + 1, stride=1, padding=TOLERANCE_FRAMES
    )
    first_and_last = [0, -1]  # Every path must cover the whole transcript.
    allowed_mask[:, :, first_and_last] = aligned_mask[:, :, first_and_last]

    phone_at_position = transcripts[:, None, :, None].expand(-1, frames, -1, OUTPUTS_PER_PHONE)
    by_position = likelihoods.gather(2, phone_at_position)
    allowed = by_position * allowed_mask.transpose(1, 2)[..., None]
    only_to_the_next_position = torch.ones(length - 1).double().diag(1)
    return _log_likelihood_of_all_paths(only_to_the_next_position, allowed)


def _frame_cross_entropy(scores: torch.Tensor, phones: torch.Tensor) -> torch.Tensor:
    """Scores each frame by itself. Adding the log prior turns likelihoods into posteriors."""
    counts = phones.flatten().bincount(minlength=len(PHONES))
    log_prior = (counts + PRIOR_SMOOTHING_FRAMES).log()
    logits = (scores.logsumexp(3) + log_prior).flatten(0, 1)
    return functional.cross_entropy(logits, phones.flatten())


def _log_likelihood_of_all_paths(
    transitions: torch.Tensor, likelihoods: torch.Tensor
) -> torch.Tensor:
    """Returns the log of the summed likelihood of all paths through an HMM, over a whole batch.

    `transitions` is states by next states. `likelihoods` is batch by frames by states by outputs.
    Autograd is slow through a loop over frames, so the loop runs in NumPy, and the gradient comes
    from an expression that has the same one.
    """
    weights, scales = _forward_backward(transitions.numpy(), likelihoods.detach())
    # Each frame gives the same scaled total, whose gradient is the right one for that frame.
    totals = (weights * likelihoods).sum((2, 3)).log()
    gradient_only = (totals - totals.detach()).sum()  # Its value is zero.
    return gradient_only + totals[:, -1].detach().sum() + np.log(scales).sum()


def _forward_backward(
    transitions: np.ndarray, likelihoods: torch.Tensor
) -> tuple[torch.Tensor, np.ndarray]:
    """Runs the forward-backward algorithm, with each frame rescaled so that nothing underflows.

    It returns the weight of all paths through each of `likelihoods`, leaving out that likelihood
    itself, and the scale that was divided out at each frame.
    """
    # From here on, each array is frames by batch by states.
    first, later = likelihoods.permute(3, 1, 0, 2).contiguous().numpy()
    frames = len(first)

    # The forward probabilities (alpha) are of entering a state at a frame, and of staying in it.
    entering = np.ones_like(first)
    staying = np.ones_like(first)
    scales = np.ones_like(first[..., :1])
    for frame in range(1, frames):
        before = frame - 1
        in_state = entering[before] * first[before] + staying[before] * later[before]
        scales[frame] = in_state.sum(1, keepdims=True)
        staying[frame] = in_state / scales[frame]
        entering[frame] = staying[frame] @ transitions

    # The backward probabilities (beta) are of all that follows a frame.
    backward = np.ones_like(first)
    for frame in reversed(range(1, frames)):
        by_moving_on = (backward[frame] * first[frame]) @ transitions.T
        by_staying = backward[frame] * later[frame]
        backward[frame - 1] = (by_moving_on + by_staying) / scales[frame]

    weights = torch.from_numpy(np.stack([entering * backward, staying * backward]))
    return weights.permute(2, 1, 3, 0), scales
