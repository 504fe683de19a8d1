"""A minute at a table, made of held-out speech: what the microphone gets, and what was meant."""

import csv
import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.signal import fftconvolve

from offline_voice.understanding.meaning import understand
from skill import Chance, Intent, Question, Via, questions
from training import manners, microphones, noise, script
from training.corpus import RATE, Audio, read
from training.features import HOP
from training.heldout import Clip, read_set
from training.synthesise import HELD_OUT, Job, synthesise

NAMES = ("Mia", "Tom")
# Each question's share of the scenes, and its name in the held-out sets.
ASKED = {
    questions.FACE: (0.33, "figure"),
    questions.ROLL: (0.27, "roll"),
    questions.CLUE: (0.08, "figure"),
    questions.PLAYERS: (0.14, "players"),
    questions.AGAIN: (0.1, "yes_no"),
    questions.DRIVE: (0.08, "ride"),
}
OTHERS = {"word": 0.5, "sound": 0.12, "coaching": 0.16, "chatter-near": 0.1, "chatter": 0.12}
CLIPS, WORDINGS = 12, 140
NOBODY_PLAYS, ANSWERS, UNUSUAL = 0.25, 0.6, 0.25  # Shares: of scenes, of clips, and of answers.


class Said(NamedTuple):
    clip: Clip
    start: float
    end: float


class Scene(NamedTuple):
    question: Question
    audio: Audio
    said: list[Said]


def _wordings() -> Iterator[tuple[str, str, str]]:
    """Long sentences that the game has never seen, and any of its phrases."""
    with open(Path(__file__).with_name("sentences.tsv"), encoding="utf-8") as file:
        yield from (
            (r["moment"], r["means"], r["text"]) for r in csv.DictReader(file, delimiter="\t")
        )
    rng = random.Random(0)
    for question in rng.choices(list(ASKED), [share for share, _ in ASKED.values()], k=WORDINGS):
        heard = [one for one in Intent if question[one].chance and one is not Intent.COACHING]
        weights = [min(question[one].chance, Chance.EXPECTED / 2) for one in heard]
        text = script.command(rng, rng.choices(heard, weights)[0]).capitalize()
        yield question.name, question.read(understand(text, question, NAMES, Via.HEARD)).means, text


def _pick(rng: Generator, clips: list[Clip]) -> Clip:
    return clips[rng.integers(len(clips))]


def _at(audio: Audio, decibels: float) -> Audio:
    level = audio[np.abs(audio) > np.abs(audio).max() / 15].std()
    return np.asarray(audio / level * 10 ** (decibels / 20), np.float32)


class Stage:
    def __init__(self, work: Path) -> None:
        self._clips = [*read_set(work / "heldout"), *read_set(work / "heldout-wild")]
        self._kitchen = noise.level(read(work / "heldout" / "kitchen.flac"))
        self._rooms = list(map(read, sorted((work / "heldout-wild" / "rooms").iterdir())))
        wordings, voices = list(_wordings()), itertools.cycle(HELD_OUT)
        spoken = synthesise([Job("kokoro", next(voices), text) for *_, text in wordings], work)
        self._unusual = [
            Clip(read(one.path), "wording", *wording)
            for one, wording in zip(spoken, wordings, strict=True)
        ]

    def scene(self, rng: Generator) -> Scene:
        question = list(ASKED)[rng.choice(len(ASKED), p=[share for share, _ in ASKED.values()])]
        answers = ANSWERS * (rng.random() > NOBODY_PLAYS)
        parts, said = [], []
        for _ in range(CLIPS):
            clip = self._answer(rng, question) if rng.random() < answers else self._other(rng)
            # Now and then a child whispers, or has wandered off.
            decibels = rng.uniform(-5, 5) - (rng.random() < 0.08) * rng.uniform(5, 12)
            parts.append(np.pad(_at(clip.audio, decibels), (int(rng.uniform(1.2, 2) * RATE), 0)))
            end = sum(map(len, parts)) / RATE
            said.append(Said(clip, end - len(clip.audio) / RATE, end))
        speech = np.concatenate([*parts, np.zeros(2 * RATE, np.float32)])
        speech = speech[: len(speech) // HOP * HOP]
        return Scene(question, self._recorded(speech, question, rng), said)

    def _answer(self, rng: Generator, question: Question) -> Clip:
        unusual = [clip for clip in self._unusual if clip.asking == question.name]
        if rng.random() > UNUSUAL:
            plain = (clip for clip in self._clips if clip.asking == ASKED[question][1])
            return _pick(rng, [clip for clip in plain if clip.means != "nothing"])
        clip = _pick(rng, unusual)
        young = len(clip.text.split()) < 4 and rng.random() < 0.5
        return clip._replace(audio=manners.raised(clip.audio, rng)) if young else clip

    def _other(self, rng: Generator) -> Clip:
        group = rng.choice(list(OTHERS), p=list(OTHERS.values()))
        clip = _pick(rng, [clip for clip in self._clips if clip.group.startswith(group)])
        if group != "word" or rng.random() < 0.3:
            return clip
        # Most are cut from sentences. Alone, they would be as slow and as high as any answer.
        audio = np.pad(clip.audio, RATE // 10)
        audio = manners.raised(audio, rng) if rng.random() < 0.4 else audio
        return clip._replace(audio=manners.drawn_out(audio, rng.uniform(1, 1.8)))

    def _in_a_room(self, audio: Audio, rng: Generator) -> Audio:
        echo = noise.at_a_distance(self._rooms[rng.integers(len(self._rooms))], rng.uniform(-6, 2))
        return np.asarray(fftconvolve(audio, echo)[: len(audio)], np.float32)

    def _television(self, length: int, rng: Generator, about: Question | None = None) -> Audio:
        """A children's programme is slower, and says the very words that the game awaits."""
        pause = 2 * RATE if about else rng.choice([1, RATE])
        clips = (
            self._answer(rng, about) if about and rng.random() < 0.25 else _pick(rng, self._clips)
            for _ in range(length // RATE)
        )
        lines = (_at(clip.audio[: 4 * RATE], 0) for clip in clips)
        talk = np.concatenate([np.pad(line, (rng.integers(pause), 0)) for line in lines])
        return _at(self._in_a_room(np.resize(talk, length), rng), rng.uniform(-22, -10))

    def _recorded(self, speech: Audio, question: Question, rng: Generator) -> Audio:
        audio = self._in_a_room(speech, rng) if rng.random() < 0.45 else speech
        kitchen = np.resize(np.roll(self._kitchen, rng.integers(len(self._kitchen))), len(audio))
        audio = audio + kitchen * np.float32(10 ** (rng.uniform(-40, -10) / 20))
        if (fault := rng.random()) < 0.15:
            audio += self._television(len(audio), rng)
        elif fault < 0.22:
            audio = microphones.narrow(audio, rng)
        elif fault < 0.27:
            audio = microphones.gated(audio, speech, rng)
        elif fault < 0.32:
            audio = microphones.clipped(audio, rng)
        elif fault > 0.88:
            audio += self._television(len(audio), rng, about=question)
        return np.asarray(audio * 0.04, np.float32)
