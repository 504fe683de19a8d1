"""This module adds to clean speech what a home would: reverberation, noise and a cheap microphone.

This kind of data augmentation is known as multi-condition training.
"""

import numpy as np
import scipy.fft
import soxr
from numpy.random import Generator

from offline_voice.sound.audio import Audio
from training import manners, microphones, noise, rooms
from training.corpus import HomeRecordings, HouseholdSound, SpeechGroup
from training.draws import excerpt, pick, random_gain
from training.manners import Manner
from training.pieces import Piece, PoolKey, Pools
from training.signals import RATE, at_unit_active_level

FFT_SIZE = 65_536  # It holds 3.5 seconds of speech and the longest impulse response.

# These say how much is made in advance. Each copy of a recording is at another speed.
VOCAL_SOUND_COPIES = 24
OTHER_SOUND_COPIES = 2
RECORDED_ROOM_COPIES = 32
SIMULATED_ROOMS = 160
KITCHENS = 900
CROWDS = 300
TELEVISIONS = 500
KITCHEN_SECONDS = 4
TALK_SECONDS = 5
HISS_SECONDS = 60
GAME_VOICE_UTTERANCES = 200

# These are the shares of examples that get each treatment.
RESIDUAL_ECHO_SHARE = 0.1
REVERBERANT_SHARE = 0.68
CLIPPED_SHARE = 0.12
NARROWBAND_SHARE = 0.13
GATED_SHARE = 0.07
# One draw from 0 to 1 picks the noise: the first of these that it lies below, or else none.
CROWD_BELOW = 0.3
LOUD_KITCHEN_BELOW = 0.56
QUIET_HOME_BELOW = 0.95

CONVERTED_EVENT_SHARE = 0.3
CONVERTED_EVENT_HZ = (250, 600)
EVENT_LEAD_IN_SAMPLES = RATE // 8
EVENT_TAIL_SAMPLES = RATE // 10


def _speed_perturbed(audio: Audio, rng: Generator) -> Audio:
    """Resamples the audio, which changes its length and its pitch together."""
    speed = rng.uniform(0.72, 1.35)
    return np.asarray(soxr.resample(audio, speed, 1))


def sound_event(sound: HouseholdSound, rng: Generator) -> Piece:
    """Cuts a loud stretch from a household sound, and makes it as loud as speech."""
    audio = _speed_perturbed(sound.audio, rng)
    is_backwards = pick(rng, [False, False, False, True])
    if is_backwards:
        audio = audio[::-1]

    loud_samples = np.flatnonzero(np.abs(audio) > np.abs(audio).max() / 5)
    first_loud = loud_samples[0]
    any_loud = rng.choice(loud_samples)
    start = max(rng.choice([first_loud, any_loud]) - EVENT_LEAD_IN_SAMPLES, 0)
    seconds = rng.uniform(0.5, 2.5)
    audio = np.pad(audio[start : start + int(seconds * RATE)], (0, EVENT_TAIL_SAMPLES))

    # If only speech were converted, the network could tell words by a vocoder's artefacts.
    if sound.is_vocal and rng.random() < CONVERTED_EVENT_SHARE:
        audio = manners.raised(audio, rng, CONVERTED_EVENT_HZ)
    return Piece.wordless(at_unit_active_level(audio))


def _sound_events(sounds: list[HouseholdSound], rng: Generator) -> list[Piece]:
    events = []
    for sound in sounds:
        copies = VOCAL_SOUND_COPIES if sound.is_vocal else OTHER_SOUND_COPIES
        events += [sound_event(sound, rng) for _ in range(copies)]
    return events


def _impulse_responses(recorded: list[Audio], rng: Generator) -> list[Audio]:
    """Returns simulated rooms, and the recorded ones at many sizes and distances."""
    resized = [_speed_perturbed(room, rng) for room in recorded * RECORDED_ROOM_COPIES]
    responses = [rooms.simulated(rng) for _ in range(SIMULATED_ROOMS)]
    for room in resized:
        responses.append(rooms.at_a_distance(room, reverberation_db=rng.uniform(-6, 5)))
    return responses


def _kitchen_noise(home: HomeRecordings, rng: Generator) -> Audio:
    clatter = [sound_event(sound, rng).audio for sound in home.sounds if not sound.is_vocal]
    length = KITCHEN_SECONDS * RATE
    kitchens = [noise.kitchen(rng, length, home.background, clatter) for _ in range(KITCHENS)]
    return np.concatenate(kitchens)


def _plain_utterances(pools: Pools, group: SpeechGroup) -> list[Audio]:
    return [piece.audio for piece in pools[PoolKey(group, Manner.PLAIN)]]


class Surroundings:
    """The surroundings are a stock of rooms and noises, from which each example gets its own.

    Speech is given at unit level, so a noise's gain in decibels is minus its signal-to-noise ratio.
    """

    def __init__(self, home: HomeRecordings, pools: Pools) -> None:
        rng = np.random.default_rng(0)
        adults = _plain_utterances(pools, SpeechGroup.ADULT)
        adults += _plain_utterances(pools, SpeechGroup.NARRATION)
        people = adults + _plain_utterances(pools, SpeechGroup.CHILD)
        synthetic = _plain_utterances(pools, SpeechGroup.KOKORO)
        length = TALK_SECONDS * RATE

        self.events = _sound_events(home.sounds, rng)  # These are cries, coughs and clatter.
        responses = _impulse_responses(home.rooms, rng)
        self._room_spectra = [scipy.fft.rfft(response, FFT_SIZE) for response in responses]
        self._kitchen = _kitchen_noise(home, rng)
        self._hiss = rng.standard_normal(HISS_SECONDS * RATE, np.float32)
        self._crowd = np.concatenate([noise.crowd(rng, length, people) for _ in range(CROWDS)])
        # The word embedder is trained without synthetic speech, so people stand in for the game.
        self._game_voice = np.concatenate((synthetic or people)[:GAME_VOICE_UTTERANCES])
        everyone = people + synthetic
        self._television = np.concatenate(
            [noise.television(rng, length, everyone, responses) for _ in range(TELEVISIONS)]
        )

    def close_by(self, speech: Audio, rng: Generator) -> Audio:
        """Returns speech as in a lesson: without reverberation, in a quiet kitchen."""
        gain = random_gain(rng, -45, -28)
        return self._with_kitchen(speech, gain, rng)

    def across_the_table(self, speech: Audio, rng: Generator) -> Audio:
        """Returns speech as in play: with reverberation, in a noisy kitchen."""
        gain = random_gain(rng, -28, -12)
        return self._with_kitchen(self._reverberated(speech, rng), gain, rng)

    def anywhere(self, speech: Audio, rng: Generator, television_share: float = 0) -> Audio:
        """Returns up to 3.5 seconds of speech as any microphone in any home might deliver it."""

        def some(source: Audio, quietest_db: float, loudest_db: float) -> Audio:
            gain = random_gain(rng, quietest_db, loudest_db)
            return excerpt(rng, source, len(speech)) * gain

        audio = speech + some(self._hiss, -70, -45)
        if rng.random() < RESIDUAL_ECHO_SHARE:
            audio += some(self._game_voice, -30, -14)
        if rng.random() < REVERBERANT_SHARE:
            audio = self._reverberated(audio, rng)
        if rng.random() < television_share:
            audio += some(self._television, -25, -9) + some(self._kitchen, -45, -18)
        else:
            draw = rng.random()
            if draw < CROWD_BELOW:
                audio += some(self._crowd, -22, -6) + some(self._kitchen, -30, -8)
            elif draw < LOUD_KITCHEN_BELOW:
                audio += some(self._kitchen, -20, -3)
            elif draw < QUIET_HOME_BELOW:
                audio += some(self._kitchen, -45, -20) + some(self._crowd, -55, -22)
        return _through_any_microphone(audio, speech, rng)

    def _reverberated(self, audio: Audio, rng: Generator) -> Audio:
        """Convolves the audio with any room's impulse response, by FFT."""
        room = pick(rng, self._room_spectra)
        reverberant = scipy.fft.irfft(scipy.fft.rfft(audio, FFT_SIZE) * room)
        return np.asarray(reverberant[: len(audio)])

    def _with_kitchen(self, audio: Audio, gain: np.float32, rng: Generator) -> Audio:
        kitchen = excerpt(rng, self._kitchen, len(audio))
        return np.asarray(audio + gain * kitchen, np.float32)


def _through_any_microphone(audio: Audio, speech: Audio, rng: Generator) -> Audio:
    if rng.random() < CLIPPED_SHARE:
        audio = microphones.clipped(audio, rng)
    if rng.random() < NARROWBAND_SHARE:
        audio = microphones.narrowband(audio, rng)
    if rng.random() < GATED_SHARE:
        audio = microphones.gated(audio, speech, rng)
    return np.asarray(audio, np.float32)
