"""This module mixes held-out speech into scenes, each about a minute at a family's table."""

import csv
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.signal import fftconvolve

from offline_voice.sound.audio import Audio
from offline_voice.understanding.meaning import understand
from skill import Chance, Intent, Question, Via, questions
from training import manners, microphones, rooms, script
from training.draws import looped_excerpt, pick, pick_by_share, random_gain
from training.features import HOP
from training.heldout import in_held_out_voices
from training.signals import RATE, at_unit_active_level, at_unit_level, gain_from_db, read
from training.speech_sets import (
    KITCHEN_FILE,
    NOTHING,
    PLAIN_SET,
    ROOMS_FOLDER,
    WILD_SET,
    HeldOutClip,
    read_set,
)

CHILDREN = ("Mia", "Tom")
QUESTION_SHARES = {
    questions.FACE: 0.33,
    questions.ROLL: 0.27,
    questions.CLUE: 0.08,
    questions.PLAYERS: 0.14,
    questions.AGAIN: 0.1,
    questions.DRIVE: 0.08,
}
# The held-out sets have their own names for the questions.
NAMES_IN_THE_SETS = {
    questions.FACE: "figure",
    questions.ROLL: "roll",
    questions.CLUE: "figure",
    questions.PLAYERS: "players",
    questions.AGAIN: "yes_no",
    questions.DRIVE: "ride",
}
# A distractor is a clip that answers nothing. Each key is how its group's name begins.
DISTRACTOR_SHARES = {
    "word-child": 0.08,
    "word-adult": 0.06,
    "word-narrator": 0.2,
    "word-synthetic": 0.2,
    "sound": 0.12,
    "coaching": 0.13,
    "chatter-near": 0.07,
    "chatter": 0.14,
}

CLIPS_PER_SCENE = 12
SAMPLED_PHRASES = 140
NOBODY_PLAYS_SHARE = 0.25  # These scenes have only distractors.
ANSWER_SHARE = 0.6  # In the other scenes, this share of the clips are answers.
UNUSUAL_WORDING_SHARE = 0.35  # This is a share of the answers.
FAINT_CLIP_SHARE = 0.08  # Now and then a child whispers, or has wandered off.
UNCHANGED_WORD_SHARE = 0.45
RAISED_WORD_SHARE = 0.55
REVERBERANT_SHARE = 0.45
PROGRAMME_ANSWER_SHARE = 0.25  # These lines of a children's programme would answer the question.
LONGEST_CHILDS_ANSWER_WORDS = 3
LONGEST_TELEVISION_LINE_SECONDS = 4
FINAL_SILENCE_SECONDS = 2
MICROPHONE_LEVEL = 0.04

# One draw from 0 to 1 picks what else is wrong with a scene, if anything.
TELEVISION_BELOW = 0.15
NARROWBAND_BELOW = 0.22
GATED_BELOW = 0.27
CLIPPED_BELOW = 0.32
CHILDRENS_PROGRAMME_ABOVE = 0.88


class TimedClip(NamedTuple):
    """A timed clip says when in a scene a clip sounds."""

    clip: HeldOutClip
    start_seconds: float
    end_seconds: float


class TableScene(NamedTuple):
    """A scene is what the microphone gets while one question is open, and what was really said."""

    question: Question
    audio: Audio
    timeline: list[TimedClip]  # It leaves out the television.


class _LabelledSentence(NamedTuple):
    """A labelled sentence has yet to be synthesised."""

    asking: str  # This is the name of the game's own question.
    means: str
    text: str


def meaning_of(text: str, question: Question) -> str:
    """Returns what the game would make of a text at a question, if it heard every word right."""
    command = understand(text, question, CHILDREN, Via.HEARD)
    return question.read(command).means


def _unseen_sentences() -> Iterator[_LabelledSentence]:
    """Yields long sentences that are in none of the game's phrases or examples."""
    with open(Path(__file__).with_name("sentences.tsv"), encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            yield _LabelledSentence(row["moment"], row["means"], row["text"])


def _sampled_phrases() -> Iterator[_LabelledSentence]:
    """Yields phrases of any intent that a question listens for. No one intent dominates."""
    rng = random.Random(0)
    shares = list(QUESTION_SHARES.values())
    for question in rng.choices(list(QUESTION_SHARES), shares, k=SAMPLED_PHRASES):
        intents = [
            intent for intent in Intent if question[intent].chance and intent is not Intent.COACHING
        ]
        weights = [min(question[intent].chance, Chance.EXPECTED / 2) for intent in intents]
        intent = rng.choices(intents, weights)[0]
        text = script.command(rng, intent).capitalize()
        yield _LabelledSentence(question.name, meaning_of(text, question), text)


def _unusual_wordings(work: Path) -> list[HeldOutClip]:
    sentences = [*_unseen_sentences(), *_sampled_phrases()]
    spoken = in_held_out_voices([sentence.text for sentence in sentences], work)
    return [
        HeldOutClip(audio, "wording", sentence.asking, sentence.means, sentence.text)
        for audio, sentence in zip(spoken, sentences, strict=True)
    ]


def _at_level(audio: Audio, decibels: float) -> Audio:
    """Sets the active speech level, where 0 dB is unit level."""
    return np.asarray(at_unit_active_level(audio) * gain_from_db(decibels), np.float32)


def _random_level_db(rng: Generator) -> float:
    decibels = rng.uniform(-5, 5)
    is_faint = rng.random() < FAINT_CLIP_SHARE
    fainter_by_db = rng.uniform(5, 12)
    return decibels - fainter_by_db if is_faint else decibels


class SceneMixer:
    """The mixer makes random scenes from the held-out sets in the work folder."""

    def __init__(self, work: Path) -> None:
        self._clips = read_set(work / PLAIN_SET) + read_set(work / WILD_SET)
        self._kitchen = at_unit_level(read(work / KITCHEN_FILE))
        self._rooms = [read(path) for path in sorted((work / ROOMS_FOLDER).iterdir())]
        self._unusual_wordings = _unusual_wordings(work)

    def scene(self, rng: Generator) -> TableScene:
        """Lines up answers and distractors with pauses between them, and adds a home's noise."""
        question = pick_by_share(rng, QUESTION_SHARES)
        somebody_plays = rng.random() > NOBODY_PLAYS_SHARE
        answer_share = ANSWER_SHARE if somebody_plays else 0
        parts = []
        timeline = []
        for _ in range(CLIPS_PER_SCENE):
            is_answer = rng.random() < answer_share
            clip = self._answer(rng, question) if is_answer else self._distractor(rng)
            audio = _at_level(clip.audio, _random_level_db(rng))
            pause_seconds = rng.uniform(1.2, 2)
            parts.append(np.pad(audio, (int(pause_seconds * RATE), 0)))
            end_seconds = sum(map(len, parts)) / RATE
            timeline.append(TimedClip(clip, end_seconds - len(audio) / RATE, end_seconds))
        parts.append(np.zeros(FINAL_SILENCE_SECONDS * RATE, np.float32))
        speech = np.concatenate(parts)
        whole_frames = len(speech) // HOP
        audio = self._at_the_microphone(speech[: whole_frames * HOP], question, rng)
        return TableScene(question, audio, timeline)

    def _answer(self, rng: Generator, question: Question) -> HeldOutClip:
        """Picks a usual answer, or else an unusual wording, some of which mean nothing."""
        if rng.random() > UNUSUAL_WORDING_SHARE:
            at_this_question = [
                clip for clip in self._clips if clip.asking == NAMES_IN_THE_SETS[question]
            ]
            return pick(rng, [clip for clip in at_this_question if clip.means != NOTHING])
        unusual = [clip for clip in self._unusual_wordings if clip.asking == question.name]
        clip = pick(rng, unusual)
        suits_a_child = len(clip.text.split()) <= LONGEST_CHILDS_ANSWER_WORDS
        if suits_a_child and rng.random() < 0.5:
            return clip._replace(audio=manners.raised(clip.audio, rng))
        return clip

    def _distractor(self, rng: Generator) -> HeldOutClip:
        group = pick_by_share(rng, DISTRACTOR_SHARES)
        clip = pick(rng, [clip for clip in self._clips if clip.group.startswith(group)])
        if not group.startswith("word") or rng.random() < UNCHANGED_WORD_SHARE:
            return clip
        # A child would say the word as slowly and as high as any answer.
        audio = np.pad(clip.audio, manners.PADDING_SAMPLES)
        if rng.random() < RAISED_WORD_SHARE:
            audio = manners.raised(audio, rng)
        return clip._replace(audio=manners.drawn_out(audio, stretch=rng.uniform(1, 1.8)))

    def _at_the_microphone(self, speech: Audio, question: Question, rng: Generator) -> Audio:
        """Adds a kitchen, perhaps a room, and perhaps a television or a microphone's fault."""
        audio = self._reverberated(speech, rng) if rng.random() < REVERBERANT_SHARE else speech
        kitchen = looped_excerpt(rng, self._kitchen, len(audio))
        kitchen *= random_gain(rng, -40, -10)
        audio = audio + kitchen
        draw = rng.random()
        if draw < TELEVISION_BELOW:
            audio += self._television(len(audio), rng)
        elif draw < NARROWBAND_BELOW:
            audio = microphones.narrowband(audio, rng)
        elif draw < GATED_BELOW:
            audio = microphones.gated(audio, speech, rng)
        elif draw < CLIPPED_BELOW:
            audio = microphones.clipped(audio, rng)
        elif draw > CHILDRENS_PROGRAMME_ABOVE:
            audio += self._television(len(audio), rng, answering=question)
        return np.asarray(audio * MICROPHONE_LEVEL, np.float32)

    def _television(self, length: int, rng: Generator, answering: Question | None = None) -> Audio:
        """Returns faint talk from across the room.

        With `answering` it is a children's programme, which is slower and says the very words that
        the question awaits. Other programmes pause for up to a second, or not at all.
        """
        longest_pause_samples = 2 * RATE if answering else pick(rng, [1, RATE])
        lines = []
        for _ in range(length // RATE):
            if answering and rng.random() < PROGRAMME_ANSWER_SHARE:
                clip = self._answer(rng, answering)
            else:
                clip = pick(rng, self._clips)
            line = _at_level(clip.audio[: LONGEST_TELEVISION_LINE_SECONDS * RATE], decibels=0)
            pause_samples = int(rng.integers(longest_pause_samples))
            lines.append(np.pad(line, (pause_samples, 0)))
        talk = np.resize(np.concatenate(lines), length)
        reverberant = self._reverberated(talk, rng)
        return _at_level(reverberant, decibels=rng.uniform(-22, -10))

    def _reverberated(self, audio: Audio, rng: Generator) -> Audio:
        """Convolves the audio with the impulse response of any held-out room."""
        room = pick(rng, self._rooms)
        response = rooms.at_a_distance(room, reverberation_db=rng.uniform(-6, 2))
        return np.asarray(fftconvolve(audio, response)[: len(audio)], np.float32)
