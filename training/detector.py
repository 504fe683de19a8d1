"""Trains the voice detector: a small recurrent network that tells words from all other sound."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from offline_voice.audio import FRAME, frames
from offline_voice.hearing import high_pass
from offline_voice.hearing.detector import FEATURES, QUIET_SHARE, features
from training.examples import Examples
from training.features import HOP
from training.pieces import Piece

FRAMES, BATCH, PEAK_RATE = 110, 32, 4e-3
EXAMPLES_PER_STEP = 6  # Making an example takes far longer than learning from it.
WIDTH, MEMORY = 96, 64
MISSED_VOICE = 2.0  # Costs this much more than a false alarm.


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.front = nn.Linear(FEATURES, WIDTH)
        self.memory = nn.GRU(WIDTH, MEMORY, batch_first=True)
        self.back = nn.Linear(MEMORY, 1)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return torch.as_tensor(self.back(self.memory(self.front(inputs).relu())[0])[..., 0])


def _example(examples: Examples, rng: Generator) -> tuple[torch.Tensor, torch.Tensor]:
    length = FRAMES * FRAME
    speech = examples.speech(rng, examples.pool(rng), length // HOP, longest_gap=200)
    if rng.random() < 0.12:  # Mostly, nobody speaks.
        speech = Piece.wordless(speech.audio * 0)
    spectrum = np.fft.rfft(examples.surroundings.around(speech.audio, rng))
    hertz = np.linspace(0, 8000, len(spectrum))
    colour = 10 ** np.interp(np.sqrt(hertz), np.linspace(0, 90, 7), rng.normal(0, 0.2, 7))
    response = high_pass.response(hertz[::32], high_pass.ABOVE_THE_HUM)
    filtered = np.interp(hertz, hertz[::32], np.abs(response))
    audio = frames(np.fft.irfft(spectrum * colour * filtered).astype(np.float32))
    levels = audio.std(axis=1, keepdims=True)
    room = np.quantile(levels, QUIET_SHARE * rng.uniform(0.2, 1))
    if rng.random() < 0.2:  # A recording may begin before the room has been heard.
        room = np.maximum(np.minimum.accumulate(levels), room)
    spoken = speech.sounds[(np.arange(FRAMES) * FRAME + FRAME // 2) // HOP] > 0
    a_frame_late = np.concatenate([spoken[:1], spoken[:-1]])  # So that it has heard a little more.
    return torch.from_numpy(features(audio, room)), torch.tensor(a_frame_late, dtype=torch.float32)


def train_detector(examples: Examples, steps: int, path: Path) -> None:
    rng, detector = np.random.default_rng(0), Detector()
    adam = torch.optim.AdamW(detector.parameters(), weight_decay=0.05)
    cost = nn.BCEWithLogitsLoss(pos_weight=torch.tensor(MISSED_VOICE))
    made, recent = [_example(examples, rng) for _ in range(20 * BATCH)], []
    for step in range(1, steps + 1):
        adam.param_groups[0]["lr"] = PEAK_RATE * min(step / 50, 1, 1.5 * (1 - step / steps))
        made += [_example(examples, rng) for _ in range(EXAMPLES_PER_STEP)]
        batch = [made[place] for place in rng.integers(len(made), size=BATCH)]
        inputs, spoken = map(torch.stack, zip(*batch, strict=True))
        adam.zero_grad()
        recent.append(cost(detector(inputs), spoken))
        recent[-1].backward()
        nn.utils.clip_grad_norm_(detector.parameters(), 1.0)
        adam.step()
        if step % 250 == 0:
            print(f"step {step}: loss {sum(recent) / 250:.3f}", flush=True)
            recent.clear()
    np.savez(path, **{name: weights.numpy() for name, weights in detector.state_dict().items()})
