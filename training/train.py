"""The training loop."""

import os
import time
from pathlib import Path

import numpy as np
import torch
from torch import distributed

from training.examples import Examples
from training.network import Network
from training.objective import loss

WORKERS, BATCH = 2, 16  # Each worker makes a batch, and they average their gradients.
PEAK_RATE, WEIGHT_DECAY = 2.5e-3, 0.04
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # It doubles the pace.


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    """Evens out a matrix's singular values, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-9)
    with torch.autocast("cpu", enabled=HAS_BFLOAT16):
        for _ in range(4):
            gram = matrix @ matrix.T
            matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix


@torch.no_grad()
def muon_step(momenta: dict[torch.Tensor, torch.Tensor], rate: float) -> None:
    """Muon learns more per step than Adam. PyTorch's own needs bfloat16, which CPUs may lack."""
    for weights, momentum in momenta.items():
        assert weights.grad is not None
        momentum.lerp_(weights.grad, 0.05)
        update = _orthogonal(weights.grad.lerp(momentum, 0.95))
        weights.mul_(1 - rate * WEIGHT_DECAY)
        weights.sub_(update, alpha=rate * 0.2 * max(weights.shape) ** 0.5)


def _work(rank: int, examples: Examples, bigram: torch.Tensor, steps: int, work: Path) -> None:
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"  # The workers talk on this computer alone.
    meeting = (work / "workers").absolute().as_uri()
    distributed.init_process_group("gloo", meeting, rank=rank, world_size=WORKERS)
    torch.set_flush_denormal(True)
    rng, network = np.random.default_rng(rank), Network()
    together = torch.nn.parallel.DistributedDataParallel(network, forward_sync_buffers=False)
    momenta: dict[torch.Tensor, torch.Tensor] = {
        weights: torch.zeros_like(weights)
        for weights in network.blocks.parameters()
        if weights.ndim == 2
    }
    adam = torch.optim.Adam([weights for weights in network.parameters() if weights not in momenta])
    began, recent = time.monotonic(), []
    for step in range(1, steps + 1):
        rate = PEAK_RATE * min(step / 150, 1, 0.01 + 1.4 * (1 - step / steps))
        adam.param_groups[0]["lr"] = rate
        features, sounds, starts = examples.batch(rng, BATCH)
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            scores = together(features)
        cost = loss(scores.float(), sounds, starts, bigram)
        network.zero_grad()
        torch.autograd.backward(cost)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        adam.step()
        muon_step(momenta, rate)
        recent.append(cost.item())
        if step % 250 == 0 and rank == 0:
            minutes = (time.monotonic() - began) / 60
            print(f"step {step}: loss {sum(recent) / 250:.3f}, {minutes:.1f} min", flush=True)
            recent.clear()
    if rank == 0:
        torch.save(network.state_dict(), work / "network.pt")


def train(examples: Examples, bigram: torch.Tensor, steps: int, work: Path) -> Network:
    (work / "workers").unlink(missing_ok=True)
    arguments = (examples, bigram, steps, work)
    torch.multiprocessing.start_processes(_work, arguments, WORKERS, start_method="fork")
    network = Network()
    network.load_state_dict(torch.load(work / "network.pt"))
    return network.eval()
