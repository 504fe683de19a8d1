"""Kaldi's log mel filter bank in PyTorch, with two knobs for making one voice into many."""

from functools import cache

import numpy as np
import numpy.typing as npt
import torch

from offline_voice.hearing.taught.embedder import (
    BANDS,
    HERTZ,
    HIGHEST_HZ,
    LOWEST_HZ,
    WINDOW,
    mel_bands,
)
from offline_voice.sound import high_pass
from training.corpus import Audio

HOP = 160
KALDI_OPTIONS = [
    "--sample-frequency=16000",
    f"--num-mel-bins={BANDS}",
    f"--low-freq={LOWEST_HZ}",
    f"--high-freq={HIGHEST_HZ}",
    "--dither=1",
]
_POVEY_WINDOW = torch.hann_window(WINDOW, periodic=False) ** 0.85


@cache
def _filters(warp: float) -> torch.Tensor:
    knee = 4800 / max(warp, 1)
    hertz = np.interp(HERTZ, (0, knee, 8000), (0, knee * warp, 8000))
    filtered = np.abs(high_pass.response(hertz, high_pass.BELOW_ANY_VOICE)) ** 2
    return torch.tensor(mel_bands(hertz) * filtered[:, None], dtype=torch.float32)


def log_mel(audio: Audio, places: npt.NDArray[np.int64], warp: float) -> torch.Tensor:
    """Frames by bands, for samples on the 16-bit scale that have yet to pass the high-pass filter.

    Frames at closer `places` sound like slower speech, and a larger warp like a smaller speaker.
    """
    frames = torch.from_numpy(audio).unfold(0, WINDOW, 1)[places]
    frames += torch.randn_like(frames)  # Kaldi's dither.
    frames = frames - frames.mean(1, keepdim=True)
    frames = frames - 0.97 * torch.cat([frames[:, :1], frames[:, :-1]], 1)
    spectrum = torch.fft.rfft(frames * _POVEY_WINDOW, 512)
    power: torch.Tensor = spectrum.real**2 + spectrum.imag**2
    return (power @ _filters(warp)).clamp_min(1e-7).log()
