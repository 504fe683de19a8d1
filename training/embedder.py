"""`python -m training.embedder DATA FILE` trains the word embedder, which tells words apart.

It is transfer learning from the acoustic model's first layers. The shipped embedder must never be
overwritten, because families' taught words are kept as its output.
"""

import argparse
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from offline_voice.hearing.models import BUILT_IN
from offline_voice.hearing.taught.embedder import BLOCK_CONTEXT_STEPS
from training.align import align
from training.corpus import (
    MANY_SPEAKER_GROUPS,
    HomeRecordings,
    HouseholdSound,
    real_speech,
    repeated_words,
)
from training.embedder_loss import embedder_loss
from training.kaldi import PHONES
from training.network import (
    COARSE_OFFSETS,
    FINE_OFFSETS,
    SUBSAMPLING,
    WIDTH,
    FactorisedBlock,
    TimeDelayLayer,
)
from training.optimiser import HAS_BFLOAT16, MuonWithAdam, decay_factor
from training.pieces import Piece, cut_into_pools
from training.surroundings import Surroundings, sound_event
from training.word_pairs import LONGEST_WORD_FRAMES, WordPairGenerator

DIRECTION_WIDTH = 63  # An embedding has one more number, for whether its step is in a word.
SPEAKERS_PER_BATCH = 5
MUON_WARM_UP_STEPS = 100
STEPS_PER_REPORT = 100
SNEEZE_COPIES = 12

# In Kaldi's binary format, each size is the byte 4 and then a little-endian int32.
MATRIX_HEADER = re.compile(rb"<LinearParams> FM \x04(?P<rows>....)\x04(?P<columns>....)", re.DOTALL)
BIAS_HEADER_BYTES = len(b"<BiasParams> FV \x04....")
KALDI_FLOAT = "<f4"


class TrainingPhase(NamedTuple):
    """A phase is one run of training, with a new optimiser and its own learning rate schedule."""

    steps: int
    peak_learning_rate: float
    at_a_table_share: float  # These pairs are heard once as in a lesson, and once as in play.


PHASES = [
    TrainingPhase(steps=7000, peak_learning_rate=1.2e-3, at_a_table_share=0),
    TrainingPhase(steps=5000, peak_learning_rate=9e-4, at_a_table_share=0.65),
]


def _acoustic_model_layers() -> list[nn.Linear]:
    """Reads every affine layer of the built-in acoustic model, in order, from Kaldi's file."""
    data = (BUILT_IN / "am" / "final.mdl").read_bytes()
    layers = []
    for header in MATRIX_HEADER.finditer(data):
        outputs = int.from_bytes(header["rows"], "little")
        inputs = int.from_bytes(header["columns"], "little")
        weight = np.frombuffer(data, KALDI_FLOAT, count=outputs * inputs, offset=header.end())
        bias_offset = header.end() + weight.nbytes + BIAS_HEADER_BYTES
        bias = np.frombuffer(data, KALDI_FLOAT, count=outputs, offset=bias_offset)
        layer = nn.Linear(inputs, outputs)
        layer.load_state_dict(
            {"weight": torch.tensor(weight.reshape(outputs, inputs)), "bias": torch.tensor(bias)}
        )
        layers.append(layer)
    return layers


class EmbedderNetwork(nn.Module):
    """The network has the acoustic model's first layers, two of them frozen, and two new heads."""

    def __init__(self) -> None:
        super().__init__()
        pretrained = iter(_acoustic_model_layers())
        self.fine = TimeDelayLayer(FINE_OFFSETS, next(pretrained), relu=True)
        self.coarse = TimeDelayLayer(COARSE_OFFSETS, next(pretrained), relu=True)
        self.fine.requires_grad_(False)
        self.coarse.requires_grad_(False)
        self.blocks = nn.Sequential()
        for dilation in BLOCK_CONTEXT_STEPS:
            narrow = next(pretrained)
            widen = next(pretrained)
            self.blocks.append(FactorisedBlock(dilation, narrow, widen))
        self.embedding_head = nn.Linear(WIDTH, DIRECTION_WIDTH + 1)
        # Only training uses this head. It has each phone twice: forwards and backwards.
        self.phone_head = nn.Linear(WIDTH, 2 * len(PHONES))

    def forward(self, features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Returns an embedding and the phones' logits, for each output frame of each row."""
        fine = self.fine(features, stride=SUBSAMPLING)  # Its input is too large for bfloat16.
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            hidden = self.blocks(self.coarse(fine))
        return self.embedding_head(hidden.float()), self.phone_head(hidden.float())

    @torch.no_grad()
    def save(self, path: Path) -> None:
        """Saves each layer for the game, in order, as a matrix whose last row is its bias."""
        layers = [module for module in self.modules() if isinstance(module, nn.Linear)]
        layers.remove(self.phone_head)
        matrices = [torch.vstack([layer.weight.T, layer.bias]).numpy() for layer in layers]
        # Only the first layer needs full precision.
        halved = [matrix.astype(np.float16) for matrix in matrices[1:]]
        np.savez_compressed(path, matrices[0], *halved)


def train_phase(network: EmbedderNetwork, pairs: WordPairGenerator, phase: TrainingPhase) -> None:
    torch.set_flush_denormal(True)  # Arithmetic on denormal numbers is very slow.
    rng = np.random.default_rng(phase.steps)  # The phases differ in length, and so in their seeds.
    optimiser = MuonWithAdam(network, network.blocks)
    losses = []
    for step in range(1, phase.steps + 1):
        batch = pairs.batch(rng, SPEAKERS_PER_BATCH, phase.at_a_table_share)
        embeddings, phone_logits = network(batch.features)
        loss = embedder_loss(embeddings, phone_logits, batch)
        rate = phase.peak_learning_rate * min(1, decay_factor(step, phase.steps))
        warm_up = min(step / MUON_WARM_UP_STEPS, 1)
        optimiser.minimise(loss, adam_rate=rate, muon_rate=rate * warm_up)
        losses.append(loss.item())
        if step % STEPS_PER_REPORT == 0:
            print(f"step {step}: loss {np.mean(losses[-STEPS_PER_REPORT:]):.3f}", flush=True)


def prepare_word_pairs(data: Path, work: Path) -> WordPairGenerator:
    """Aligns and cuts up the real speech, without the speakers who repeat words or are held out.

    The weights for taught words are fitted and measured on those speakers.
    """
    recordings = [each for each in real_speech(data) if each.group in MANY_SPEAKER_GROUPS]
    repeaters = repeated_words(recordings)
    for_training = [
        alignment
        for alignment in align(recordings, work)
        if not alignment.recording.held_out and alignment.recording.speaker not in repeaters
    ]
    pools = cut_into_pools(for_training)
    home = HomeRecordings.load(data, held_out=False)
    non_words = _non_words(home.sounds)
    return WordPairGenerator(pools, Surroundings(home, pools), non_words)


def _non_words(sounds: list[HouseholdSound]) -> list[Piece]:
    """Returns sneezes and clatter, which the embedder must learn are no words."""
    rng = np.random.default_rng(0)
    non_words = []
    for sound in sounds:
        if "sneeze" in sound.kind:
            copies = SNEEZE_COPIES
        elif sound.is_vocal:
            copies = 0  # A cry or a hum may be all the word that a child has.
        else:
            copies = 1
        non_words += [sound_event(sound, rng).cut(0, LONGEST_WORD_FRAMES) for _ in range(copies)]
    return non_words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `python -m corpora` builds")
    parser.add_argument("file", type=Path, help="the result, such as build/embedder.npz")
    parser.add_argument("--work", type=Path, default="build/training", help="cache and scratch")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    network = EmbedderNetwork()
    pairs = prepare_word_pairs(options.data, options.work)
    for phase in PHASES:
        train_phase(network, pairs, phase)
    network.save(options.file)


if __name__ == "__main__":
    main()
