"""Words said twice, in two rooms, from which the ear learns what stays the same."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.random import Generator

from training.corpus import Audio
from training.examples import FRAMES, IS_VOWEL, TALK_BEHIND, any_warp, as_heard, gap
from training.features import HOP, WINDOW
from training.network import SUBSAMPLING
from training.pieces import Frames, Piece, Pools
from training.surroundings import Surroundings

SLOTS, SLOT = 3, 99  # The words in an example, and the frames for each.
SHORTEST, LONGEST = 28, 80  # Frames of a word as it was cut.
ROWS_A_SPEAKER = 2  # So that the voice is no help in telling words apart.
CROSSED = 0.3  # The chance that a second word is made up.
NO_WORD = 0.06  # The share of slots that hold a sneeze or a clatter.
BACKWARDS = 0.5  # But never Speech Commands, so that its words are then truly new.
SHARES = (
    {"adult": 0.5, "child": 0.3, "command": 0.2},
    {"plain": 0.4, "raised": 0.47, "shouted": 0.1, "whispered": 0.03},
)
ANOTHER_SPEAKER = 0.4  # The chance of that, for a word that its speaker said only once.
Pool, Pair = tuple[str, str], tuple[Piece, Piece]
Room = Callable[[Audio, Generator], Audio]


class Twin(IntEnum):
    """Where a word's second take comes from."""

    SAME_RECORDING = 0
    SAME_SPEAKER = 1
    ANOTHER_SPEAKER = 2


def _any(pieces: list[Piece], rng: Generator) -> Piece:
    return pieces[rng.integers(len(pieces))]


def _backwards(piece: Piece) -> Piece:
    """It stands in for the sounds that English lacks."""
    return replace(piece, audio=piece.audio[::-1], sounds=piece.sounds[::-1])


def _crossed(start: Piece, end: Piece, *, after_the_vowel: bool) -> Piece:
    """One word's start and another's end, joined at either side of the first vowel."""

    def joint(piece: Piece) -> int:
        vowel = int(IS_VOWEL[piece.sounds].argmax())
        return vowel + after_the_vowel * int((~IS_VOWEL[[*piece.sounds[vowel:], 0]]).argmax())

    return Piece.joined([start.cut(0, joint(start)), end.cut(joint(end), len(end))])


class WordPairs:
    def __init__(self, pools: Pools, surroundings: Surroundings, no_words: list[Piece]) -> None:
        self._surroundings, self._no_words = surroundings, no_words
        self._takes: dict[tuple[Pool, str], list[Piece]] = defaultdict(list)
        self._words: dict[Pool, dict[str, list[Piece]]] = defaultdict(dict)
        for (source, manner), pieces in pools.items():
            pool = source.split()[0], manner
            for piece in {id(one): one for one in pieces if one.word}.values():
                if SHORTEST <= len(piece) <= LONGEST:
                    self._takes[pool, piece.word].append(piece)
                    self._words[pool].setdefault(piece.speaker, []).append(piece)

    def _twins(self, piece: Piece, pool: Pool, rng: Generator) -> tuple[Pair, Twin]:
        others = [one for one in self._takes[pool, piece.word] if one is not piece]
        if own := [one for one in others if one.speaker == piece.speaker]:
            return (piece, _any(own, rng)), Twin.SAME_SPEAKER
        if others and rng.random() < ANOTHER_SPEAKER:
            return (piece, _any(others, rng)), Twin.ANOTHER_SPEAKER
        return (piece, piece), Twin.SAME_RECORDING

    def _rooms(self, *, at_a_table: bool) -> list[Room]:
        """For a word and its twin: as in a lesson and then in play, or else anywhere."""
        if at_a_table:
            return [partial(self._surroundings.at_a_table, across=one) for one in (False, True)]
        return [partial(self._surroundings.around, talk_behind=TALK_BEHIND)] * 2

    def _row(
        self, pieces: list[Piece], slower: float, warp: float, room: Room, rng: Generator
    ) -> tuple[torch.Tensor, Frames]:
        """The features of a few words, each in its slot, and the sound at each step."""
        parts, places = [], []
        for piece in pieces:
            pace = slower * np.where(IS_VOWEL[piece.sounds], rng.uniform(0.8, 1.5), 1)
            pace *= min(rng.uniform(0.85, 1.15), (SLOT - 18) / pace.sum())
            before = rng.integers(6, SLOT - pace.sum() - 10)
            after = SLOT + 6 - before - int(pace.sum())
            ends = np.cumsum([0, *[1] * before, *pace, *[1] * after])
            start = sum(map(len, parts))
            places.append(np.interp(np.arange(SLOT), ends, start + np.arange(len(ends))) * HOP)
            louder = piece.audio * np.float32(10 ** rng.uniform(-0.15, 0.15))
            parts += [gap(before), replace(piece, audio=louder), gap(after)]
        speech = Piece.joined(parts)
        at = np.pad(np.concatenate(places), (0, FRAMES - SLOTS * SLOT), "edge").astype(np.int64)
        features = as_heard(room(speech.audio, rng), at, warp, rng)
        return features, speech.sounds[(at[::SUBSAMPLING] + WINDOW // 2) // HOP]

    def _words_of_a_speaker(self, pool: Pool, rng: Generator) -> Iterator[tuple[Pair, Twin]]:
        """Every second one is made up from the one before, so that the two differ only in part."""
        speakers = [words for words in self._words[pool].values() if len(words) > 5]
        said = speakers[rng.integers(len(speakers))]
        while True:
            first, kind = self._twins(_any(said, rng), pool, rng)
            yield first, kind
            second, _ = self._twins(_any(said, rng), pool, rng)
            crossed = partial(_crossed, after_the_vowel=rng.random() < 0.5)
            one, twin = map(crossed, *(first, second)[:: rng.choice([1, -1])])
            made_up = rng.random() < CROSSED and max(len(one), len(twin)) <= LONGEST
            yield ((one, twin) if made_up else second), kind

    def batch(self, rng: Generator, speakers: int, at_a_table: float) -> list[torch.Tensor]:
        """Features and sounds, with each row's twin after it. Then for each pair of words: a
        number that equal words share, or -1 for no word, its `Twin`, and whether it is reversed."""
        rows, words, numbers = [], [], dict[tuple[Any, ...], int]()
        for _ in range(speakers):
            source, manner = (rng.choice(list(one), p=list(one.values())) for one in SHARES)
            pool = source, manner
            warp, slower = any_warp(pool, rng), rng.uniform(0.9, 1.5)
            backwards = source != "command" and rng.random() < BACKWARDS
            said = self._words_of_a_speaker(pool, rng)
            for _ in range(ROWS_A_SPEAKER):
                pairs = []
                for pair, kind in itertools.islice(said, SLOTS):
                    sounds = (sound for sound, _ in itertools.groupby(pair[0].sounds) if sound)
                    number = numbers.setdefault((*sounds, backwards), len(numbers))
                    if rng.random() < NO_WORD:
                        pair, number = (_any(self._no_words, rng), _any(self._no_words, rng)), -1
                    pairs.append(map(_backwards, pair) if backwards and number >= 0 else pair)
                    words.append((number, kind, backwards))
                rooms = self._rooms(at_a_table=rng.random() < at_a_table)
                for take, room in zip(zip(*pairs, strict=True), rooms, strict=True):
                    nearly = warp * rng.uniform(0.96, 1.04)
                    rows.append(self._row(list(take), slower, nearly, room, rng))
        features, sounds = zip(*rows, strict=True)
        return [torch.stack(features), torch.tensor(np.array(sounds)), *torch.tensor(words).T]
