"""This module measures a voice's pitch by autocorrelation, to tell a child from a grown-up."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from offline_voice.sound.audio import HEARING_RATE, Audio

LOWEST_HZ = 75
HIGHEST_HZ = 650
WINDOW_SAMPLES = 1024  # It is long enough to tell a deep voice's harmonics apart.
HOP_SAMPLES = 256
MEASURED_WINDOWS = 10  # Only the loudest are measured. They hold vowels, with the least noise.
HARMONIC_BINS = 320  # These reach 2,500 Hz. Above that, noise hides the harmonics.
ENVELOPE_BINS = 61
ENVELOPE_FLOOR_SHARE = 0.1  # Without a floor, flattening would turn the noise up too.
# Every multiple of the period correlates too, so the first peak that is this near the best wins.
NEARLY_BEST_SHARE = 0.9


def median_pitch_hz(audio: Audio) -> float:
    """Returns the median pitch of the loudest windows. For a whisper, it means nothing."""
    windows = sliding_window_view(audio, WINDOW_SAMPLES)[::HOP_SAMPLES]
    loudest = windows[windows.std(axis=1).argsort()[-MEASURED_WINDOWS:]]
    spectra = np.abs(np.fft.rfft(loudest * np.hanning(WINDOW_SAMPLES), 2 * WINDOW_SAMPLES))
    harmonics = [_flattened(spectrum[:HARMONIC_BINS]) for spectrum in spectra]
    autocorrelation = np.fft.irfft(harmonics, 2 * WINDOW_SAMPLES)

    lags = np.arange(HEARING_RATE // HIGHEST_HZ, HEARING_RATE // LOWEST_HZ)
    correlations = autocorrelation[:, lags]
    neighbours = np.maximum(autocorrelation[:, lags - 1], autocorrelation[:, lags + 1])
    peaks = np.where(correlations >= neighbours, correlations, 0)
    is_nearly_best = peaks >= NEARLY_BEST_SHARE * peaks.max(axis=1, keepdims=True)
    periods = lags[is_nearly_best.argmax(axis=1)]
    return HEARING_RATE / float(np.median(periods))


def _flattened(spectrum: Audio) -> Audio:
    """Keeps what rises above the spectral envelope. A formant would pass for the pitch."""
    envelope = np.convolve(spectrum, np.ones(ENVELOPE_BINS) / ENVELOPE_BINS, "same")
    relative = spectrum / (envelope + ENVELOPE_FLOOR_SHARE * spectrum.mean() + 1e-12)
    return np.asarray(np.maximum(relative - 1, 0))
