"""python -m training SHARED: rebuilds the built-in speech model and the voice detector."""

import argparse
import subprocess
import sys
import time
from pathlib import Path

import torch

from offline_voice.hearing.detector import WEIGHTS
from offline_voice.hearing.models import BUILT_IN
from training.align import align
from training.corpus import real_speech
from training.detector import train_detector
from training.examples import Examples
from training.export import export
from training.heldout import write_heldout
from training.objective import sound_bigram
from training.pieces import pools
from training.surroundings import Recorded, Surroundings
from training.synthesise import synthesise, training_jobs
from training.train import train

DETECTOR_STEPS, NETWORK_STEPS = 1500, 20_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds speech/train")
    parser.add_argument("--work", type=Path, default="build/training", help="cache and scratch")
    parser.add_argument("--model", type=Path, default=BUILT_IN, help="the result")
    parser.add_argument("--fraction", type=float, default=1, help="of the steps, for a trial run")
    options = parser.parse_args()
    began = time.monotonic()
    torch.set_num_threads(1)  # Processes share the cores better, and threads don't survive a fork.
    torch.manual_seed(0)

    def report(stage: str) -> None:
        print(f"{(time.monotonic() - began) / 60:.0f} min: {stage}", flush=True)

    report("synthesising")
    recordings = real_speech(options.shared) + synthesise(training_jobs(), options.work)

    report("aligning")
    aligned = align(recordings, options.work)
    held_out = [utterance for utterance in aligned if utterance.recording.held_out]
    write_heldout(held_out, Recorded.load(options.shared, held_out=True), options.work)

    report("changing voices")
    aligned = [utterance for utterance in aligned if not utterance.recording.held_out]
    pieces = pools(aligned)
    examples = Examples(pieces, Surroundings(Recorded.load(options.shared, held_out=False), pieces))

    report("training the voice detector")
    options.model.mkdir(parents=True, exist_ok=True)
    train_detector(examples, round(DETECTOR_STEPS * options.fraction), options.model / WEIGHTS.name)

    report("training the network")
    bigram = sound_bigram(aligned)
    network = train(examples, bigram, round(NETWORK_STEPS * options.fraction), options.work)
    export(network, bigram, options.work, options.model)

    report("weighing the evidence")
    places = ["--work", options.work, "--model", options.model]  # Afresh, for the new word list.
    subprocess.run([sys.executable, "-m", "training.weighing", *places], check=True)
    report(f"wrote {options.model}")


if __name__ == "__main__":
    main()
