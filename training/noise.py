"""This module makes the additive noise for data augmentation: a kitchen, a crowd and a television.

Each is `length` samples long, and at unit level.
"""

from collections.abc import Callable

import numpy as np
import scipy.signal
import soxr
from numpy.random import Generator

from offline_voice.sound.audio import Audio
from training import rooms
from training.draws import excerpt, pick
from training.signals import EPSILON, NYQUIST_HZ, RATE, Signal, at_unit_level

EQUALISER_LOWEST_HZ = 40
EQUALISER_BANDS = 10
DURATION_STEPS_PER_SECOND = 25  # A sound lasts a whole number of these steps.
UTTERANCES_PER_TALKER = 12
RECORDED_BED_SHARE = 0.6  # The other kitchens have hiss beneath their clatter.
RECORDED_CLATTER_SHARE = 0.25  # The other sounds in the clatter are synthesised.
STRIKE_DECAY_SECONDS = 0.004
BUBBLE_SAMPLES = 800
BUBBLE_RISE_PER_SECOND = 5
BUBBLE_DECAY_PER_SECOND = 110


def crowd(rng: Generator, length: int, utterances: list[Audio]) -> Audio:
    """Returns babble noise: a few people, or many, at the far end of a reverberant room."""
    babble = np.zeros(length)
    talkers = rng.integers(2, 12)
    for _ in range(talkers):
        speech = _running_speech(rng, length, utterances)
        babble += speech * rng.uniform(0.3, 1)
    tail = rooms.diffuse_tail(rng, length=12_000, decay_samples=(400, 2500))
    reverberant = scipy.signal.fftconvolve(babble, tail)[:length]
    return at_unit_level(_randomly_equalised(rng, reverberant, spread_db=3))


def television(
    rng: Generator, length: int, utterances: list[Audio], impulse_responses: list[Audio]
) -> Audio:
    """Returns one clear voice after another, as heard across the room."""
    speech = _running_speech(rng, length, utterances)
    reverberant = scipy.signal.fftconvolve(speech, pick(rng, impulse_responses))[:length]
    return at_unit_level(_randomly_equalised(rng, reverberant, spread_db=3))


def kitchen(rng: Generator, length: int, background: Audio, recorded_sounds: list[Audio]) -> Audio:
    """Returns clatter, synthesised and recorded, over a bed of steady noise."""
    bed = _steady_bed(rng, length, background)
    dry = _clatter(rng, length, recorded_sounds)
    tail = rooms.diffuse_tail(rng, length=4000, decay_samples=(300, 1200))
    wet = scipy.signal.fftconvolve(dry, tail)[:length]
    clatter = at_unit_level(dry) + rng.random() * at_unit_level(wet)
    bed = _randomly_equalised(rng, bed, spread_db=4)
    clatter_gain = 10 ** rng.uniform(-0.8, 0.75)
    return at_unit_level(at_unit_level(bed) + at_unit_level(clatter) * clatter_gain)


def _running_speech(rng: Generator, length: int, utterances: list[Audio]) -> Signal:
    chosen = rng.integers(len(utterances), size=UTTERANCES_PER_TALKER)
    speech = np.concatenate([utterances[index] for index in chosen])
    return excerpt(rng, speech, length)


def _steady_bed(rng: Generator, length: int, background: Audio) -> Signal:
    """Returns recorded household noise with speed perturbation, or else white noise."""
    recorded = excerpt(rng, background, 2 * length)
    speed = rng.uniform(0.7, 1.4)
    if rng.random() < RECORDED_BED_SHARE:
        return soxr.resample(recorded, speed, 1)[:length]
    return rng.normal(size=length)


def _clatter(rng: Generator, length: int, recorded_sounds: list[Audio]) -> Signal:
    """Scatters short sounds over silence, at random times and levels."""
    clatter = np.zeros(length)
    sounds_per_second = rng.uniform(0.6, 5)
    count = int(length / RATE * sounds_per_second)
    for start in rng.integers(length, size=count):
        if rng.random() < RECORDED_CLATTER_SHARE:
            sound = pick(rng, recorded_sounds)
        else:
            synthesise = pick(rng, _SYNTHESISERS)
            sound = synthesise(rng)
        sound = sound[: length - start]
        peak = 10 ** rng.uniform(-1.1, 0)
        gain = peak / (np.abs(sound).max() + EPSILON)
        clatter[start : start + len(sound)] += sound * gain
    return clatter


def _randomly_equalised(rng: Generator, audio: Signal, spread_db: float) -> Signal:
    """Applies a random graphic equaliser, which also tilts the spectrum down towards the treble."""
    spectrum = np.fft.rfft(audio)
    octaves = np.log2(np.linspace(EQUALISER_LOWEST_HZ, NYQUIST_HZ, len(spectrum)))
    band_octaves = np.linspace(octaves[0], octaves[-1], EQUALISER_BANDS)
    band_db = rng.normal(0, spread_db, EQUALISER_BANDS)
    tilt_db_per_octave = rng.uniform(0, 3)
    decibels = np.interp(octaves, band_octaves, band_db - tilt_db_per_octave * band_octaves)
    return np.fft.irfft(spectrum * 10 ** (decibels / 20), len(audio))


def _time_axis(rng: Generator, shortest_seconds: float, longest_seconds: float) -> Signal:
    """Returns each sample's time in seconds, for a sound of a random duration."""
    steps = int(rng.uniform(shortest_seconds, longest_seconds) * DURATION_STEPS_PER_SECOND)
    return np.arange(steps * RATE // DURATION_STEPS_PER_SECOND) / RATE


def _wandering(rng: Generator, time: Signal, turns_per_second: float) -> Signal:
    """Returns a curve that wanders between 0 and 1, in straight lines between random values."""
    duration = time[-1]
    turns = np.linspace(0, duration, int(duration * turns_per_second) + 3)
    return np.asarray(np.interp(time, turns, rng.random(len(turns))))


def _knock(rng: Generator) -> Signal:
    """Synthesises a knock, as a burst of noise that decays exponentially."""
    time = _time_axis(rng, 0.3, 0.4)
    decay_seconds = rng.uniform(0.003, 0.06)
    burst = rng.normal(size=len(time)) * np.exp(-time / decay_seconds)
    return _randomly_equalised(rng, burst, spread_db=8)


def _clink(rng: Generator) -> Signal:
    """Synthesises a struck plate, glass or pan by modal synthesis: a few damped sine waves."""
    time = _time_axis(rng, 0.6, 0.8)
    modes = rng.integers(2, 14)
    lowest_hz = rng.choice([200, 700, 1800])
    highest_hz = rng.choice([3000, 7800])
    mode_hz = rng.uniform(lowest_hz, highest_hz, (modes, 1))
    relative_decays = rng.uniform(0.2, 1, (modes, 1))
    decay_seconds = relative_decays * rng.uniform(0.01, 0.2)
    amplitudes = rng.random(modes)
    ring = amplitudes @ (np.sin(2 * np.pi * mode_hz * time) * np.exp(-time / decay_seconds))
    strike_level = rng.random()
    strike = rng.normal(0, strike_level, len(time)) * np.exp(-time / STRIKE_DECAY_SECONDS)
    return _with_bounces(rng, ring + strike)


def _with_bounces(rng: Generator, sound: Signal) -> Signal:
    """Adds up to three delayed, softer copies of the sound."""
    count = rng.integers(0, 4)
    samples_between = rng.integers(200, 2000, count)
    bounces = np.zeros_like(sound)
    for delay in np.cumsum(samples_between):
        delayed = np.pad(sound, (delay, 0))[:-delay]
        bounces += delayed * rng.random()
    return sound + bounces


def _rustle(rng: Generator) -> Signal:
    """Synthesises a rustle, as noise under a jagged envelope."""
    time = _time_axis(rng, 0.1, 1.5)
    jagged = _wandering(rng, time, turns_per_second=rng.uniform(4, 80)) ** 3
    envelope = jagged * np.hanning(len(time)) ** 0.5
    hiss = _randomly_equalised(rng, rng.normal(size=len(time)), spread_db=9)
    return np.asarray(hiss * envelope)


def _drips(rng: Generator) -> Signal:
    """Synthesises water as bubbles, each a damped sine wave that rises in pitch."""
    water = np.zeros_like(_time_axis(rng, 0.3, 2))
    time = np.arange(BUBBLE_SAMPLES) / RATE
    rise = 1 + BUBBLE_RISE_PER_SECOND * time
    decay = np.exp(-time * BUBBLE_DECAY_PER_SECOND)
    bubbles = rng.integers(2, 80)
    for start in rng.integers(len(water) - BUBBLE_SAMPLES, size=bubbles):
        pitch_hz = rng.uniform(350, 3500)
        amplitude = rng.random() ** 2
        chirp = np.sin(2 * np.pi * pitch_hz * time * rise)
        water[start : start + BUBBLE_SAMPLES] += amplitude * chirp * decay
    return water


def _whine(rng: Generator) -> Signal:
    """Synthesises a beep, a squeaking hinge or a motor, as a sawtooth whose pitch may waver."""
    time = _time_axis(rng, 0.1, 2)
    octave_hz = rng.choice([50, 130, 600, 1500])
    pitch_hz = octave_hz * rng.uniform(1, 2)
    waver_depth = rng.choice([0, 0.3])
    waver = 1 + waver_depth * _wandering(rng, time, turns_per_second=5)
    cycles = np.cumsum(pitch_hz * waver) / RATE
    buzz = _randomly_equalised(rng, scipy.signal.sawtooth(2 * np.pi * cycles), spread_db=8)
    fades = scipy.signal.windows.tukey(len(time), 0.1)
    return np.asarray(0.4 * buzz / np.abs(buzz).max() * fades)


# The commoner sounds are listed more than once.
_SYNTHESISERS: list[Callable[[Generator], Signal]] = (
    [_clink] * 3 + [_knock] * 3 + [_rustle] * 2 + [_drips, _whine]
)
