"""These functions imitate what cheap microphones, and the systems behind them, do to a voice."""

import numpy as np
import scipy.fft
import scipy.signal
import torch
from numpy.random import Generator

from offline_voice.sound.audio import Audio
from training.features import HOP
from training.signals import RATE

MAKE_UP_EXPONENT = 0.8  # A fault that takes level away gets this share of its decibels back.
LOW_CUT_STEEPNESS = 6  # A steepness is twice the order of a Butterworth filter.
STOP_BAND_RATIO = 1.17  # A low sample rate leaves nothing above this multiple of the upper cutoff.
# The automatic gain control follows loudness, as a natural log of power, this far below its peak.
AGC_RANGE = 6
AGC_TARGET = 5  # Where the loudness is this far up that range, the gain is 1.


def clipped(audio: Audio, rng: Generator) -> Audio:
    """Applies hard clipping to audio at unit level, as when a child is too close."""
    ceiling = np.float32(10 ** rng.uniform(-0.9, 0.3))
    return np.asarray(audio.clip(-ceiling, ceiling) / np.minimum(ceiling, 1) ** MAKE_UP_EXPONENT)


def narrowband(audio: Audio, rng: Generator) -> Audio:
    """Applies a zero-phase Butterworth band-pass filter, like a telephone or Bluetooth headset."""
    low_hz = rng.uniform(100, 400)
    high_hz = rng.uniform(3000, 4400)
    high_cut_steepness = rng.uniform(12, 40)
    stop_band_hz = rng.choice([high_hz * STOP_BAND_RATIO, RATE])  # Half have no stop band.

    size = scipy.fft.next_fast_len(len(audio), real=True)
    hertz = scipy.fft.rfftfreq(size, 1 / RATE) + 1  # One more avoids a division by zero.
    low_cut = 1 + (low_hz / hertz) ** LOW_CUT_STEEPNESS
    high_cut = 1 + (hertz / high_hz) ** high_cut_steepness
    response = (low_cut * high_cut) ** -0.5
    response[hertz >= stop_band_hz] = 0

    filtered = scipy.fft.irfft(scipy.fft.rfft(audio, size) * response.astype(np.float32), size)
    make_up_gain = (audio.std() / filtered.std()) ** MAKE_UP_EXPONENT
    return np.asarray(filtered[: len(audio)] * make_up_gain)


def gated(audio: Audio, speech: Audio, rng: Generator) -> Audio:
    """Applies a noise gate, which gives exact zeros between words and opens late.

    `speech` is the clean speech within `audio`, and is what opens the gate.
    """
    threshold = rng.uniform(0.15, 0.5)
    attack_frames = rng.integers(1, 8)
    hold_frames = rng.integers(12, 35)
    is_loud = np.abs(speech).reshape(-1, HOP).max(axis=1) > threshold
    after_a_loud_frame = np.concatenate([np.zeros(attack_frames), np.ones(hold_frames)])
    is_open = np.convolve(is_loud, after_a_loud_frame)[: len(is_loud)] > 0
    open_mask = np.repeat(is_open, HOP)
    return audio * open_mask


def with_automatic_gain(features: torch.Tensor, rng: Generator) -> torch.Tensor:
    """Applies automatic gain control (AGC) to log mel features.

    The gain sinks after a loud sound and creeps up in a pause, since it follows an exponential
    moving average of the loudness.
    """
    smoothing = rng.uniform(0.02, 0.2)
    strength = rng.uniform(0.2, 0.55)
    loudness = features.logsumexp(1).numpy()
    within_range = (loudness - loudness.max()).clip(-AGC_RANGE) + AGC_RANGE
    average = scipy.signal.lfilter([smoothing], [1, smoothing - 1], within_range)
    attenuation = torch.tensor((average - AGC_TARGET) * strength, dtype=torch.float32)
    return features - attenuation[:, None]
