"""python -m training.embedder SHARED FILE: trains the network that tells two words apart.

It starts from the speech model's first layers. The shipped one must never be overwritten, because
families' taught words are kept as its output.
"""

import argparse
import re
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from offline_voice.hearing.models import BUILT_IN
from offline_voice.hearing.taught.embedder import REACH
from training.align import align
from training.corpus import real_speech, repeated_words
from training.kaldi import SOUNDS
from training.network import SUBSAMPLING, WIDTH, Layer
from training.pieces import pools
from training.surroundings import Recorded, Surroundings, event
from training.train import HAS_BFLOAT16, muon_step
from training.word_pairs import LONGEST, SLOT, SLOTS, WordPairs

SPEAKERS, DIRECTIONS = 5, 63
ROUNDS = [(7000, 1.2e-3, 0), (5000, 9e-4, 0.65)]  # Steps, peak rate, and share at a table.
SAME_WORD, SHARPNESS = 0.45, 25  # The distance below which two takes should lie.
LEEWAY = torch.tensor([-0.05, 0, 0.05])  # On that, for each `Twin`.
STEPS_A_SLOT = SLOT // SUBSAMPLING


def _speech_models_layers() -> list[nn.Linear]:
    data, layers = (BUILT_IN / "am" / "final.mdl").read_bytes(), []
    for match in re.finditer(rb"<LinearParams> FM \x04(....)\x04(....)", data, re.DOTALL):
        outputs, inputs = (int.from_bytes(size, "little") for size in match.groups())
        bias_at = match.end() + 4 * outputs * inputs + len(b"<BiasParams> FV \x04....")
        weight = np.frombuffer(data, "<f4", outputs * inputs, match.end()).reshape(outputs, inputs)
        bias = np.frombuffer(data, "<f4", outputs, bias_at)
        layers.append(nn.Linear(inputs, outputs))
        layers[-1].load_state_dict({"weight": torch.tensor(weight), "bias": torch.tensor(bias)})
    return layers


class Ear(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers = iter(_speech_models_layers())
        self.fine = Layer((-2, -1, 0, 1, 2), next(layers), relu=True).requires_grad_(False)
        self.coarse = Layer((-1, 0, 1), next(layers), relu=True).requires_grad_(False)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                Layer((-reach, 0), next(layers), relu=False),
                Layer((0, reach), next(layers), relu=True),
            )
            for reach in REACH
        )
        self.shape = nn.Linear(WIDTH, DIRECTIONS + 1)
        self.sounds = nn.Linear(WIDTH, 2 * len(SOUNDS))  # Either way round. For training alone.

    def forward(self, features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        fine = self.fine(features, every=SUBSAMPLING)  # Too large for bfloat16.
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            hidden = self.coarse(fine)
            for block in self.blocks:
                kept = functional.dropout(torch.ones_like(hidden[:, :1]), 0.1)
                hidden = torch.addcmul(hidden, block(hidden), kept)
        return self.shape(hidden.float()), self.sounds(hidden.float())

    @torch.no_grad()
    def save(self, path: Path) -> None:
        layers = [one for one in self.modules() if isinstance(one, nn.Linear)][:-1]
        matrices = [torch.vstack([one.weight.T, one.bias]).numpy() for one in layers]
        np.savez_compressed(path, matrices[0], *map(np.float16, matrices[1:]))


def _warped(costs: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """As the game warps time. Both have the steps first, and `costs` the other word's second."""
    weighted = costs * weights[:, None]
    with torch.no_grad():  # The way is found first, which is far quicker to differentiate.
        best = functional.pad(weighted, (0, 0, 0, 0, 2, 0), value=torch.inf)
        for row in range(1, len(best)):
            above = best[row - 1]
            best[row, 2:] += above[2:].minimum(above[1:-1]).minimum(above[:-2])
        way, back = [best[-1].argmin(0, keepdim=True)], torch.arange(3)[:, None, None]
        for above in best[:-1].unbind()[::-1]:
            way.append(way[-1] - above.gather(0, way[-1] - back).argmin(0, keepdim=True))
    return weighted.gather(1, torch.stack(way[::-1]) - 2).sum((0, 1)) / weights.sum(0)


def _in_slots(steps: torch.Tensor) -> torch.Tensor:
    """Take, word, step, and whatever else."""
    slots = steps[:, : SLOTS * STEPS_A_SLOT].unflatten(1, (SLOTS, -1))
    return slots.unflatten(0, (-1, 2)).transpose(0, 1).flatten(1, 2)


def _by_step(costs: torch.Tensor, sounds: torch.Tensor) -> torch.Tensor:
    """Each step must be nearer to the same sound in its twin than to any other sound."""
    same = sounds[0].T[:, None, :, None] == sounds[1].T[:, None]
    odds, twin = (-10 * costs).exp(), torch.eye(sounds.shape[1], dtype=torch.bool)
    losses = []
    for others, own in (((1, 3), sounds[0].T), ((0, 2), sounds[1].T)):
        right, wrong = (odds * (same & twin)).sum(others), (odds * ~same).sum(others)
        losses.append((wrong / (right + 1e-12)).log1p()[(own > 0) & (right > 0)].mean())
    return torch.stack(losses).mean()


def _by_word(
    costs: torch.Tensor, weights: torch.Tensor, words: torch.Tensor, twins: torch.Tensor
) -> torch.Tensor:
    """Each word must be nearer to its twin than the limit is, and than all the others are."""
    there = _warped(costs, weights[0].T[:, :, None])
    distances = (there + _warped(costs.transpose(0, 1), weights[1].T[:, None])) / 2
    scores = SHARPNESS * (SAME_WORD - distances)
    right = scores.diagonal() + SHARPNESS * LEEWAY[twins]
    wrong = scores.masked_fill(words[:, None] == words, -100)
    rivals = torch.stack([wrong.logsumexp(0), wrong.logsumexp(1)])
    margins = (rivals - right, -right, rivals)
    return torch.stack([functional.softplus(margin).mean() for margin in margins]).sum()


def _loss(embedder: Ear, batch: list[torch.Tensor]) -> torch.Tensor:
    features, sounds, words, twins, backwards = batch
    shapes, guesses, sounds = map(_in_slots, (*embedder(features), sounds))
    present = functional.binary_cross_entropy_with_logits(shapes[..., -1], (sounds > 0).float())
    sounds = sounds + len(SOUNDS) * backwards[:, None] * (sounds > 0)
    named = functional.cross_entropy(guesses.flatten(0, 2), sounds.flatten())

    said = words >= 0
    shapes, sounds = shapes[:, said], sounds[:, said]
    ways, weights = functional.normalize(shapes[..., :-1], dim=3), shapes[..., -1].sigmoid() + 1e-3
    costs = (1 - torch.einsum("aid,bjd->ijab", *ways)).contiguous()
    alike = _by_word(costs, weights, words[said], twins[said]) + _by_step(costs, sounds)
    return present + (named + alike) / 2


def train(embedder: Ear, pairs: WordPairs, steps: int, peak_rate: float, at_a_table: float) -> None:
    torch.set_flush_denormal(True)
    rng, recent = np.random.default_rng(steps), []
    momenta: dict[torch.Tensor, torch.Tensor] = {
        one: torch.zeros_like(one) for one in embedder.blocks.parameters() if one.ndim == 2
    }
    adam = torch.optim.Adam([one for one in embedder.parameters() if one not in momenta])
    for step in range(1, steps + 1):
        rate = peak_rate * min(1, 0.01 + 1.4 * (1 - step / steps))
        adam.param_groups[0]["lr"] = rate
        cost = _loss(embedder, pairs.batch(rng, SPEAKERS, at_a_table))
        embedder.zero_grad()
        torch.autograd.backward(cost)
        nn.utils.clip_grad_norm_(embedder.parameters(), 2.0)
        adam.step()
        muon_step(momenta, rate * min(step / 100, 1))
        recent.append(cost.item())
        if step % 100 == 0:
            print(f"step {step}: loss {np.mean(recent[-100:]):.3f}", flush=True)


def word_pairs(shared: Path, work: Path) -> WordPairs:
    """Without the speakers on whom taught words are measured, or their limits are chosen."""
    recordings = real_speech(shared)
    aligned, repeaters = align(recordings, work), repeated_words(recordings)
    kept = [a for a in aligned if not (a.recording.held_out or a.recording.speaker in repeaters)]
    pieces, recorded = pools(kept), Recorded.load(shared, held_out=False)
    rng = np.random.default_rng(0)
    # A cry or a hum may be all the word that a child has, so they are left out.
    copies = [(one, 12 if "sneeze" in one.kind else not one.is_vocal) for one in recorded.sounds]
    no_words = [event(one, rng).cut(0, LONGEST) for one, count in copies for _ in range(count)]
    return WordPairs(pieces, Surroundings(recorded, pieces), no_words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds speech/train")
    parser.add_argument("file", type=Path, help="the result, such as build/ear.npz")
    parser.add_argument("--work", type=Path, default="build/training", help="cache and scratch")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    embedder, pairs = Ear(), word_pairs(options.shared, options.work)
    for round_ in ROUNDS:
        train(embedder, pairs, *round_)
    embedder.save(options.file)


if __name__ == "__main__":
    main()
