"""An endless supply of training examples: a few seconds of speech in a noisy, echoing room."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import torch

from training import lexicon, noise
from training.align import Aligned
from training.corpus import RATE, Audio, as_child, read
from training.features import BANDS, HOP, WINDOW, log_mel
from training.network import SUBSAMPLING

FRAMES = 300
FFT_SIZE = 65_536
Frames = npt.NDArray[np.int64]

# Each pool's share of the examples, and how far its voices may be warped towards a small child's.
POOLS = {
    "child": (0.17, 1.2),
    "child words": (0.09, 1.2),
    "adult": (0.15, 1.35),
    "adult words": (0.04, 1.35),
    "command": (0.07, 1.3),
    "command raised": (0.03, 1.1),
    "kokoro": (0.16, 1.35),
    "kokoro raised": (0.15, 1.12),
    "plain-synthetic": (0.08, 1.35),
    "plain-synthetic raised": (0.06, 1.12),
}


@dataclass(frozen=True)
class Piece:
    """Speech at unit level. Per 10 ms frame: its sound, and whether that sound starts there."""

    audio: Audio
    sounds: Frames
    starts: Frames

    def cut(self, first: int, end: int) -> "Piece":
        audio = self.audio[first * HOP : end * HOP]
        return Piece(audio, self.sounds[first:end], self.starts[first:end])


def _piece(utterance: Aligned, audio: Audio) -> Piece:
    lengths = [length for _, length in utterance.phones]
    sounds = np.repeat(utterance.sounds(), lengths)
    starts = np.zeros_like(sounds)
    starts[np.cumsum([0, *lengths[:-1]])] = 1
    audio = audio[(WINDOW - HOP) // 2 :][: len(sounds) * HOP]
    return Piece(audio / audio[np.repeat(sounds > 0, HOP)].std(), sounds, starts)


def _trimmed(piece: Piece) -> Piece:
    spoken = np.flatnonzero(piece.sounds)
    return piece.cut(max(spoken[0] - 12, 0), spoken[-1] + 12)


def _pools(aligned: list[Aligned], rng: np.random.Generator) -> dict[str, list[Piece]]:
    pools, game_words = defaultdict(list), lexicon.game_words()
    for utterance in aligned:
        audio, group = read(utterance.recording.path), utterance.recording.group
        piece = _piece(utterance, audio)
        pools[group].append(_trimmed(piece))
        if f"{group} raised" in POOLS:
            for _ in range(3 if group == "kokoro" else 1):
                pools[f"{group} raised"].append(_trimmed(_piece(utterance, as_child(audio, rng))))
        if f"{group} words" in POOLS:  # Children answer in single words, which corpora lack.
            for word, start, end in utterance.word_spans():
                alone = piece.cut(max(start - rng.integers(4), 0), end + rng.integers(4))
                copies = 4 if (word in game_words and len(word) > 2) or word == "no" else 1
                pools[f"{group} words"] += [alone] * copies * (end - start >= 18)
    return pools


class Examples:
    def __init__(self, aligned: list[Aligned], background: Audio) -> None:
        self._rng = rng = np.random.default_rng(0)
        self._pools = _pools(aligned, rng)
        self._rooms = [torch.fft.rfft(torch.tensor(noise.room(rng)), FFT_SIZE) for _ in range(200)]
        self._kitchen = np.concatenate(
            [noise.kitchen(rng, 4 * RATE, background) for _ in range(900)]
        )
        self._hiss = rng.standard_normal(60 * RATE, np.float32)
        talk = self._pools["adult"] + self._pools["child"]
        talkers = [
            np.concatenate([talk[i].audio for i in rng.permutation(len(talk))[:200]])
            for _ in range(5)
        ]
        self._babble = noise.level(np.sum([one[: 300 * RATE] for one in talkers], axis=0))
        voices = [piece.audio for piece in talk]
        self._crowd = np.concatenate([noise.crowd(rng, 5 * RATE, voices) for _ in range(400)])
        self.crowded_share = 0.0

    def _speech(self, pool: str, length: int) -> Piece:
        rng, pieces = self._rng, self._pools[pool]
        parts: list[Piece] = []
        while sum(len(part.sounds) for part in parts) < length:
            piece = pieces[rng.integers(len(pieces))]
            if not parts and len(piece.sounds) > length // 2:  # Or ends would seldom be heard.
                parts.append(piece.cut(rng.integers(len(piece.sounds) - 50), len(piece.sounds)))
                continue
            gap = np.zeros(rng.integers(15, 60) if "words" in pool else rng.integers(40), np.int64)
            louder = piece.audio * np.float32(10 ** rng.uniform(-0.15, 0.15))
            parts.append(Piece(np.zeros(len(gap) * HOP, np.float32), gap, gap))
            parts.append(Piece(louder, piece.sounds, piece.starts))
        columns = zip(*((part.audio, part.sounds, part.starts) for part in parts), strict=True)
        return Piece(*map(np.concatenate, columns))

    def _in_a_room(self, speech: Audio) -> torch.Tensor:
        rng, audio = self._rng, torch.from_numpy(speech)

        def add(source: Audio, quietest_db: float, loudest_db: float) -> torch.Tensor:
            gain = float(10 ** (rng.uniform(quietest_db, loudest_db) / 20))
            return audio + torch.from_numpy(noise.excerpt(rng, source, len(audio))) * gain

        if rng.random() < 0.4:
            echo = self._rooms[rng.integers(len(self._rooms))]
            audio = torch.fft.irfft(torch.fft.rfft(audio, FFT_SIZE) * echo)[: len(speech)]
        if rng.random() < self.crowded_share:
            audio = add(self._crowd, -18, -4)
            audio = add(self._kitchen, -30, -8)
        elif (chance := rng.random()) < 0.92:
            audio = add(self._kitchen, -20, -1) if chance < 0.7 else add(self._kitchen, -45, -20)
        if rng.random() < 0.12:
            audio = add(self._babble, -28, -10)
        audio = (audio * float(10 ** rng.uniform(2.4, 3.85))).clamp(-32768, 32767)
        return add(self._hiss, 0, 6)

    def _example(self) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        rng = self._rng
        pool = rng.choice(list(POOLS), p=[share for share, _ in POOLS.values()])
        hop = int(rng.integers(115, 180) if "child" not in pool else rng.integers(135, 190))
        samples = (FRAMES - 1) * hop + WINDOW
        speech = self._speech(pool, samples // HOP + 1)
        warp = round(rng.uniform(0.9, POOLS[pool][1]), 2)
        features = log_mel(self._in_a_room(speech.audio[:samples]), hop, warp)

        microphone = np.interp(np.linspace(0, 6, BANDS), range(7), rng.normal(0, 0.7, 7))
        features += torch.tensor(microphone, dtype=torch.float32)
        hidden = rng.integers(BANDS)
        features[:, hidden : hidden + rng.integers(6)] = features.mean(1, keepdim=True)

        centres = (np.arange(0, FRAMES, SUBSAMPLING) * hop + WINDOW // 2) // HOP
        sounds = speech.sounds[centres]
        begun = np.diff(np.cumsum(speech.starts)[centres], prepend=0) > 0
        starts = (np.diff(sounds, prepend=-1) != 0) | (begun & (sounds > 0))
        return features, torch.from_numpy(sounds), torch.from_numpy(starts)

    def batch(self, size: int) -> list[torch.Tensor]:
        """Features, and for each output frame its sound and whether that sound starts there."""
        examples = [self._example() for _ in range(size)]
        return [torch.stack(column) for column in zip(*examples, strict=True)]
