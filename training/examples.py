"""This module generates the training examples: a few seconds of speech in a noisy room.

Data augmentation happens on the fly, so no example is ever seen twice.
"""

from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional

from offline_voice.sound.audio import Audio
from training import microphones
from training.corpus import SpeechGroup
from training.draws import pick, pick_by_share
from training.features import HOP, MEL_BANDS, WINDOW_SAMPLES, Integers, log_mel
from training.kaldi import SILENCE_INDEX
from training.manners import Manner
from training.network import SUBSAMPLING
from training.pieces import IS_VOWEL, Piece, PoolKey, Pools
from training.surroundings import Surroundings

EXAMPLE_FRAMES = 300

# A source is a group of speech, and how its pieces are cut.
WHOLE_RECORDINGS = False
SINGLE_WORDS = True
SOURCE_SHARES = {
    (SpeechGroup.CHILD, WHOLE_RECORDINGS): 0.13,
    (SpeechGroup.CHILD, SINGLE_WORDS): 0.09,
    (SpeechGroup.ADULT, WHOLE_RECORDINGS): 0.09,
    (SpeechGroup.ADULT, SINGLE_WORDS): 0.04,
    (SpeechGroup.COMMAND, WHOLE_RECORDINGS): 0.07,
    (SpeechGroup.NARRATED_WORD, WHOLE_RECORDINGS): 0.10,
    (SpeechGroup.NARRATED_WORD, SINGLE_WORDS): 0.04,
    (SpeechGroup.NARRATION, WHOLE_RECORDINGS): 0.08,
    (SpeechGroup.NARRATION, SINGLE_WORDS): 0.03,
    (SpeechGroup.KOKORO, WHOLE_RECORDINGS): 0.23,
    (SpeechGroup.PLAIN_SYNTHETIC, WHOLE_RECORDINGS): 0.10,
}
MANNER_SHARES = {
    Manner.PLAIN: 0.51,
    Manner.RAISED: 0.28,
    Manner.SHOUTED: 0.12,
    Manner.WHISPERED: 0.09,
}

# Vocal tract length perturbation (VTLP) may warp each group this far towards a small child.
LOWEST_WARP = 0.9
HIGHEST_WARPS = {
    SpeechGroup.CHILD: 1.22,
    SpeechGroup.ADULT: 1.35,
    SpeechGroup.COMMAND: 1.3,
    SpeechGroup.NARRATED_WORD: 1.35,
    SpeechGroup.NARRATION: 1.35,
    SpeechGroup.KOKORO: 1.35,
    SpeechGroup.PLAIN_SYNTHETIC: 1.35,
}
HIGHEST_WARP_ONCE_RAISED = 1.1

# The voice detector gets neither of these two, since it can't look ahead or tell who is playing.
STUTTER_SHARE = 0.1
TELEVISION_SHARE = 0.2

WITH_EVENTS_SHARE = 0.22  # In these examples, cries, coughs and clatter take turns with the speech.
SLOW_SPEECH_SHARE = 0.18
LONG_VOWELS_SHARE = 0.15
ECHO_SUPPRESSION_SHARE = 0.1
AUTOMATIC_GAIN_SHARE = 0.1
WIDEST_MASK_BANDS = 5

LONGEST_GAP_FRAMES = 45
EXTRA_GAP_BEFORE_A_WORD_FRAMES = 15
SPARE_FRAMES = 5  # The last frames' windows reach past the end of an example.
LONG_PIECE_FRAMES = 80  # An example may start in the middle of a piece that is longer than this.
SHORTEST_ENDING_FRAMES = 50


class LabelledFeatures(NamedTuple):
    """This record holds one example, or a batch of them along a first dimension."""

    features: torch.Tensor  # Its shape is frames by bands.
    phones: torch.Tensor  # Each of the network's output frames has an index into `PHONES`.
    onsets: torch.Tensor  # Each output frame has True if its phone starts there.


class ExampleGenerator:
    """The generator strings pieces of speech together, and applies data augmentation to them."""

    def __init__(self, pools: Pools, surroundings: Surroundings) -> None:
        self._pools = pools
        self.surroundings = surroundings

    def batch(self, rng: Generator, size: int) -> LabelledFeatures:
        examples = [self._example(rng) for _ in range(size)]
        return LabelledFeatures(
            features=torch.stack([example.features for example in examples]),
            phones=torch.stack([example.phones for example in examples]),
            onsets=torch.stack([example.onsets for example in examples]),
        )

    def clean_speech(
        self,
        rng: Generator,
        pool: PoolKey,
        frames: int,
        longest_gap_frames: int,
        stutter_share: float = 0,
    ) -> Piece:
        """Joins random pieces of a pool, with gaps between them, into exactly that many frames."""
        event_share = 0.5 if rng.random() < WITH_EVENTS_SHARE else 0
        parts: list[Piece] = []
        while sum(map(len, parts)) < frames:
            is_event = rng.random() < event_share
            piece = pick(rng, self.surroundings.events if is_event else self._pools[pool])
            is_long = len(piece) > max(frames // 2, LONG_PIECE_FRAMES)
            if is_long and not parts:
                # Start in its middle, or the ends of long pieces would seldom be heard.
                start = int(rng.integers(len(piece) - SHORTEST_ENDING_FRAMES))
                parts.append(piece.cut(start, len(piece)))
                continue
            if rng.random() < stutter_share:
                piece = piece.stuttered(rng)
            piece = piece.at_a_random_level(rng)
            gap_frames = int(rng.integers(longest_gap_frames))
            if pool.single_words:
                gap_frames += EXTRA_GAP_BEFORE_A_WORD_FRAMES
            parts += [Piece.silence(gap_frames), piece]
        return Piece.joined(parts).cut(0, frames)

    def _example(self, rng: Generator) -> LabelledFeatures:
        pool = random_pool(rng)
        speech, frame_starts = self._speech_at_any_tempo(rng, pool)
        audio = self.surroundings.anywhere(speech.audio, rng, TELEVISION_SHARE)
        features = augmented_features(audio, frame_starts, random_warp(pool, rng), rng)
        label_frames = frames_to_label_outputs(frame_starts)
        phones = speech.phones[label_frames]
        onsets = _output_onsets(speech, label_frames)
        return LabelledFeatures(features, torch.from_numpy(phones), torch.from_numpy(onsets))

    def _speech_at_any_tempo(self, rng: Generator, pool: PoolKey) -> tuple[Piece, Integers]:
        """Returns speech, and the sample at which each of the example's frames starts in it.

        This is tempo perturbation: the audio stays as it is, and the frames move closer together or
        further apart. Vowels may be stretched more, since toddlers draw them out.
        """
        is_slow = rng.random() < SLOW_SPEECH_SHARE
        stretch = rng.uniform(1.3, 2.5) if is_slow else rng.uniform(0.87, 1.3)
        has_long_vowels = rng.random() < LONG_VOWELS_SHARE
        vowel_stretch = rng.uniform(1.2, 2.2) if has_long_vowels else 1
        speech = self.clean_speech(
            rng,
            pool,
            frames=int(EXAMPLE_FRAMES / stretch) + SPARE_FRAMES,
            longest_gap_frames=int(LONGEST_GAP_FRAMES / stretch),
            stutter_share=STUTTER_SHARE,
        )
        durations = stretch * np.where(IS_VOWEL[speech.phones], vowel_stretch, 1)
        stretched_boundaries = [0, *np.cumsum(durations)]
        boundary_samples = np.arange(len(speech) + 1) * HOP
        frame_starts = np.interp(np.arange(EXAMPLE_FRAMES), stretched_boundaries, boundary_samples)
        return speech, frame_starts.astype(np.int64)


def random_pool(rng: Generator) -> PoolKey:
    group, single_words = pick_by_share(rng, SOURCE_SHARES)
    manner = pick_by_share(rng, MANNER_SHARES)
    return PoolKey(group, manner, single_words)


def random_warp(pool: PoolKey, rng: Generator) -> float:
    """Returns a VTLP factor that suits the pool's voices."""
    is_raised = pool.manner in (Manner.RAISED, Manner.SHOUTED)
    highest = HIGHEST_WARP_ONCE_RAISED if is_raised else HIGHEST_WARPS[pool.group]
    return rng.uniform(LOWEST_WARP, highest)


def augmented_features(
    audio: Audio, frame_starts: Integers, warp: float, rng: Generator
) -> torch.Tensor:
    """Returns an example's log mel features, with the augmentation that is done on features."""
    # The game sets the level before decoding, so a voice well below this range is somebody else's.
    level = 10 ** rng.uniform(3, 3.7)
    features = log_mel(audio * level, frame_starts, round(warp, 2))  # Rounded warps are cached.

    microphone_response = 0.7 * _smooth_noise(rng, time_knots=1, band_knots=7)
    features += microphone_response
    if rng.random() < ECHO_SUPPRESSION_SHARE:
        # The echo canceller turns some bands down for a moment.
        suppression = 2 * _smooth_noise(rng, time_knots=20, band_knots=8)
        features -= suppression.clamp(0, 3)
    if rng.random() < AUTOMATIC_GAIN_SHARE:
        features = microphones.with_automatic_gain(features, rng)

    # This is frequency masking, as in SpecAugment.
    first_band = int(rng.integers(MEL_BANDS))
    masked_bands = int(rng.integers(WIDEST_MASK_BANDS + 1))
    features[:, first_band : first_band + masked_bands] = features.mean(1, keepdim=True)
    return features


def frames_to_label_outputs(frame_starts: Integers) -> Integers:
    """Returns, for each output frame of the network, the frame of the piece that labels it."""
    window_centres = frame_starts[::SUBSAMPLING] + WINDOW_SAMPLES // 2
    return window_centres // HOP


def _output_onsets(speech: Piece, label_frames: Integers) -> np.ndarray:
    """Marks the output frames at which the phone changes, or the same phone is said anew."""
    phones = speech.phones[label_frames]
    phone_changes = np.diff(phones, prepend=-1) != 0
    onsets_so_far = np.cumsum(speech.onsets)[label_frames]
    passed_an_onset = np.diff(onsets_so_far, prepend=0) > 0
    is_speech = phones != SILENCE_INDEX
    return phone_changes | (passed_an_onset & is_speech)


def _smooth_noise(rng: Generator, time_knots: int, band_knots: int) -> torch.Tensor:
    """Returns a surface of frames by bands, interpolated bilinearly from a small Gaussian grid."""
    knots = torch.tensor(rng.normal(size=(1, 1, time_knots, band_knots)), dtype=torch.float32)
    size = (EXAMPLE_FRAMES, MEL_BANDS)
    return functional.interpolate(knots, size, mode="bilinear", align_corners=True)[0, 0]
