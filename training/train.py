"""This module trains the acoustic model, by data-parallel gradient descent in several processes."""

import os
import time
from pathlib import Path

import numpy as np
import torch
from torch import distributed
from torch.nn.parallel import DistributedDataParallel

from training.examples import ExampleGenerator
from training.network import AcousticModel
from training.objective import lf_mmi_loss
from training.optimiser import HAS_BFLOAT16, MuonWithAdam, decay_factor

WORKERS = 2  # Each makes its own batch, and they average their gradients.
BATCH_SIZE = 16
PEAK_LEARNING_RATE = 2.5e-3
WARM_UP_STEPS = 150
STEPS_PER_REPORT = 250
RENDEZVOUS_FILE = "workers"  # The workers find each other through it.
WEIGHTS_FILE = "network.pt"


def train_acoustic_model(
    examples: ExampleGenerator, bigram: torch.Tensor, steps: int, work: Path
) -> AcousticModel:
    """Trains a new network, and returns it in evaluation mode."""
    (work / RENDEZVOUS_FILE).unlink(missing_ok=True)
    # Forked workers share the examples' gigabytes of audio.
    torch.multiprocessing.start_processes(
        _run_worker, args=(examples, bigram, steps, work), nprocs=WORKERS, start_method="fork"
    )
    network = AcousticModel()
    network.load_state_dict(torch.load(work / WEIGHTS_FILE))
    return network.eval()


def _join_the_other_workers(rank: int, work: Path) -> None:
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"  # The workers talk on this computer alone.
    rendezvous = (work / RENDEZVOUS_FILE).absolute().as_uri()
    distributed.init_process_group("gloo", rendezvous, rank=rank, world_size=WORKERS)


def _run_worker(
    rank: int, examples: ExampleGenerator, bigram: torch.Tensor, steps: int, work: Path
) -> None:
    """Runs one worker's training loop. The first worker also reports, and saves the weights."""
    _join_the_other_workers(rank, work)
    torch.set_flush_denormal(True)  # Arithmetic on denormal numbers is very slow.
    is_first_worker = rank == 0
    rng = np.random.default_rng(rank)
    network = AcousticModel()
    shared_network = DistributedDataParallel(network, forward_sync_buffers=False)
    optimiser = MuonWithAdam(network, network.blocks)
    began = time.monotonic()
    losses = []
    for step in range(1, steps + 1):
        batch = examples.batch(rng, BATCH_SIZE)
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            scores = shared_network(batch.features)
        loss = lf_mmi_loss(scores.float(), batch.phones, batch.onsets, bigram)
        rate = PEAK_LEARNING_RATE * min(step / WARM_UP_STEPS, 1, decay_factor(step, steps))
        optimiser.minimise(loss, adam_rate=rate, muon_rate=rate)
        losses.append(loss.item())
        if is_first_worker and step % STEPS_PER_REPORT == 0:
            recent_loss = np.mean(losses[-STEPS_PER_REPORT:])
            minutes = (time.monotonic() - began) / 60
            print(f"step {step}: loss {recent_loss:.3f}, {minutes:.1f} min", flush=True)
    if is_first_worker:
        torch.save(network.state_dict(), work / WEIGHTS_FILE)
