"""This module computes Kaldi's log mel filter bank features in PyTorch.

Two kinds of data augmentation happen here, where they are cheap: tempo perturbation, and vocal
tract length perturbation (VTLP).
"""

from functools import cache

import numpy as np
import numpy.typing as npt
import torch

from offline_voice.hearing.taught.embedder import (
    FFT_BINS_HZ,
    HIGHEST_HZ,
    LOWEST_HZ,
    MEL_BANDS,
    WINDOW_SAMPLES,
    mel_bands,
)
from offline_voice.sound import high_pass
from offline_voice.sound.audio import Audio
from training.signals import NYQUIST_HZ, RATE

HOP = 160  # A frame starts this many samples after the one before, which is 10 ms.
FFT_SIZE = 512
PRE_EMPHASIS = 0.97
LOWEST_POWER = 1e-7  # It keeps the log finite.
VTLP_BOUNDARY_HZ = 4800
# With these options, Vosk computes the same features.
KALDI_OPTIONS = [
    f"--sample-frequency={RATE}",
    f"--num-mel-bins={MEL_BANDS}",
    f"--low-freq={LOWEST_HZ}",
    f"--high-freq={HIGHEST_HZ}",
    "--dither=1",
]
_POVEY_WINDOW = torch.hann_window(WINDOW_SAMPLES, periodic=False) ** 0.85

Integers = npt.NDArray[np.int64]


@cache
def _filter_bank(warp: float) -> torch.Tensor:
    """Returns the matrix from FFT bins to mel bands, with VTLP and the game's high-pass filter.

    The warp is piecewise linear. It scales the frequencies up to a knee, and fits the rest into
    what is left below the Nyquist frequency.
    """
    knee_hz = VTLP_BOUNDARY_HZ / max(warp, 1)
    warped_hz = np.interp(FFT_BINS_HZ, (0, knee_hz, NYQUIST_HZ), (0, knee_hz * warp, NYQUIST_HZ))
    power_passed = np.abs(high_pass.response(warped_hz, high_pass.BELOW_ANY_VOICE)) ** 2
    return torch.tensor(mel_bands(warped_hz) * power_passed[:, None], dtype=torch.float32)


def log_mel(audio: Audio, frame_starts: Integers, warp: float) -> torch.Tensor:
    """Returns the features, as frames by bands.

    The audio is on the 16-bit scale, and has yet to pass the high-pass filter. `frame_starts` has
    each frame's first sample, and frames closer together than `HOP` sound like slower speech.
    A VTLP `warp` above 1 sounds like a smaller speaker.
    """
    frames = torch.from_numpy(audio).unfold(0, WINDOW_SAMPLES, 1)[torch.from_numpy(frame_starts)]
    dithered = frames + torch.randn_like(frames)
    centred = dithered - dithered.mean(1, keepdim=True)
    previous_samples = torch.cat([centred[:, :1], centred[:, :-1]], 1)
    emphasised = centred - PRE_EMPHASIS * previous_samples
    spectrum = torch.fft.rfft(emphasised * _POVEY_WINDOW, FFT_SIZE)
    power = spectrum.real**2 + spectrum.imag**2
    return (power @ _filter_bank(warp)).clamp_min(LOWEST_POWER).log()
