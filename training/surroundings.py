"""What a home does to a voice: its echo, its noises, other people, and a cheap microphone."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy.fft
import soxr
from numpy.random import Generator

from training import manners, microphones, noise
from training.corpus import RATE, Audio, Sound, household, read, rooms
from training.pieces import Piece, Pools

FFT_SIZE = 65_536
VOCAL_COPIES, OTHER_COPIES = 24, 2  # Each at another pitch.


@dataclass(frozen=True)
class Recorded:
    background: Audio
    sounds: list[Sound]
    rooms: list[Audio]

    @classmethod
    def load(cls, shared: Path, *, held_out: bool) -> "Recorded":
        background = noise.evened(read(shared / "speech/train/noise/background.opus"))
        return cls(background, household(shared, held_out), rooms(shared, held_out))


def _repitched(audio: Audio, rng: Generator) -> Audio:
    return np.asarray(soxr.resample(audio, rng.uniform(0.72, 1.35), 1))


def event(sound: Sound, rng: Generator) -> Piece:
    """A stretch that sounds, about as loud as speech."""
    audio = _repitched(sound.audio, rng)[:: rng.choice([1, 1, 1, -1])]
    loud = np.flatnonzero(np.abs(audio) > np.abs(audio).max() / 5)
    start = max(rng.choice([loud[0], rng.choice(loud)]) - RATE // 8, 0)
    audio = np.pad(audio[start : start + int(rng.uniform(0.5, 2.5) * RATE)], (0, RATE // 10))
    if sound.is_vocal and rng.random() < 0.3:  # Or a vocoder's flaws would be a sign of words.
        audio = manners.raised(audio, rng, (250, 600))
    return Piece.wordless(audio / audio[np.abs(audio) > np.abs(audio).max() / 15].std())


class Surroundings:
    def __init__(self, recorded: Recorded, pools: Pools) -> None:
        rng = np.random.default_rng(0)
        self.events = [
            event(sound, rng)
            for sound in recorded.sounds
            for _ in range(VOCAL_COPIES if sound.is_vocal else OTHER_COPIES)
        ]
        real = [_repitched(room, rng) for room in recorded.rooms * 16]
        echoes = [noise.room(rng) for _ in range(120)]
        echoes += [noise.at_a_distance(room, rng.uniform(-8, 4)) for room in real]
        self._rooms = [scipy.fft.rfft(echo, FFT_SIZE) for echo in echoes]
        things = [event(sound, rng).audio for sound in recorded.sounds if not sound.is_vocal]
        self._kitchen = np.concatenate(
            [noise.kitchen(rng, 4 * RATE, recorded.background, things) for _ in range(900)]
        )
        self._hiss = rng.standard_normal(60 * RATE, np.float32)
        talk = [piece.audio for piece in pools["adult", "plain"] + pools["child", "plain"]]
        self._crowd = np.concatenate([noise.crowd(rng, 5 * RATE, talk) for _ in range(300)])
        synthetic = [piece.audio for piece in pools["kokoro", "plain"]]
        self._game = np.concatenate((synthetic or talk)[:200])
        talk += synthetic
        shows = [noise.television(rng, 5 * RATE, talk, echoes) for _ in range(500)]
        self._television = np.concatenate(shows)

    def _echoed(self, audio: Audio, rng: Generator) -> Audio:
        echo = self._rooms[rng.integers(len(self._rooms))]
        return np.asarray(scipy.fft.irfft(scipy.fft.rfft(audio, FFT_SIZE) * echo)[: len(audio)])

    def at_a_table(self, speech: Audio, rng: Generator, *, across: bool) -> Audio:
        """With nothing but the room and the kitchen, or else close by and in quiet."""
        gain = np.float32(10 ** (rng.uniform(*(-28, -12) if across else (-45, -28)) / 20))
        audio = self._echoed(speech, rng) if across else speech
        return np.asarray(audio + gain * noise.excerpt(rng, self._kitchen, len(speech)), np.float32)

    def around(self, speech: Audio, rng: Generator, talk_behind: float = 0) -> Audio:
        """Up to 3.5 seconds of speech at unit level, as the microphone delivers it."""

        def of(source: Audio, quietest_db: float, loudest_db: float) -> Audio:
            gain = np.float32(10 ** (rng.uniform(quietest_db, loudest_db) / 20))
            return noise.excerpt(rng, source, len(speech)) * gain

        audio = speech + of(self._hiss, -70, -45)
        if rng.random() < 0.1:  # What the echo canceller leaves of the game's voice.
            audio += of(self._game, -30, -14)
        if rng.random() < 0.5:
            audio = self._echoed(audio, rng)
        if rng.random() < talk_behind:
            audio += of(self._television, -25, -9) + of(self._kitchen, -45, -18)
        elif (chance := rng.random()) < 0.3:
            audio += of(self._crowd, -22, -6) + of(self._kitchen, -30, -8)
        elif chance < 0.56:
            audio += of(self._kitchen, -20, -3)
        elif chance < 0.95:
            audio += of(self._kitchen, -45, -20) + of(self._crowd, -55, -22)
        if rng.random() < 0.12:
            audio = microphones.clipped(audio, rng)
        if rng.random() < 0.13:
            audio = microphones.narrow(audio, rng)
        if rng.random() < 0.07:
            audio = microphones.gated(audio, speech, rng)
        return np.asarray(audio, np.float32)
