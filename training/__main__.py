"""`python -m training DATA` rebuilds the built-in speech model and the voice detector."""

import argparse
import subprocess
import sys
import time
from pathlib import Path

import torch

from offline_voice.hearing.detector import WEIGHTS
from offline_voice.hearing.models import BUILT_IN
from training.align import align
from training.corpus import HomeRecordings, real_speech
from training.detector import train_detector
from training.examples import ExampleGenerator
from training.export import export
from training.heldout import write_heldout
from training.objective import phone_bigram
from training.pieces import cut_into_pools
from training.surroundings import Surroundings
from training.synthesise import synthesise, training_jobs
from training.train import train_acoustic_model

DETECTOR_STEPS = 1500
NETWORK_STEPS = 24_000


def rebuild(data: Path, work: Path, model: Path, fraction: float) -> None:
    """Runs every stage of the recipe, with that fraction of the usual training steps."""
    began = time.monotonic()

    def report(stage: str) -> None:
        minutes = (time.monotonic() - began) / 60
        print(f"{minutes:.0f} min: {stage}", flush=True)

    report("synthesising")
    recordings = real_speech(data) + synthesise(training_jobs(), work)

    report("aligning")
    alignments = align(recordings, work)
    held_out = [alignment for alignment in alignments if alignment.recording.held_out]
    for_training = [alignment for alignment in alignments if not alignment.recording.held_out]
    write_heldout(held_out, HomeRecordings.load(data, held_out=True), work)

    report("changing voices")
    pools = cut_into_pools(for_training)
    surroundings = Surroundings(HomeRecordings.load(data, held_out=False), pools)
    examples = ExampleGenerator(pools, surroundings)

    report("training the voice detector")
    model.mkdir(parents=True, exist_ok=True)
    train_detector(examples, round(DETECTOR_STEPS * fraction), model / WEIGHTS.name)

    report("training the network")
    bigram = phone_bigram(for_training)
    network = train_acoustic_model(examples, bigram, round(NETWORK_STEPS * fraction), work)
    export(network, bigram, work, model)

    report("weighing the evidence")
    # A new process starts afresh, with the new word list.
    weighing = [sys.executable, "-m", "training.weighing"]
    subprocess.run([*weighing, "--work", work, "--model", model], check=True)
    report(f"wrote {model}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `python -m corpora` builds")
    parser.add_argument("--work", type=Path, default="build/training", help="cache and scratch")
    parser.add_argument("--model", type=Path, default=BUILT_IN, help="the result")
    parser.add_argument("--fraction", type=float, default=1, help="of the steps, for a trial run")
    options = parser.parse_args()
    torch.set_num_threads(1)  # Processes share the cores better, and threads don't survive a fork.
    torch.manual_seed(0)
    rebuild(options.data, options.work, options.model, options.fraction)


if __name__ == "__main__":
    main()
