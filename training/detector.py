"""Teaches Silero's voice detector to hear small children, and to pass over cries and clatter."""

from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from safetensors.torch import load_file
from torch import nn

from offline_voice.hearing.detector import ENCODER, HEADROOM, OVERLAP, QUIET_SHARE, spectra
from offline_voice.sound import high_pass
from offline_voice.sound.audio import FRAME, frames
from training.examples import Examples
from training.features import HOP
from training.pieces import Piece

SILERO = distribution("silero-vad").locate_file("silero_vad/data/silero_vad_16k.safetensors")
FRAMES, BATCH = 110, 16
PEAK_RATE = 5e-4  # Low, so that it keeps what it knows of sounds that we lack.
MISSED_VOICE = 2.0  # Costs this much more than a false alarm.


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv1d(129, 128, 3, padding=1)
        self.conv2 = nn.Conv1d(128, 64, 3, stride=2, padding=1)
        self.conv3 = nn.Conv1d(64, 64, 3, stride=2, padding=1)
        self.conv4 = nn.Conv1d(64, 128, 3, padding=1)
        self.lstm = nn.LSTM(128, 128, batch_first=True)
        self.final_conv = nn.Conv1d(128, 1, 1)
        silero = load_file(str(SILERO))
        del silero["stft_conv.weight"]
        for name in [name for name in silero if name.startswith("lstm_cell")]:
            silero[f"{name.replace('_cell', '')}_l0"] = silero.pop(name)
        self.load_state_dict(silero)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        heard = inputs.flatten(0, 1)
        for name in ENCODER:
            heard = self.get_submodule(name)(heard).relu()
        remembered, _ = self.lstm(heard.reshape(*inputs.shape[:2], -1))
        return torch.as_tensor(self.final_conv(remembered.relu().mT)[:, 0])

    @torch.no_grad()
    def save(self, path: Path) -> None:
        """Each layer as one matrix and its bias, which NumPy runs in one step."""
        lstm, final = self.lstm.state_dict(), self.final_conv.state_dict()
        weights = {
            "lstm": torch.cat([lstm["weight_ih_l0"], lstm["weight_hh_l0"]], 1),
            "lstm_bias": lstm["bias_ih_l0"] + lstm["bias_hh_l0"],
            "voice": final["weight"][..., 0],
            "voice_bias": final["bias"],
        }
        zeros = torch.zeros(spectra(np.zeros(OVERLAP + FRAME, np.float32), 1).shape)
        for name in ENCODER:
            layer = self.get_submodule(name)
            bias = layer(zeros)
            units = torch.eye(zeros.numel()).unflatten(1, zeros.shape)
            weights |= {name: (layer(units) - bias).flatten(1).T, f"{name}_bias": bias.flatten()}
            zeros = torch.zeros_like(bias)
        np.savez_compressed(path, **{name: w.half().numpy() for name, w in weights.items()})


def _example(examples: Examples, rng: Generator) -> tuple[torch.Tensor, torch.Tensor]:
    speech = examples.speech(rng, examples.pool(rng), FRAMES * FRAME // HOP, longest_gap=170)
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
    earlier = 10 ** rng.uniform(-0.5, 0.6) * (rng.random() < 0.3)  # It turned the gain down.
    loudest = np.maximum(np.maximum.accumulate(levels), max(room * HEADROOM, earlier, 1e-3))
    overlapping = np.concatenate([np.roll(audio[:, -OVERLAP:], 1, axis=0), audio], axis=1)
    spoken = speech.sounds[(np.arange(FRAMES) * FRAME + FRAME // 2) // HOP] > 0
    a_frame_late = np.concatenate([spoken[:1], spoken[:-1]])  # So that it has heard a little more.
    inputs = spectra(overlapping, loudest.astype(np.float32))
    return torch.from_numpy(inputs), torch.tensor(a_frame_late, dtype=torch.float32)


def train_detector(examples: Examples, steps: int, path: Path) -> None:
    rng, detector = np.random.default_rng(0), Detector()
    adam = torch.optim.Adam(detector.parameters())
    cost, recent = nn.BCEWithLogitsLoss(pos_weight=torch.tensor(MISSED_VOICE)), []
    for step in range(1, steps + 1):
        adam.param_groups[0]["lr"] = PEAK_RATE * min(step / 50, 1, 1.5 * (1 - step / steps))
        batch = [_example(examples, rng) for _ in range(BATCH)]
        inputs, spoken = map(torch.stack, zip(*batch, strict=True))
        adam.zero_grad()
        recent.append(cost(detector(inputs), spoken))
        recent[-1].backward()
        nn.utils.clip_grad_norm_(detector.parameters(), 1.0)
        adam.step()
        if step % 250 == 0:
            print(f"step {step}: loss {sum(recent) / 250:.3f}", flush=True)
            recent.clear()
    detector.save(path)
