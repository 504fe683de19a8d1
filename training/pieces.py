"""This module cuts the aligned speech, in every manner, into the pieces that make up examples."""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from offline_voice.sound.audio import Audio
from training import lexicon, manners
from training.align import Alignment
from training.corpus import SpeechGroup
from training.features import HOP, WINDOW_SAMPLES, Integers
from training.kaldi import PHONES, SILENCE_INDEX
from training.manners import Manner
from training.signals import read

IS_VOWEL = np.array([phone in lexicon.VOWELS for phone in PHONES])
CONVERSIONS = {
    Manner.RAISED: manners.raised,
    Manner.SHOUTED: manners.shouted,
    Manner.WHISPERED: manners.whispered,
}
# Converting all of these would take too long, so each manner gets only a share of them.
PLENTIFUL_GROUPS = (SpeechGroup.ADULT, SpeechGroup.NARRATION, SpeechGroup.PLAIN_SYNTHETIC)
CONVERTED_SHARE = 0.35
MARGIN_FRAMES = 12  # This much silence is kept on each side of the speech.
LONGEST_SCRAP_FRAMES = 4  # A word that is cut out may keep this much of each neighbour.
SHORTEST_WORD_FRAMES = 18
GAME_WORD_COPIES = 3
SHORTEST_FALSE_START_FRAMES = 5


@dataclass(frozen=True)
class Piece:
    """A piece is some audio at unit level, with a label for each frame."""

    audio: Audio
    phones: Integers  # Each frame has an index into `PHONES`.
    onsets: Integers  # A frame has 1 if its phone starts there, and otherwise 0.
    word: str = ""  # This is set if the piece is a single word.
    speaker: str = ""  # This is set if the piece is a single word.

    @classmethod
    def wordless(cls, audio: Audio) -> "Piece":
        """Labels the audio as silence, whatever it holds, and trims it to whole frames."""
        frames = len(audio) // HOP
        return cls(
            audio=audio[: frames * HOP],
            phones=np.full(frames, SILENCE_INDEX, np.int64),
            onsets=np.zeros(frames, np.int64),
        )

    @classmethod
    def silence(cls, frames: int) -> "Piece":
        return cls.wordless(np.zeros(frames * HOP, np.float32))

    @classmethod
    def joined(cls, parts: list["Piece"]) -> "Piece":
        return cls(
            audio=np.concatenate([part.audio for part in parts]),
            phones=np.concatenate([part.phones for part in parts]),
            onsets=np.concatenate([part.onsets for part in parts]),
        )

    def __len__(self) -> int:
        """Returns its length in frames."""
        return len(self.phones)

    def cut(self, start: int, end: int) -> "Piece":
        """Returns the frames from `start` up to `end`, either of which may lie outside it."""
        start = max(start, 0)
        audio = self.audio[start * HOP : end * HOP]
        return Piece(audio, self.phones[start:end], self.onsets[start:end])

    def spoken_frames(self) -> Integers:
        """Returns the indices of the frames that aren't silence."""
        return np.flatnonzero(self.phones != SILENCE_INDEX)

    def at_a_random_level(self, rng: Generator) -> "Piece":
        """Applies volume perturbation, of up to 3 dB either way."""
        gain = np.float32(10 ** rng.uniform(-0.15, 0.15))
        return replace(self, audio=self.audio * gain)

    def stuttered(self, rng: Generator) -> "Piece":
        """Puts false starts before it, as in "p- p- pig". They are labelled as silence."""
        spoken = self.spoken_frames()
        longest_frames = len(spoken) * 3 // 5
        frames = min(int(rng.integers(7, 18)), longest_frames)
        if frames < SHORTEST_FALSE_START_FRAMES:
            return self
        fade_samples = rng.uniform(150, 700)
        pause_frames = int(rng.integers(7, 17))
        repeats = rng.choice([1, 2, 2, 3])

        first = spoken[0]
        beginning = self.cut(first, first + frames + 2).audio
        samples_left = np.arange(len(beginning))[::-1]
        fade_out = np.minimum(samples_left / fade_samples, 1).astype(np.float32)
        false_start = Piece.wordless(np.pad(beginning * fade_out, (0, pause_frames * HOP)))
        false_starts = [false_start] * repeats
        return Piece.joined([*false_starts, self.cut(first, len(self))])


class PoolKey(NamedTuple):
    """A key names a pool, which holds the pieces of one group of speech in one manner."""

    group: SpeechGroup
    manner: Manner
    single_words: bool = False  # Its pieces are words that were cut out, and not whole recordings.


Pools = dict[PoolKey, list[Piece]]


class _ConvertedRecording(NamedTuple):
    """This record holds one recording in several manners, without its outer silence."""

    trimmed_frames: int  # This many frames were cut from its start.
    by_manner: dict[Manner, Piece]


def cut_into_pools(alignments: list[Alignment]) -> Pools:
    """Converts the voices, and pools both the whole recordings and each word of them.

    Children answer in single words, which the corpora lack. The game's words are oversampled.
    A pool that has no pieces reads as an empty list.
    """
    seeds = range(len(alignments))
    with ProcessPoolExecutor() as workers:
        conversions = list(workers.map(_in_several_manners, alignments, seeds, chunksize=16))

    rng = np.random.default_rng(0)
    # "A" and "to" are game words too, but are common enough already.
    oversampled = {word for word in lexicon.game_words() if len(word) > 2} | {"no"}
    pools: Pools = defaultdict(list)
    for alignment, converted in zip(alignments, conversions, strict=True):
        recording = alignment.recording
        for manner, piece in converted.by_manner.items():
            pools[PoolKey(recording.group, manner)].append(piece)
            words = pools[PoolKey(recording.group, manner, single_words=True)]
            for span in alignment.word_spans():
                start = span.start - converted.trimmed_frames
                word = _cut_out_word(piece, start, start + span.frames, rng)
                if span.frames >= SHORTEST_WORD_FRAMES:
                    copies = GAME_WORD_COPIES if span.word in oversampled else 1
                    words += [replace(word, word=span.word, speaker=recording.speaker)] * copies
    return pools


def _labelled_piece(alignment: Alignment) -> Piece:
    """Reads a recording, brings its speech to unit level, and labels each frame."""
    lengths = [segment.frames for segment in alignment.segments]
    phones = np.repeat(alignment.phones(), lengths)
    onsets = np.zeros_like(phones)
    first_frames = np.cumsum([0, *lengths[:-1]])
    onsets[first_frames] = 1
    # Kaldi's label for a frame belongs to the middle of that frame's window.
    start = (WINDOW_SAMPLES - HOP) // 2
    audio = read(alignment.recording.path)[start : start + len(phones) * HOP]
    is_speech = np.repeat(phones != SILENCE_INDEX, HOP)
    return Piece(audio / audio[is_speech].std(), phones, onsets)


def _in_several_manners(alignment: Alignment, seed: int) -> _ConvertedRecording:
    rng = np.random.default_rng(seed)
    whole = _labelled_piece(alignment)
    spoken = whole.spoken_frames()
    start = max(spoken[0] - MARGIN_FRAMES, 0)
    plain = whole.cut(start, spoken[-1] + MARGIN_FRAMES)
    share = CONVERTED_SHARE if alignment.recording.group in PLENTIFUL_GROUPS else 1
    by_manner = {Manner.PLAIN: plain}
    for manner, convert in CONVERSIONS.items():
        if rng.random() < share:
            by_manner[manner] = replace(plain, audio=convert(plain.audio, rng))
    return _ConvertedRecording(start, by_manner)


def _cut_out_word(piece: Piece, start: int, end: int, rng: Generator) -> Piece:
    """Cuts a word out loosely. Scraps of its neighbours count as silence, as a lip smack would."""
    before, after = rng.integers(LONGEST_SCRAP_FRAMES + 1, size=2)
    first = max(start - before, 0)
    loose = piece.cut(first, end + after)
    frames = first + np.arange(len(loose))
    is_in_the_word = (start <= frames) & (frames < end)
    phones = np.where(is_in_the_word, loose.phones, SILENCE_INDEX)
    onsets = np.where(is_in_the_word, loose.onsets, 0)
    return Piece(loose.audio, phones, onsets)
