"""The optimiser updates the TDNN-F blocks' matrices with Muon, and all other weights with Adam.

Muon learns more in a step than Adam does. PyTorch's own Muon needs bfloat16, which CPUs may lack.
"""

import torch
from torch import nn

HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # It doubles the pace.
LARGEST_GRADIENT_NORM = 2.0
WEIGHT_DECAY = 0.04
MOMENTUM = 0.95
NEW_GRADIENT_SHARE = 0.05  # This is what `MOMENTUM` leaves.
ADAM_UPDATE_RMS = 0.2  # Muon's updates are scaled to this, so that one learning rate suits both.
NEWTON_SCHULZ_STEPS = 4
# These are the coefficients of Muon's quintic polynomial.
LINEAR_TERM = 3.4445
CUBIC_TERM = -4.775
QUINTIC_TERM = 2.0315


def decay_factor(step: int, steps: int) -> float:
    """Returns a factor for the learning rate, which falls in a straight line from 1.41 to 0.01.

    Capped at 1, it holds the rate for the first three tenths of the steps.
    """
    return 0.01 + 1.4 * (1 - step / steps)


class MuonWithAdam:
    """This optimiser gives the matrices in `blocks` to Muon, and the rest of `network` to Adam."""

    def __init__(self, network: nn.Module, blocks: nn.Module) -> None:
        self._network = network
        matrices = [weights for weights in blocks.parameters() if weights.ndim == 2]
        self._momenta = {matrix: torch.zeros_like(matrix) for matrix in matrices}
        others = [weights for weights in network.parameters() if weights not in self._momenta]
        self._adam = torch.optim.Adam(others)

    def minimise(self, loss: torch.Tensor, *, adam_rate: float, muon_rate: float) -> None:
        """Backpropagates the loss, clips the gradient, and takes one step."""
        self._network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), LARGEST_GRADIENT_NORM)
        self._adam.param_groups[0]["lr"] = adam_rate
        self._adam.step()
        self._muon_step(muon_rate)

    @torch.no_grad()
    def _muon_step(self, rate: float) -> None:
        """Steps along the orthogonalised Nesterov momentum, with decoupled weight decay."""
        for matrix, momentum in self._momenta.items():
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, NEW_GRADIENT_SHARE)
            nesterov = matrix.grad.lerp(momentum, MOMENTUM)
            step_size = rate * ADAM_UPDATE_RMS * max(matrix.shape) ** 0.5
            matrix.mul_(1 - rate * WEIGHT_DECAY)
            matrix.sub_(_orthogonalised(nesterov), alpha=step_size)


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Brings all of a matrix's singular values near to 1, by Newton-Schulz iteration."""
    rows, columns = matrix.shape
    if rows > columns:  # The Gram matrix is smaller the other way round.
        return _orthogonalised(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-9)
    with torch.autocast("cpu", enabled=HAS_BFLOAT16):
        for _ in range(NEWTON_SCHULZ_STEPS):
            gram = matrix @ matrix.T
            higher_terms = QUINTIC_TERM * gram @ gram + CUBIC_TERM * gram
            matrix = LINEAR_TERM * matrix + higher_terms @ matrix
    return matrix
