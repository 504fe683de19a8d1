"""This module estimates the speaker's delay by GCC-PHAT.

That is the generalised cross-correlation with phase transform. It gives every frequency the same
weight, so the peak stays sharp even for speech in a reverberant room.
"""

import numpy as np
import soxr

from offline_voice.sound.audio import HEARING_RATE, SPEAKING_RATE, Audio
from offline_voice.sound.echo.reference import RATE_RATIO, ReferenceSignal

LONGEST_DELAY_SECONDS = 2.5
# The two devices hand over their sound in no fixed order, so an echo may seem to come first.
LOOK_AHEAD_SECONDS = 0.2
SEARCH_RATE = 8000  # This finds a position to a sample or so, at half the cost of the full rate.
FFT_SIZE = 32_768
# Frequencies that are weaker than this share of the mean are only noise, and aren't boosted fully.
PHAT_FLOOR = 0.01
# A peak must be this many standard deviations high. Unrelated speech reaches about eight.
PEAK_THRESHOLD = 12
PEAK_NEIGHBOURHOOD_SAMPLES = SEARCH_RATE // 4


def find_echo(heard: Audio, reference: ReferenceSignal) -> float | None:
    """Returns the position in the reference that the end of `heard` echoes, if one is clear."""
    start = reference.end - round(LONGEST_DELAY_SECONDS * SPEAKING_RATE + len(heard) * RATE_RATIO)
    end = reference.end + round(LOOK_AHEAD_SECONDS * SPEAKING_RATE)
    played = soxr.resample(reference.between(start, end), SPEAKING_RATE, SEARCH_RATE, "LQ")
    echo = soxr.resample(heard, HEARING_RATE, SEARCH_RATE, "LQ")
    echo *= np.hanning(len(echo)) ** 0.25  # Untapered, its edges would match any other hard edge.

    correlation = _gcc_phat(played, echo)
    peak = int(correlation.argmax())
    if not _is_clear_peak(correlation, peak):
        return None
    end_of_echo = float(_interpolated_peak(correlation, peak) + len(echo))
    return start + end_of_echo * SPEAKING_RATE / SEARCH_RATE


def _gcc_phat(played: Audio, echo: Audio) -> Audio:
    """Returns how well `echo` matches `played` at each offset, whatever its polarity."""
    cross_spectrum = np.fft.rfft(played, FFT_SIZE) * np.fft.rfft(echo, FFT_SIZE).conj()
    magnitude = np.abs(cross_spectrum)
    whitened = cross_spectrum / (magnitude + PHAT_FLOOR * magnitude.mean() + 1e-12)
    correlation: Audio = np.abs(np.fft.irfft(whitened)[: len(played) - len(echo)])
    return correlation


def _is_clear_peak(correlation: Audio, peak: int) -> bool:
    """Tells whether the peak stands out from its neighbourhood.

    The whole correlation would be no yardstick: it is near zero wherever nothing was played.
    """
    first = max(peak - PEAK_NEIGHBOURHOOD_SAMPLES, 0)
    neighbourhood = correlation[first : peak + PEAK_NEIGHBOURHOOD_SAMPLES]
    deviation = np.sqrt(np.mean(neighbourhood**2))
    is_at_an_edge = peak in (0, len(correlation) - 1)
    return not is_at_an_edge and bool(correlation[peak] > PEAK_THRESHOLD * deviation)


def _interpolated_peak(correlation: Audio, peak: int) -> np.floating:
    """Locates the peak between two samples, by parabolic interpolation."""
    before, top, after = correlation[peak - 1 : peak + 2]
    vertex: np.floating = peak + (after - before) / (2 * (2 * top - before - after))
    return vertex
