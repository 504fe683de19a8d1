"""This module turns the held-out speakers, sounds and rooms into two development sets.

The listener's weights and thresholds are chosen on these, so that the test sets stay a fair test.
The plain set has answers and table talk. The wild set has answers in difficult manners, and what
might be mistaken for an answer.
"""

import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from offline_voice.sound.audio import Audio
from training import lexicon, manners, noise, script
from training.align import Alignment, WordSpan
from training.corpus import HomeRecordings, SpeechGroup
from training.features import HOP
from training.signals import RATE, read
from training.speech_sets import (
    KITCHEN_FILE,
    NOTHING,
    PLAIN_SET,
    ROOMS_FOLDER,
    WILD_SET,
    HeldOutClip,
    write_normalised,
    write_set,
)
from training.synthesise import HELD_OUT_VOICES, Job, synthesise

# Each key is the question that is open, and what the texts mean there.
COMMANDS = {
    ("figure", "figure:pig"): ["Pig!", "The pig.", "Piggy!", "It's the pig!", "Oink oink!"],
    ("figure", "figure:sheep"): ["Sheep!", "The sheep.", "Sheepy!", "Move the sheep.", "Lamb!"],
    ("figure", "figure:farmer"): ["Farmer!", "Farmer Tim.", "Tim!", "The farmer."],
    ("figure", "help"): ["Help!", "What do I do?"],
    ("figure", "repeat"): ["Say that again.", "Repeat."],
    ("roll", "roll"): ["Roll!", "Roll the die.", "Roll the dice, please.", "Roll again!"],
    ("roll", "undo"): ["Undo.", "Go back."],
    ("roll", "where"): ["Where is the sheep?"],
    ("roll", "whose_turn"): ["Whose turn is it?", "Who's next?"],
    ("ride", "drive"): ["Drive the tractor!", "Drive!", "Tractor!"],
    ("ride", "done"): ["Done!", "We're done.", "Finished."],
}
TODDLER_COMMANDS = {
    ("figure", "figure:pig"): ["Pig!", "The piggy!"],
    ("figure", "figure:sheep"): ["Sheep!", "The sheep!", "Sheepy!"],
    ("figure", "figure:farmer"): ["Farmer!", "Farmer Tim!"],
    ("roll", "roll"): ["Roll!", "Roll the dice!"],
    ("ride", "drive"): ["Tractor!", "Drive the tractor!"],
}
# Real people say these words in the corpora. Each has its question, and its meaning there.
REAL_ANSWERS = {
    "one": ("players", "number:1"),
    "two": ("players", "number:2"),
    "three": ("players", "number:3"),
    "yes": ("yes_no", "yes"),
    "no": ("yes_no", "no"),
    "stop": ("roll", "stop"),
    "tim": ("figure", "figure:farmer"),
    "farmer": ("figure", "figure:farmer"),
    "pig": ("figure", "figure:pig"),
    "sheep": ("figure", "figure:sheep"),
    "lamb": ("figure", "figure:sheep"),
    "roll": ("roll", "roll"),
    "ready": ("roll", "roll"),
    "again": ("roll", "roll"),
    "help": ("roll", "help"),
    "wait": ("roll", "wait"),
    "drive": ("ride", "drive"),
    "done": ("ride", "done"),
    "finished": ("ride", "done"),
}
CHATTER_QUESTIONS = ("roll", "figure", "ride")  # Table talk is heard at each of these in turn.

KITCHENS = 24
KITCHEN_SECONDS = 5
WILD_ANSWERS_PER_GROUP = 60
LONE_WORDS_PER_KIND = 100
COACHING_SENTENCES = 90
TALK_SENTENCES = 140
TALK_CLIPS = 20
FUNCTION_WORD_COUNT = 300  # Nobody says these commonest words alone.
SHORTEST_LONE_WORD_FRAMES = 33
LONGEST_LONE_WORD_LETTERS = 6
WORD_LEAD_IN_FRAMES = 3


class _PlannedClip(NamedTuple):
    """A planned clip has its labels, and the job that will give it its audio."""

    job: Job
    group: str
    asking: str
    means: str


def write_heldout(alignments: list[Alignment], home: HomeRecordings, work: Path) -> None:
    """Writes both sets into `work`, with kitchen noise and rooms to play them in."""
    rng = np.random.default_rng(1)
    synthetic = list(_synthetic_clips(work, rng))
    real = list(_real_clips(alignments))
    write_set(work / PLAIN_SET, synthetic + real)
    write_normalised(work / KITCHEN_FILE, _kitchen_noise(home, rng))

    first_versions = synthetic[::2]
    wild: list[HeldOutClip] = []
    for answer in _some_answers(first_versions + real):
        wild += _in_every_manner(answer, rng)
    distractors = {
        "word-child": _real_words(alignments, SpeechGroup.CHILD),
        "word-adult": _real_words(alignments, SpeechGroup.ADULT),
        "word-narrator": _real_words(alignments, SpeechGroup.NARRATED_WORD),
        "word-synthetic": _synthetic_words(work),
        "sound": [sound.audio for sound in home.sounds],
        "coaching": _coaching(work),
        "talk": _running_talk(real, rng),
    }
    for group, recordings in distractors.items():
        for audio in recordings:
            wild.append(HeldOutClip(audio, group, asking="", means=NOTHING, text=""))
    write_set(work / WILD_SET, wild)
    for number, room in enumerate(home.rooms):
        write_normalised(work / ROOMS_FOLDER / f"{number}.flac", room)


def in_held_out_voices(texts: list[str], work: Path) -> list[Audio]:
    """Synthesises each text, with the held-out voices taking turns."""
    jobs = [
        Job("kokoro", voice, text) for text, voice in zip(texts, itertools.cycle(HELD_OUT_VOICES))
    ]
    return [read(recording.path) for recording in synthesise(jobs, work)]


def _planned_clips() -> Iterator[_PlannedClip]:
    """Yields each command in every held-out voice, and each sentence of table talk in one."""
    for toddler in (False, True):
        commands = TODDLER_COMMANDS if toddler else COMMANDS
        group = "synthetic-toddler" if toddler else "synthetic"
        for (asking, means), texts in commands.items():
            for text, voice in itertools.product(texts, HELD_OUT_VOICES):
                yield _PlannedClip(Job("kokoro", voice, text, toddler), group, asking, means)
    voices = itertools.cycle(HELD_OUT_VOICES)
    questions = itertools.cycle(CHATTER_QUESTIONS)
    for text in script.table_talk():
        job = Job("kokoro", next(voices), text)
        yield _PlannedClip(job, "chatter-near", next(questions), NOTHING)


def _synthetic_clips(work: Path, rng: Generator) -> Iterator[HeldOutClip]:
    """Yields two versions of each planned clip. The second is raised, as are both of a toddler."""
    plan = list(_planned_clips())
    recordings = synthesise([planned.job for planned in plan], work)
    for planned, recording in zip(plan, recordings, strict=True):
        audio = read(recording.path)
        first = manners.raised(audio, rng) if planned.job.toddler else audio
        second = manners.raised(audio, rng)
        for take in (first, second):
            yield HeldOutClip(take, planned.group, planned.asking, planned.means, planned.job.text)


def _real_clips(alignments: list[Alignment]) -> Iterator[HeldOutClip]:
    """Yields each answer that a recording holds, and the whole of it as chatter if it says more."""
    for alignment, chatter_question in zip(alignments, itertools.cycle(CHATTER_QUESTIONS)):
        recording = alignment.recording
        audio = read(recording.path)
        group = "child" if recording.group == SpeechGroup.CHILD else "adult"
        for span in alignment.word_spans():
            if span.word in REAL_ANSWERS:
                asking, means = REAL_ANSWERS[span.word]
                yield HeldOutClip(_word_audio(alignment, span), group, asking, means, span.word)
        is_only_an_answer = len(recording.words) == 1 and recording.words[0] in REAL_ANSWERS
        if not is_only_an_answer:
            text = " ".join(recording.words)
            yield HeldOutClip(audio, f"chatter-{group}", chatter_question, NOTHING, text)


def _word_audio(alignment: Alignment, span: WordSpan) -> Audio:
    """Cuts a word out of its sentence. One that was said alone is left whole."""
    audio = read(alignment.recording.path)
    if len(alignment.recording.words) == 1:
        return audio
    start = max(span.start - WORD_LEAD_IN_FRAMES, 0)
    return audio[start * HOP : span.end * HOP]


def _kitchen_noise(home: HomeRecordings, rng: Generator) -> Audio:
    clatter = [sound.audio for sound in home.sounds if not sound.is_vocal]
    length = KITCHEN_SECONDS * RATE
    kitchens = [noise.kitchen(rng, length, home.background, clatter) for _ in range(KITCHENS)]
    return np.concatenate(kitchens)


def _some_answers(clips: list[HeldOutClip]) -> list[HeldOutClip]:
    """Samples the same number of answers from children, adults and synthetic voices."""
    shuffled = random.Random(0).sample(clips, len(clips))
    answers = []
    for group in ("child", "adult", "synthetic"):
        in_group = [clip for clip in shuffled if clip.group == group]
        answers += in_group[:WILD_ANSWERS_PER_GROUP]
    return answers


def _in_every_manner(answer: HeldOutClip, rng: Generator) -> list[HeldOutClip]:
    versions = manners.in_every_manner(answer.audio, rng)
    return [answer._replace(audio=version, group=group) for group, version in versions.items()]


def _real_words(alignments: list[Alignment], group: SpeechGroup) -> list[Audio]:
    """Returns short words that are no part of the game, each from one speaker of that group."""
    unused = set(_other_words(lexicon.common_words(lexicon.NEAR_MISS_CANDIDATES)))
    unused -= set(lexicon.common_words(FUNCTION_WORD_COUNT))
    recordings = []
    for alignment in alignments:
        for span in alignment.word_spans():
            is_usable = span.word in unused and span.frames >= SHORTEST_LONE_WORD_FRAMES
            if is_usable and alignment.recording.group == group:
                unused.remove(span.word)
                recordings.append(_word_audio(alignment, span))
    return recordings


def _synthetic_words(work: Path) -> list[Audio]:
    """Synthesises what the corpora have too little of: near misses, and a toddler's first words."""
    rng = random.Random(0)
    words = []
    for kind in (lexicon.near_misses(), lexicon.lone_words()):
        words += rng.sample(_other_words(kind), LONE_WORDS_PER_KIND)
    return in_held_out_voices([f"{word.capitalize()}." for word in words], work)


def _other_words(words: list[str]) -> list[str]:
    """Returns those that are as short as an answer, and that mean nothing to the game."""
    short = {word for word in words if len(word) <= LONGEST_LONE_WORD_LETTERS}
    return sorted(short - lexicon.game_words())


def _coaching(work: Path) -> list[Audio]:
    """Synthesises what a parent says to a child, as questions and as statements."""
    rng = random.Random(0)
    phrases = [script.command(rng, "CoachingIntent") for _ in range(COACHING_SENTENCES)]
    texts = [phrase.capitalize() + rng.choice("?.") for phrase in phrases]
    return in_held_out_voices(texts, work)


def _running_talk(clips: list[HeldOutClip], rng: Generator) -> list[Audio]:
    """Joins adults' sentences into stretches of talk, each about half a minute long."""
    chatter = [clip for clip in clips if clip.group == "chatter-adult"]
    sentences = [clip.audio / clip.audio.std() for clip in chatter if " " in clip.text]
    chosen = rng.permutation(len(sentences))[:TALK_SENTENCES]
    return [
        np.concatenate([sentences[index] for index in indices])
        for indices in np.array_split(chosen, TALK_CLIPS)
    ]
