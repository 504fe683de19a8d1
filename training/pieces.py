"""The aligned speech in every manner, cut into pieces from which examples are put together."""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import numpy.typing as npt
from numpy.random import Generator

from training import lexicon, manners
from training.align import Aligned
from training.corpus import Audio, read
from training.features import HOP, WINDOW

Frames = npt.NDArray[np.int64]
CHANGES = {"raised": manners.raised, "shouted": manners.shouted, "whispered": manners.whispered}
PLENTIFUL, CHANGED_SHARE = ("adult", "plain-synthetic"), 0.35  # Changing them all takes too long.
MARGIN = 12  # Frames kept on each side of the speech.


@dataclass(frozen=True)
class Piece:
    """Sound at unit level. Per 10 ms frame: its speech sound, and whether that starts there."""

    audio: Audio
    sounds: Frames
    starts: Frames
    word: str = ""  # If it is one alone,
    speaker: str = ""  # and whose.

    @classmethod
    def wordless(cls, audio: Audio) -> "Piece":
        nothing = np.zeros(len(audio) // HOP, np.int64)
        return cls(audio[: len(nothing) * HOP], nothing, nothing)

    @classmethod
    def joined(cls, parts: list["Piece"]) -> "Piece":
        columns = zip(*((part.audio, part.sounds, part.starts) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.sounds)

    def cut(self, first: int, end: int) -> "Piece":
        first = max(first, 0)
        audio = self.audio[first * HOP : end * HOP]
        return Piece(audio, self.sounds[first:end], self.starts[first:end])

    def stuttered(self, rng: Generator) -> "Piece":
        """Its first sounds come once or more before it. They count as silence."""
        spoken = np.flatnonzero(self.sounds)
        length = min(rng.integers(7, 18), len(spoken) * 3 // 5)
        if length < 5:
            return self
        start = self.cut(spoken[0], spoken[0] + length + 2).audio
        fading = np.minimum(np.arange(len(start))[::-1] / rng.uniform(150, 700), 1)
        once = np.pad(start * fading.astype(np.float32), (0, rng.integers(7, 17) * HOP))
        false_starts = [Piece.wordless(once)] * rng.choice([1, 2, 2, 3])
        return Piece.joined([*false_starts, self.cut(spoken[0], len(self))])


Pools = dict[tuple[str, str], list[Piece]]  # By source and manner.


def _piece(utterance: Aligned) -> Piece:
    lengths = [length for _, length in utterance.phones]
    sounds = np.repeat(utterance.sounds(), lengths)
    starts = np.zeros_like(sounds)
    starts[np.cumsum([0, *lengths[:-1]])] = 1
    audio = read(utterance.recording.path)[(WINDOW - HOP) // 2 :][: len(sounds) * HOP]
    return Piece(audio / audio[np.repeat(sounds > 0, HOP)].std(), sounds, starts)


def _versions(seed: int, utterance: Aligned) -> tuple[int, dict[str, Piece]]:
    """The frames of silence that were cut from its start, and the rest in several manners."""
    rng, piece = np.random.default_rng(seed), _piece(utterance)
    spoken = np.flatnonzero(piece.sounds)
    skipped = max(spoken[0] - MARGIN, 0)
    piece = piece.cut(skipped, spoken[-1] + MARGIN)
    share = CHANGED_SHARE if utterance.recording.group in PLENTIFUL else 1
    return skipped, {"plain": piece} | {
        manner: replace(piece, audio=change(piece.audio, rng))
        for manner, change in CHANGES.items()
        if rng.random() < share
    }


def _alone(piece: Piece, start: int, end: int, rng: Generator) -> Piece:
    """One word. Scraps of its neighbours count as silence, as a smack of the lips would."""
    before, after = rng.integers(5, size=2)
    wider, before = piece.cut(start - before, end + after), min(before, start)
    place = np.arange(len(wider)) - before
    inside = (place >= 0) & (place < end - start)
    return Piece(wider.audio, wider.sounds * inside, wider.starts * inside)


def pools(aligned: list[Aligned]) -> Pools:
    found: Pools = defaultdict(list)
    rng, game_words = np.random.default_rng(0), lexicon.game_words()
    with ProcessPoolExecutor() as workers:
        changed = list(workers.map(_versions, range(len(aligned)), aligned, chunksize=16))
    for utterance, (skipped, versions) in zip(aligned, changed, strict=True):
        group = utterance.recording.group
        for manner, piece in versions.items():
            found[group, manner].append(piece)
            # Children answer in single words, which corpora lack.
            for word, start, end in utterance.word_spans():
                alone = _alone(piece, start - skipped, end - skipped, rng)
                alone = replace(alone, word=word, speaker=utterance.recording.speaker)
                copies = 3 if (word in game_words and len(word) > 2) or word == "no" else 1
                found[f"{group} words", manner] += [alone] * copies * (end - start >= 18)
    return found
