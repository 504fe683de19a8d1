"""The word embedder's loss draws two takes of a word together, and pushes other words away.

It has four terms. Two are contrastive: one over whole words, which are compared by dynamic time
warping (DTW), and one over single steps. A third teaches where in the audio a word lies, and the
fourth is an auxiliary phone classifier. A step is one output frame of the network.
"""

import torch
from torch.nn import functional

from training.kaldi import PHONES, SILENCE_INDEX
from training.network import SUBSAMPLING
from training.word_pairs import NON_WORD_ID, SLOT_FRAMES, SLOTS_PER_ROW, WordPairBatch

STEPS_PER_SLOT = SLOT_FRAMES // SUBSAMPLING
SAME_WORD_THRESHOLD = 0.45  # Two takes of a word should lie nearer together than this.
THRESHOLD_OFFSETS = torch.tensor([-0.05, 0, 0.05])  # Each `PairKind` moves the threshold so far.
# These are inverse temperatures, which turn distances into logits.
WORD_SHARPNESS = 25
STEP_SHARPNESS = 10
IMPOSSIBLE_LOGIT = -100
LOWEST_STEP_WEIGHT = 1e-3
LONGEST_DTW_MOVE = 2  # For one step of a word, the path moves on by up to this many in the other.


def embedder_loss(
    embeddings: torch.Tensor, phone_logits: torch.Tensor, batch: WordPairBatch
) -> torch.Tensor:
    """Returns the loss for a batch, given the network's two outputs for it.

    At each step, an embedding is a direction and then the log odds that the step is in a word.
    """
    embeddings = _by_take_and_word(embeddings)
    phone_logits = _by_take_and_word(phone_logits)
    phones = _by_take_and_word(batch.phones)

    is_speech = phones != SILENCE_INDEX
    presence_loss = functional.binary_cross_entropy_with_logits(
        embeddings[..., -1], is_speech.float()
    )
    # A phone that is played backwards is a class of its own.
    is_reversed_speech = batch.is_backwards[:, None] & is_speech
    phones = torch.where(is_reversed_speech, phones + len(PHONES), phones)
    phone_loss = functional.cross_entropy(phone_logits.flatten(0, 2), phones.flatten())

    is_word = batch.word_ids != NON_WORD_ID
    embeddings = embeddings[:, is_word]
    directions = functional.normalize(embeddings[..., :-1], dim=3)
    step_weights = embeddings[..., -1].sigmoid() + LOWEST_STEP_WEIGHT
    costs = _cosine_distances(directions)
    word_loss = _word_loss(costs, step_weights, batch.word_ids[is_word], batch.kinds[is_word])
    contrastive_loss = word_loss + _step_loss(costs, phones[:, is_word])
    return presence_loss + (phone_loss + contrastive_loss) / 2


def _by_take_and_word(rows: torch.Tensor) -> torch.Tensor:
    """Rearranges rows by steps into two takes by words by steps. Any later dimensions stay."""
    slots = rows[:, : SLOTS_PER_ROW * STEPS_PER_SLOT].unflatten(1, (SLOTS_PER_ROW, -1))
    by_take = slots.unflatten(0, (-1, 2)).transpose(0, 1)
    return by_take.flatten(1, 2)


def _cosine_distances(directions: torch.Tensor) -> torch.Tensor:
    """Returns the costs: the distance from each step of each first take to each of each second.

    `costs[i, j, a, b]` compares step i of word a's first take with step j of word b's second.
    """
    first_takes, second_takes = directions
    similarities = torch.einsum("aid,bjd->ijab", first_takes, second_takes)
    return (1 - similarities).contiguous()


def _word_loss(
    costs: torch.Tensor, step_weights: torch.Tensor, word_ids: torch.Tensor, kinds: torch.Tensor
) -> torch.Tensor:
    """Wants each word's takes nearer together than the threshold, and other words beyond both."""
    first_to_second = _dtw_distances(costs, step_weights[0].T[:, :, None])
    second_to_first = _dtw_distances(costs.transpose(0, 1), step_weights[1].T[:, None])
    distances = (first_to_second + second_to_first) / 2
    logits = WORD_SHARPNESS * (SAME_WORD_THRESHOLD - distances)  # They are 0 at the threshold.

    positives = logits.diagonal() + WORD_SHARPNESS * THRESHOLD_OFFSETS[kinds]
    is_same_word = word_ids[:, None] == word_ids
    negatives = logits.masked_fill(is_same_word, IMPOSSIBLE_LOGIT)
    # Log-sum-exp is a soft maximum, here for each second take and then for each first take.
    hardest_negatives = torch.stack([negatives.logsumexp(0), negatives.logsumexp(1)])

    violations = (
        hardest_negatives - positives,  # Another word is nearer than the word's own second take.
        -positives,  # The second take lies beyond the threshold.
        hardest_negatives,  # Another word lies within the threshold.
    )
    return torch.stack([functional.softplus(violation).mean() for violation in violations]).sum()


def _dtw_distances(costs: torch.Tensor, step_weights: torch.Tensor) -> torch.Tensor:
    """Returns the weighted mean cost of the best DTW path for every two words, as the game does.

    The path visits each step along the first dimension of `costs`, and `step_weights` weighs those
    steps. It may start and end anywhere along the second dimension.
    """
    weighted = costs * step_weights[:, None]
    path = _best_dtw_path(weighted)
    return weighted.gather(1, path).sum((0, 1)) / step_weights.sum(0)


@torch.no_grad()
def _best_dtw_path(costs: torch.Tensor) -> torch.Tensor:
    """Returns the column that the cheapest path takes in each row, by dynamic programming.

    Finding the path without gradients, and then reading its costs, is far quicker to differentiate.
    """
    # Columns of infinite cost on the left spare the first columns a special case.
    margin = LONGEST_DTW_MOVE
    totals = functional.pad(costs, (0, 0, 0, 0, margin, 0), value=torch.inf)
    for row in range(1, len(totals)):
        above = totals[row - 1]
        by_staying = above[2:]
        by_one_step = above[1:-1]
        by_two_steps = above[:-2]
        totals[row, margin:] += by_staying.minimum(by_one_step).minimum(by_two_steps)

    # Backtrack from the cheapest end.
    moves = torch.arange(LONGEST_DTW_MOVE + 1)[:, None, None]
    column = totals[-1].argmin(0, keepdim=True)
    columns = [column]
    for row in reversed(range(len(totals) - 1)):
        best_move = totals[row].gather(0, column - moves).argmin(0, keepdim=True)
        column = column - best_move
        columns.append(column)
    return torch.stack(columns[::-1]) - margin


def _step_loss(costs: torch.Tensor, phones: torch.Tensor) -> torch.Tensor:
    """Wants each step nearer to the same phone in its word's other take than to any other phone.

    This is the InfoNCE loss, taken from the first takes' side and from the second takes'.
    """
    first_phones = phones[0].T
    second_phones = phones[1].T
    # Both masks broadcast to the shape of `costs`.
    same_phone_mask = first_phones[:, None, :, None] == second_phones[:, None]
    same_word_mask = torch.eye(phones.shape[1], dtype=torch.bool)
    positive_mask = same_phone_mask & same_word_mask
    negative_mask = ~same_phone_mask
    similarities = (-STEP_SHARPNESS * costs).exp()

    def loss_from_one_side(own_phones: torch.Tensor, other_dims: tuple[int, int]) -> torch.Tensor:
        positives = (similarities * positive_mask).sum(other_dims)
        negatives = (similarities * negative_mask).sum(other_dims)
        losses = (negatives / (positives + 1e-12)).log1p()
        is_scored = (own_phones != SILENCE_INDEX) & (positives > 0)
        return losses[is_scored].mean()

    from_first_takes = loss_from_one_side(first_phones, other_dims=(1, 3))
    from_second_takes = loss_from_one_side(second_phones, other_dims=(0, 2))
    return torch.stack([from_first_takes, from_second_takes]).mean()
