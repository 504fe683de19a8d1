"""The training loop."""

import time

import torch

from training.examples import Examples
from training.network import Network
from training.objective import loss

BATCH = 20
WEIGHT_DECAY = 0.04


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    """Evens out a matrix's singular values, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix


@torch.no_grad()
def _muon_step(momenta: dict[torch.Tensor, torch.Tensor], rate: float) -> None:
    """Muon learns more per step than Adam. PyTorch's own uses bfloat16, which many CPUs lack."""
    for weights, momentum in momenta.items():
        assert weights.grad is not None
        momentum.lerp_(weights.grad, 0.05)
        update = _orthogonal(weights.grad.lerp(momentum, 0.95))
        weights.mul_(1 - rate * WEIGHT_DECAY)
        weights.sub_(update, alpha=rate * 0.2 * max(weights.shape) ** 0.5)


def train(
    network: Network, examples: Examples, bigram: torch.Tensor, steps: int, peak_rate: float
) -> None:
    torch.set_flush_denormal(True)
    network.train()
    momenta: dict[torch.Tensor, torch.Tensor] = {
        weights: torch.zeros_like(weights)
        for weights in network.blocks.parameters()
        if weights.ndim == 2
    }
    adam = torch.optim.Adam([weights for weights in network.parameters() if weights not in momenta])
    began, recent = time.monotonic(), []
    for step in range(1, steps + 1):
        rate = peak_rate * min(step / 150, 1, 0.01 + 1.4 * (1 - step / steps))
        adam.param_groups[0]["lr"] = rate
        features, sounds, starts = examples.batch(BATCH)
        cost = loss(network(features), sounds, starts, bigram)
        network.zero_grad()
        torch.autograd.backward(cost)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        adam.step()
        _muon_step(momenta, rate)
        recent.append(cost.item())
        if step % 250 == 0:
            minutes = (time.monotonic() - began) / 60
            print(f"step {step}: loss {sum(recent) / 250:.3f}, {minutes:.1f} min", flush=True)
            recent.clear()
    network.eval()
