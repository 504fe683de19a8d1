"""Voice conversion makes the same words sound as a small child might say, shout or whisper them.

Each manner has two methods, so that the network can't learn one method's artefacts instead. All
keep the timing, and so the alignment, except those that draw it out.
"""

import warnings
from enum import StrEnum

import numpy as np
import parselmouth
import pyworld
from numpy.random import Generator
from parselmouth.praat import call
from scipy.signal import lfilter

from offline_voice.sound.audio import Audio
from training.signals import EPSILON, RATE, Signal

# These are ranges for the median pitch.
CHILD_HZ = (260, 420)
TODDLER_HZ = (340, 380)
SHOUT_HZ = (420, 600)
TODDLER_STRETCH = 1.3  # A toddler takes this many times as long over a word.
SLOW_STRETCH = 2.2
PADDING_SAMPLES = RATE // 10  # A conversion needs this much silence around a word that is cut out.

PRAAT_SHARE = 0.55  # WORLD raises the other voices.
PRAAT_PITCH_SEARCH_HZ = (75, 600)
WORLD_FRAME_MS = 10
LPC_ORDER = 18
LPC_WINDOW_SECONDS = 0.025
LPC_STEP_SECONDS = 0.005
LPC_PRE_EMPHASIS_HZ = 50

# A whispered word has no pitch to raise, and is as useful as it is.
warnings.filterwarnings("ignore", "There were no voiced segments")


class Manner(StrEnum):
    """A manner is a style of speaking. All but the first are made by voice conversion."""

    PLAIN = "plain"
    RAISED = "raised"
    SHOUTED = "shouted"
    WHISPERED = "whispered"


def raised(audio: Audio, rng: Generator, pitch_range_hz: tuple[int, int] = CHILD_HZ) -> Audio:
    """Shifts the pitch and the formants up, as a child's shorter vocal tract would."""
    formant_ratio = rng.uniform(1.08, 1.35)
    pitch_hz = rng.uniform(*pitch_range_hz)
    intonation = rng.uniform(0.6, 1.4)
    convert = _convert_with_praat if rng.random() < PRAAT_SHARE else _convert_with_world
    converted = convert(audio, formant_ratio, pitch_hz, intonation)
    kept_its_words = converted.std() > audio.std() / 4  # A failed conversion is nearly silent.
    return _match_length_and_level(converted, audio) if kept_its_words else audio


def shouted(audio: Audio, rng: Generator) -> Audio:
    return raised(audio, rng, SHOUT_HZ)


def whispered(audio: Audio, rng: Generator) -> Audio:
    """Replaces the voice with noise, and corrects the spectral tilt with a first-order filter.

    WORLD's whisper comes out duller than a real one, and linear prediction's brighter.
    """
    tilt = [1, -rng.uniform(0, 0.9)]
    if rng.random() < 0.5:
        dull = _convert_with_world(audio, formant_ratio=1, pitch_hz=0, intonation=1)
        whisper = lfilter(tilt, 1, dull)
    else:
        bright = _whisper_with_lpc(audio, rng)
        whisper = lfilter([1], tilt, bright)
    return _match_length_and_level(whisper, audio)


def drawn_out(audio: Audio, stretch: float) -> Audio:
    """Makes it `stretch` times as long at the same pitch, by pitch-synchronous overlap-add."""
    sound = parselmouth.Sound(audio.astype(np.float64), RATE)
    longer = call(sound, "Lengthen (overlap-add)", *PRAAT_PITCH_SEARCH_HZ, stretch)
    return np.asarray(longer.values[0], np.float32)


def as_a_toddler(audio: Audio, rng: Generator) -> Audio:
    """Raises the voice to a toddler's pitch, and slows it to a toddler's pace."""
    return drawn_out(raised(audio, rng, TODDLER_HZ), TODDLER_STRETCH)


def in_every_manner(audio: Audio, rng: Generator) -> dict[str, Audio]:
    """Returns an answer in each way that the wild sets have it, by the name of their group."""
    padded = np.pad(audio, PADDING_SAMPLES)
    return {
        "plain": padded,
        "toddler": as_a_toddler(padded, rng),
        "shout": drawn_out(shouted(padded, rng), TODDLER_STRETCH),
        "slow": drawn_out(padded, SLOW_STRETCH),
        "whisper": whispered(padded, rng),
    }


def _convert_with_praat(
    audio: Audio, formant_ratio: float, pitch_hz: float, intonation: float
) -> Signal:
    """Converts by resampling and pitch-synchronous overlap-add (PSOLA).

    `pitch_hz` is the new median pitch, and `intonation` scales how far the pitch moves around it.
    """
    sound = parselmouth.Sound(audio.astype(np.float64), RATE)
    intonation = min(intonation, 1)  # More can take the pitch to nought, and Praat never returns.
    duration_ratio = 1
    settings = (formant_ratio, pitch_hz, intonation, duration_ratio)
    try:
        converted = call(sound, "Change gender", *PRAAT_PITCH_SEARCH_HZ, *settings)
    except parselmouth.PraatError:  # Now and then it can't follow a pitch.
        return audio
    return np.asarray(converted.values[0])


def _convert_with_world(
    audio: Audio, formant_ratio: float, pitch_hz: float, intonation: float
) -> Signal:
    """Converts by analysis and resynthesis with the WORLD vocoder. A pitch of 0 gives a whisper."""
    samples = audio.astype(np.float64)
    f0_hz, times = pyworld.dio(samples, RATE, frame_period=WORLD_FRAME_MS)
    envelope = pyworld.cheaptrick(samples, f0_hz, times, RATE)
    is_whisper = pitch_hz == 0
    if is_whisper:
        aperiodicity = np.ones_like(envelope)
    else:
        aperiodicity = pyworld.d4c(samples, f0_hz, times, RATE)

    is_voiced = f0_hz > 0
    if is_voiced.any():
        relative_pitch = f0_hz[is_voiced] / np.median(f0_hz[is_voiced])
        contour = relative_pitch.clip(0.6, 1.5)  # This also tames the tracker's octave errors.
        f0_hz[is_voiced] = pitch_hz * contour**intonation

    # Stretching the spectral envelope along the frequency axis shifts the formants.
    bins = np.arange(envelope.shape[1])
    source_bins = np.minimum(bins / formant_ratio, bins[-1]).round().astype(int)
    shifted = np.ascontiguousarray(envelope[:, source_bins])
    return np.asarray(pyworld.synthesize(f0_hz, shifted, aperiodicity, RATE, WORLD_FRAME_MS))


def _whisper_with_lpc(audio: Audio, rng: Generator) -> Signal:
    """Sends white noise through the vocal tract filter that linear prediction (LPC) finds."""
    dither = rng.normal(0, audio.std() / 1000, len(audio))
    sound = parselmouth.Sound(audio + dither, RATE)
    settings = (LPC_ORDER, LPC_WINDOW_SECONDS, LPC_STEP_SECONDS, LPC_PRE_EMPHASIS_HZ)
    vocal_tract = call(sound, "To LPC (autocorrelation)", *settings)
    breath = parselmouth.Sound(rng.normal(size=len(audio)), RATE)
    use_lpc_gain = "yes"
    whisper = call([breath, vocal_tract], "Filter", use_lpc_gain)
    return np.asarray(whisper.values[0])


def _match_length_and_level(converted: Signal, original: Audio) -> Audio:
    length = len(original)
    fitted = np.pad(converted, (0, length))[:length]
    return np.asarray(fitted * original.std() / (fitted.std() + EPSILON), np.float32)
