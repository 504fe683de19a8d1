"""The same words at the same pace, as a small child might say, shout or whisper them.

Each manner has two methods, so that the network can't learn one method's flaws instead.
"""

import warnings

import numpy as np
import parselmouth
import pyworld
from numpy.random import Generator
from parselmouth.praat import call
from scipy.signal import lfilter

from training.corpus import RATE, Audio

CHILD_HZ, SHOUT_HZ = (260, 420), (420, 600)
FRAME_MS = 10

# A whispered word has no pitch to raise, and is as useful as it is.
warnings.filterwarnings("ignore", "There were no voiced segments")


def _praat(audio: Audio, formants: float, pitch: float, swing: float) -> Audio:
    sound = parselmouth.Sound(audio.astype(np.float64), RATE)
    swing = min(swing, 1)  # More can take the pitch down to nought, and Praat never returns.
    try:
        changed = call(sound, "Change gender", 75, 600, formants, pitch, swing, 1)
    except parselmouth.PraatError:  # Now and then it can't follow a pitch.
        return audio
    return np.asarray(changed.values[0])


def _world(audio: Audio, formants: float, pitch: float, swing: float) -> Audio:
    samples = audio.astype(np.float64)
    melody, times = pyworld.dio(samples, RATE, frame_period=FRAME_MS)
    envelope = pyworld.cheaptrick(samples, melody, times, RATE)
    breath = pyworld.d4c(samples, melody, times, RATE) if pitch else np.ones_like(envelope)
    if (voiced := melody > 0).any():
        tune = (melody[voiced] / np.median(melody[voiced])).clip(0.6, 1.5)
        melody[voiced] = pitch * tune**swing
    bins = np.arange(envelope.shape[1])
    shorter = np.minimum(bins / formants, bins[-1]).round().astype(int)
    envelope = np.ascontiguousarray(envelope[:, shorter])
    return np.asarray(pyworld.synthesize(melody, envelope, breath, RATE, FRAME_MS))


def _breathed(audio: Audio, rng: Generator) -> Audio:
    """Noise through the filter that linear prediction finds for the mouth."""
    sound = parselmouth.Sound(audio + rng.normal(0, audio.std() / 1000, len(audio)), RATE)
    playback = call(sound, "To LPC (autocorrelation)", 18, 0.025, 0.005, 50)
    breath = parselmouth.Sound(rng.normal(size=len(audio)), RATE)
    whisper = call([breath, playback], "Filter", "yes").values[0]
    return np.asarray(whisper)


def _like(audio: Audio, changed: Audio) -> Audio:
    changed = np.pad(changed, (0, len(audio)))[: len(audio)]
    return np.asarray(changed * audio.std() / (changed.std() + 1e-9), np.float32)


def raised(audio: Audio, rng: Generator, hertz: tuple[int, int] = CHILD_HZ) -> Audio:
    """With a higher pitch and a shorter vocal tract."""
    formants, pitch, swing = rng.uniform((1.08, hertz[0], 0.6), (1.35, hertz[1], 1.4))
    changed = (_praat if rng.random() < 0.55 else _world)(audio, formants, pitch, swing)
    return _like(audio, changed) if changed.std() > audio.std() / 4 else audio  # Or words are lost.


def shouted(audio: Audio, rng: Generator) -> Audio:
    return raised(audio, rng, SHOUT_HZ)


def whispered(audio: Audio, rng: Generator) -> Audio:
    """One method comes out duller than a real whisper, and the other brighter."""
    tilt = [1, -rng.uniform(0, 0.9)]
    if rng.random() < 0.5:
        return _like(audio, lfilter(tilt, 1, _world(audio, 1, 0, 1)))
    return _like(audio, lfilter([1], tilt, _breathed(audio, rng)))


def drawn_out(audio: Audio, times: float) -> Audio:
    sound = parselmouth.Sound(audio.astype(np.float64), RATE)
    return np.asarray(call(sound, "Lengthen (overlap-add)", 75, 600, times).values[0], np.float32)
