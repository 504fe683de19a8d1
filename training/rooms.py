"""This module makes room impulse responses. Convolving speech with one adds its reverberation."""

import numpy as np
import pyroomacoustics
from numpy.random import Generator

from offline_voice.sound.audio import Audio
from training.signals import RATE, Signal, gain_from_db

# Sizes and places are width, depth and height.
SMALLEST_ROOM_METRES = (3, 3, 2.3)
LARGEST_ROOM_METRES = (6, 6, 3)
MICROPHONE_PLACE = (0.5, 0.5, 0.3)  # These are shares of the room's size: it lies on a table.
MOST_REFLECTIONS = 20
SAMPLES_BEFORE_DIRECT_SOUND = 8
DIRECT_SOUND_SAMPLES = 24
SIMULATED_SAMPLES = 6000
RECORDED_SAMPLES = 9000


def simulated(rng: Generator) -> Audio:
    """Simulates a family room by the image-source method, from a mouth to the microphone."""
    size_metres = rng.uniform(SMALLEST_ROOM_METRES, LARGEST_ROOM_METRES)
    rt60_seconds = rng.uniform(0.15, 0.65)
    mouth_offset_metres = rng.uniform((-1.2, -1.2, 0.1), (1.2, 1.2, 0.7))

    absorption, reflections = pyroomacoustics.inverse_sabine(rt60_seconds, size_metres)
    room = pyroomacoustics.ShoeBox(
        size_metres,
        fs=RATE,
        materials=pyroomacoustics.Material(absorption),
        max_order=min(reflections, MOST_REFLECTIONS),
    )
    microphone = size_metres * MICROPHONE_PLACE
    room.add_microphone(microphone)
    room.add_source(microphone + mouth_offset_metres)
    room.compute_rir()
    response = room.rir[0][0]

    # Without the sound's travel time, the speech stays in step with its alignment.
    is_strong = np.abs(response) > 0.5 * np.abs(response).max()
    direct_sound = int(np.argmax(is_strong))
    start = max(direct_sound - SAMPLES_BEFORE_DIRECT_SOUND, 0)
    return _with_unit_energy(response[start : start + SIMULATED_SAMPLES])


def at_a_distance(recorded: Audio, reverberation_db: float) -> Audio:
    """Sets a recorded response's direct-to-reverberant ratio, as if the speaker had moved.

    The direct sound becomes one impulse, and the reverberation `reverberation_db` stronger than it.
    """
    direct_sound = np.abs(recorded).argmax()
    response = recorded[direct_sound : direct_sound + RECORDED_SAMPLES].copy()
    response[:DIRECT_SOUND_SAMPLES] = 0
    response *= gain_from_db(reverberation_db) / np.linalg.norm(response)
    response[0] = 1
    return _with_unit_energy(response)


def diffuse_tail(rng: Generator, length: int, decay_samples: tuple[float, float]) -> Signal:
    """Returns exponentially decaying noise, which is a cheap model of late reverberation.

    Its time constant is drawn from the range `decay_samples`.
    """
    white_noise = rng.normal(size=length)
    time_constant = rng.uniform(*decay_samples)
    return white_noise * np.exp(-np.arange(length) / time_constant)


def _with_unit_energy(response: Signal) -> Audio:
    return np.asarray(response / np.linalg.norm(response), dtype=np.float32)
