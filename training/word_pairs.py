"""This module generates the word embedder's training data: pairs of takes of the same word.

A row is one example's worth of frames, with a word in each of its slots. Rows come in twos, and the
second has another take of each word, in another room.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator

from offline_voice.sound.audio import Audio
from training.corpus import SpeechGroup
from training.draws import pick, pick_by_share
from training.examples import (
    EXAMPLE_FRAMES,
    TELEVISION_SHARE,
    augmented_features,
    frames_to_label_outputs,
    random_warp,
)
from training.features import HOP, Integers
from training.kaldi import SILENCE_INDEX
from training.manners import Manner
from training.pieces import IS_VOWEL, Piece, PoolKey, Pools
from training.surroundings import Surroundings

SLOTS_PER_ROW = 3
SLOT_FRAMES = 99
# These bound a word as it was cut, before its tempo changes.
SHORTEST_WORD_FRAMES = 28
LONGEST_WORD_FRAMES = 80
# These place a word in its slot.
LONGEST_STRETCHED_FRAMES = SLOT_FRAMES - 18
SHORTEST_LEAD_IN_FRAMES = 6
SHORTEST_TAIL_FRAMES = 10
SPARE_FRAMES = 6  # The last frames' windows reach past the end of a slot.

ROW_PAIRS_PER_SPEAKER = 2  # With several words by each, the voice is no help in telling them apart.
FEWEST_WORDS_PER_SPEAKER = 6
GROUP_SHARES = {SpeechGroup.ADULT: 0.5, SpeechGroup.CHILD: 0.3, SpeechGroup.COMMAND: 0.2}
MANNER_SHARES = {
    Manner.PLAIN: 0.4,
    Manner.RAISED: 0.47,
    Manner.SHOUTED: 0.1,
    Manner.WHISPERED: 0.03,
}
SPLICED_SHARE = 0.3  # This is a share of every second word.
NON_WORD_SHARE = 0.06  # These slots hold a sneeze or a clatter.
BACKWARDS_SHARE = 0.5  # Speech Commands is never reversed, so its reversed words stay unseen.
OTHER_SPEAKER_SHARE = 0.4  # This is a share of the words that their speaker said only once.
NON_WORD_ID = -1

# It adds a room and its noise to clean speech.
Placement = Callable[[Audio, Generator], Audio]


class PairKind(IntEnum):
    """The kind of a pair says where its second take comes from."""

    SAME_RECORDING = 0
    SAME_SPEAKER = 1
    OTHER_SPEAKER = 2


class WordPair(NamedTuple):
    """A pair holds two takes of one word."""

    first: Piece
    second: Piece
    kind: PairKind


class WordPairBatch(NamedTuple):
    """A batch holds rows of features, and labels for the pairs of words in them."""

    features: torch.Tensor  # Its shape is rows by frames by bands.
    phones: torch.Tensor  # Its shape is rows by output frames.
    word_ids: torch.Tensor  # Pairs of the same word share an ID. A non-word has `NON_WORD_ID`.
    kinds: torch.Tensor  # Each pair has its `PairKind`.
    is_backwards: torch.Tensor  # Each pair has True if its speaker's words are reversed.


class _SpeakingStyle(NamedTuple):
    """A style holds the augmentation that all of one speaker's words in a batch share."""

    pool: PoolKey
    warp: float  # This is the VTLP factor.
    stretch: float  # The words take this many times as long.
    is_backwards: bool


class _FeatureRow(NamedTuple):
    """A row holds a few words as features, with the phone at each output frame."""

    features: torch.Tensor
    phones: Integers


class WordPairGenerator:
    """The generator pairs up words that were cut from real speech, and augments them."""

    def __init__(self, pools: Pools, surroundings: Surroundings, non_words: list[Piece]) -> None:
        self._surroundings = surroundings
        self._non_words = non_words
        self._by_word: dict[PoolKey, dict[str, list[Piece]]] = {}
        self._by_speaker: dict[PoolKey, dict[str, list[Piece]]] = {}
        for pool, pieces in pools.items():
            if pool.single_words:
                self._index(pool, pieces)

    def _index(self, pool: PoolKey, pieces: list[Piece]) -> None:
        self._by_word[pool] = defaultdict(list)
        self._by_speaker[pool] = defaultdict(list)
        without_copies = {id(piece): piece for piece in pieces}  # The pools oversample some words.
        for piece in without_copies.values():
            if SHORTEST_WORD_FRAMES <= len(piece) <= LONGEST_WORD_FRAMES:
                self._by_word[pool][piece.word].append(piece)
                self._by_speaker[pool][piece.speaker].append(piece)

    def batch(self, rng: Generator, speakers: int, at_a_table_share: float) -> WordPairBatch:
        """Returns the words of that many speakers.

        In `at_a_table_share` of the rows, the first take is as in a lesson and the second as in
        play. In the others, each take may be anywhere.
        """
        rows = []
        word_ids = []
        kinds = []
        is_backwards = []
        ids_by_sound: dict[tuple[tuple[int, ...], bool], int] = {}
        for _ in range(speakers):
            style = _random_style(rng)
            speakers_pairs = self._pairs_of_one_speaker(style.pool, rng)
            for _ in range(ROW_PAIRS_PER_SPEAKER):
                slots = []
                for pair in itertools.islice(speakers_pairs, SLOTS_PER_ROW):
                    # Homophones count as one word, and a reversed word as another.
                    sound = (_phone_string(pair.first), style.is_backwards)
                    word_id = ids_by_sound.setdefault(sound, len(ids_by_sound))
                    if rng.random() < NON_WORD_SHARE:
                        pair = self._with_non_words(pair, rng)
                        word_id = NON_WORD_ID
                    elif style.is_backwards:
                        pair = WordPair(_reversed(pair.first), _reversed(pair.second), pair.kind)
                    slots.append(pair)
                    word_ids.append(word_id)
                    kinds.append(pair.kind)
                    is_backwards.append(style.is_backwards)
                rows += self._two_rows(slots, style, at_a_table_share, rng)
        return WordPairBatch(
            features=torch.stack([row.features for row in rows]),
            phones=torch.tensor(np.array([row.phones for row in rows])),
            word_ids=torch.tensor(word_ids),
            kinds=torch.tensor(kinds),
            is_backwards=torch.tensor(is_backwards),
        )

    def _pairs_of_one_speaker(self, pool: PoolKey, rng: Generator) -> Iterator[WordPair]:
        """Picks a speaker, and yields pairs of their words without end.

        Every second word may be spliced with the one before. That gives a hard negative: a made-up
        word that differs from its neighbour only in part.
        """
        by_speaker = self._by_speaker[pool].values()
        words = pick(rng, [words for words in by_speaker if len(words) >= FEWEST_WORDS_PER_SPEAKER])
        while True:
            leading = self._paired(pick(rng, words), pool, rng)
            yield leading
            following = self._paired(pick(rng, words), pool, rng)
            spliced = _spliced_pair(leading, following, rng)
            fits = max(len(spliced.first), len(spliced.second)) <= LONGEST_WORD_FRAMES
            if rng.random() < SPLICED_SHARE and fits:
                following = spliced
            # Spliced or not, it is given the leading pair's kind.
            yield following._replace(kind=leading.kind)

    def _paired(self, word: Piece, pool: PoolKey, rng: Generator) -> WordPair:
        """Finds a second take of a word: its speaker's own, or somebody else's, or itself."""
        other_takes = [take for take in self._by_word[pool][word.word] if take is not word]
        own_takes = [take for take in other_takes if take.speaker == word.speaker]
        if own_takes:
            return WordPair(word, pick(rng, own_takes), PairKind.SAME_SPEAKER)
        if other_takes and rng.random() < OTHER_SPEAKER_SHARE:
            return WordPair(word, pick(rng, other_takes), PairKind.OTHER_SPEAKER)
        return WordPair(word, word, PairKind.SAME_RECORDING)

    def _with_non_words(self, pair: WordPair, rng: Generator) -> WordPair:
        return pair._replace(first=pick(rng, self._non_words), second=pick(rng, self._non_words))

    def _two_rows(
        self, slots: list[WordPair], style: _SpeakingStyle, at_a_table_share: float, rng: Generator
    ) -> list[_FeatureRow]:
        """Returns the row of first takes, and the row of second takes."""
        first_place: Placement
        second_place: Placement
        if rng.random() < at_a_table_share:
            first_place = self._surroundings.close_by
            second_place = self._surroundings.across_the_table
        else:
            first_place = partial(self._surroundings.anywhere, television_share=TELEVISION_SHARE)
            second_place = first_place
        return [
            _row([pair.first for pair in slots], style, first_place, rng),
            _row([pair.second for pair in slots], style, second_place, rng),
        ]


def _random_style(rng: Generator) -> _SpeakingStyle:
    group = pick_by_share(rng, GROUP_SHARES)
    manner = pick_by_share(rng, MANNER_SHARES)
    pool = PoolKey(group, manner, single_words=True)
    warp = random_warp(pool, rng)
    stretch = rng.uniform(0.9, 1.5)
    is_backwards = group != SpeechGroup.COMMAND and rng.random() < BACKWARDS_SHARE
    return _SpeakingStyle(pool, warp, stretch, is_backwards)


def _phone_string(word: Piece) -> tuple[int, ...]:
    """Returns a word's phones in order, each once and without silence."""
    return tuple(phone for phone, _ in itertools.groupby(word.phones) if phone != SILENCE_INDEX)


def _reversed(word: Piece) -> Piece:
    """Plays a word backwards, which stands in for the sounds that English lacks."""
    return replace(word, audio=word.audio[::-1], phones=word.phones[::-1])


def _spliced_pair(one: WordPair, other: WordPair, rng: Generator) -> WordPair:
    """Makes up a word from the head of either word and the tail of the other, in both takes."""
    after_the_vowel = rng.random() < 0.5
    head, tail = pick(rng, [(one, other), (other, one)])
    return WordPair(
        first=_spliced(head.first, tail.first, after_the_vowel),
        second=_spliced(head.second, tail.second, after_the_vowel),
        kind=one.kind,
    )


def _spliced(head: Piece, tail: Piece, after_the_vowel: bool) -> Piece:
    beginning = head.cut(0, _splice_frame(head, after_the_vowel))
    ending = tail.cut(_splice_frame(tail, after_the_vowel), len(tail))
    return Piece.joined([beginning, ending])


def _splice_frame(word: Piece, after_the_vowel: bool) -> int:
    """Returns the frame at which a word's first vowel begins, or else the frame after it."""
    is_vowel = IS_VOWEL[word.phones]
    frame = int(is_vowel.argmax())
    if after_the_vowel:
        while frame < len(word) and is_vowel[frame]:
            frame += 1
    return frame


def _row(
    words: list[Piece], style: _SpeakingStyle, place: Placement, rng: Generator
) -> _FeatureRow:
    """Puts each word in its slot, and turns them all into augmented features."""
    warp = style.warp * rng.uniform(0.96, 1.04)
    slots: list[Piece] = []
    starts_by_slot = []
    for word in words:
        slot, starts = _in_a_slot(word, style.stretch, sum(map(len, slots)), rng)
        slots.append(slot)
        starts_by_slot.append(starts)
    speech = Piece.joined(slots)
    frames_left = EXAMPLE_FRAMES - SLOTS_PER_ROW * SLOT_FRAMES
    frame_starts = np.pad(np.concatenate(starts_by_slot), (0, frames_left), "edge")
    features = augmented_features(place(speech.audio, rng), frame_starts, warp, rng)
    return _FeatureRow(features, speech.phones[frames_to_label_outputs(frame_starts)])


def _in_a_slot(
    word: Piece, stretch: float, first_frame: int, rng: Generator
) -> tuple[Piece, Integers]:
    """Surrounds a word with silence, and fits it to a slot by tempo perturbation.

    It returns that piece, and the sample at which each of the slot's frames starts. The samples
    count from the start of the row, in which the piece begins at `first_frame`.
    """
    vowel_stretch = rng.uniform(0.8, 1.5)
    durations = stretch * np.where(IS_VOWEL[word.phones], vowel_stretch, 1)
    jitter = rng.uniform(0.85, 1.15)
    durations *= min(jitter, LONGEST_STRETCHED_FRAMES / durations.sum())
    word_frames = durations.sum()

    longest_lead_in = int(SLOT_FRAMES - word_frames - SHORTEST_TAIL_FRAMES)
    before = int(rng.integers(SHORTEST_LEAD_IN_FRAMES, longest_lead_in))
    after = SLOT_FRAMES + SPARE_FRAMES - before - int(word_frames)
    slot = Piece.joined([Piece.silence(before), word.at_a_random_level(rng), Piece.silence(after)])

    slot_durations = np.concatenate([np.ones(before), durations, np.ones(after)])
    stretched_boundaries = [0, *np.cumsum(slot_durations)]
    boundary_frames = first_frame + np.arange(len(slot) + 1)
    frame_starts = np.interp(np.arange(SLOT_FRAMES), stretched_boundaries, boundary_frames) * HOP
    return slot, frame_starts.astype(np.int64)
