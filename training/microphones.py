"""What cheap microphones, and the systems that process them, do to a voice."""

import numpy as np
import scipy.fft
import scipy.signal
import torch
from numpy.random import Generator

from training.corpus import RATE, Audio
from training.features import HOP


def clipped(audio: Audio, rng: Generator) -> Audio:
    """Too close, or too much gain."""
    limit = np.float32(10 ** rng.uniform(-0.9, 0.3))
    return np.asarray(audio.clip(-limit, limit) / min(limit, 1) ** 0.8)


def narrow(audio: Audio, rng: Generator) -> Audio:
    """As through a telephone or a Bluetooth headset."""
    size = scipy.fft.next_fast_len(len(audio), real=True)
    hertz = scipy.fft.rfftfreq(size, 1 / RATE) + 1
    low, high, steepness = rng.uniform((100, 3000, 12), (400, 4400, 40))
    band = ((1 + (low / hertz) ** 6) * (1 + (hertz / high) ** steepness)) ** -0.5
    band *= hertz < rng.choice([high * 1.17, RATE])
    passed = scipy.fft.irfft(scipy.fft.rfft(audio, size) * band.astype(np.float32), size)
    return np.asarray(passed[: len(audio)] * (audio.std() / passed.std()) ** 0.8)


def gated(audio: Audio, speech: Audio, rng: Generator) -> Audio:
    """A noise gate gives exact zeros between words, and opens late."""
    loud = np.abs(speech).reshape(-1, HOP).max(axis=1) > rng.uniform(0.15, 0.5)
    late, held = rng.integers((1, 12), (8, 35))
    is_open = np.convolve(loud, [0] * late + [1] * held)[: len(loud)] > 0
    return audio * np.repeat(is_open, HOP)


def pumped(features: torch.Tensor, rng: Generator) -> torch.Tensor:
    """Automatic gain sinks after a loud sound, and creeps up in a pause."""
    loudness, pace = features.logsumexp(1).numpy(), rng.uniform(0.02, 0.2)
    under_the_peak = (loudness - loudness.max()).clip(-6)
    followed = scipy.signal.lfilter([pace], [1, pace - 1], under_the_peak + 6) - 5
    return features - torch.tensor(followed * rng.uniform(0.2, 0.55), dtype=torch.float32)[:, None]
