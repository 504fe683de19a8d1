"""python -m training SHARED: rebuilds the built-in speech model."""

import argparse
from pathlib import Path

import torch

from training.align import align
from training.corpus import read, real_speech
from training.examples import Examples
from training.export import export
from training.heldout import write_heldout
from training.network import Network
from training.noise import household
from training.objective import sound_bigram
from training.synthesise import synthesise, training_jobs
from training.train import train

# Steps, peak learning rate, and the share of examples with a crowd talking behind the speaker.
STAGES = [(8000, 3e-3, 0.0), (2000, 1.2e-3, 0.6)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds speech/train")
    parser.add_argument("--work", type=Path, default="build/training", help="cache and scratch")
    parser.add_argument("--model", type=Path, default="offline_voice/farm-en", help="the result")
    parser.add_argument("--fraction", type=float, default=1, help="of the steps, for a trial run")
    options = parser.parse_args()

    print("Synthesising", flush=True)
    recordings = real_speech(options.shared) + synthesise(training_jobs(), options.work)
    background = household(read(options.shared / "speech/train/noise/background.opus"))

    print("Aligning", flush=True)
    aligned = align(recordings, options.work)
    write_heldout([a for a in aligned if a.recording.held_out], options.work, background)

    print("Training", flush=True)
    aligned = [a for a in aligned if not a.recording.held_out]
    bigram = sound_bigram(aligned)
    torch.manual_seed(0)
    network, examples = Network(), Examples(aligned, background)
    for steps, peak_rate, examples.crowded_share in STAGES:
        train(network, examples, bigram, round(steps * options.fraction), peak_rate)
    torch.save((network.state_dict(), bigram), options.work / "network.pt")
    export(network, bigram, options.work, options.model)
    print(f"Wrote {options.model}")


if __name__ == "__main__":
    main()
