"""Writes the held-out speakers as a set that `score.py` and the speech benchmark can read.

It is a second opinion on changes to the listener, with harder table talk than the test set.
"""

import csv
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from training import script
from training.align import Aligned
from training.corpus import RATE, Audio, as_child, read
from training.noise import kitchen
from training.synthesise import HELD_OUT, Job, synthesise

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
TODDLER = {
    ("figure", "figure:pig"): ["Pig!", "The piggy!"],
    ("figure", "figure:sheep"): ["Sheep!", "The sheep!", "Sheepy!"],
    ("figure", "figure:farmer"): ["Farmer!", "Farmer Tim!"],
    ("roll", "roll"): ["Roll!", "Roll the dice!"],
    ("ride", "drive"): ["Tractor!", "Drive the tractor!"],
}
REAL_WORDS = {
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
}


class Clip(NamedTuple):
    audio: Audio
    group: str
    asking: str
    means: str
    text: str


def _questions() -> Iterator[str]:
    return itertools.cycle(("roll", "figure", "ride"))


def _synthetic(work: Path, rng: np.random.Generator) -> Iterator[Clip]:
    plan = [
        (Job("kokoro", voice, text, toddler=group == "synthetic-toddler"), group, *answer)
        for group, table in (("synthetic", COMMANDS), ("synthetic-toddler", TODDLER))
        for answer, texts in table.items()
        for text, voice in itertools.product(texts, HELD_OUT)
    ] + [
        (Job("kokoro", voice, text), "chatter-near", asking, "nothing")
        for text, voice, asking in zip(script.table_talk(), itertools.cycle(HELD_OUT), _questions())
    ]
    recordings = synthesise([job for job, *_ in plan], work)
    for (job, group, asking, means), recording in zip(plan, recordings, strict=True):
        audio = read(recording.path)
        first = as_child(audio, rng) if job.toddler else audio
        for version in (first, as_child(audio, rng)):
            yield Clip(version, group, asking, means, job.text)


def _real(aligned: list[Aligned]) -> Iterator[Clip]:
    for utterance, asking in zip(aligned, _questions(), strict=False):
        audio, group = read(utterance.recording.path), utterance.recording.group
        words, speaker = utterance.recording.words, "child" if group == "child" else "adult"
        for word, start, end in utterance.word_spans():
            if word in REAL_WORDS:
                cut = audio if group == "command" else audio[max(start - 3, 0) * 160 : end * 160]
                yield Clip(cut, speaker, *REAL_WORDS[word], word)
        if words[0] not in REAL_WORDS or len(words) > 1:
            yield Clip(audio, f"chatter-{speaker}", asking, "nothing", " ".join(words))


def write_heldout(aligned: list[Aligned], work: Path, background: Audio) -> None:
    folder, rng = work / "heldout", np.random.default_rng(1)
    folder.mkdir(exist_ok=True)
    noise = np.concatenate([kitchen(rng, 5 * RATE, background) for _ in range(24)])
    soundfile.write(folder / "kitchen.flac", noise / np.abs(noise).max(), RATE)
    with open(folder / "manifest.tsv", "w", encoding="utf-8") as manifest:
        rows = csv.writer(manifest, delimiter="\t")
        rows.writerow(["file", *Clip._fields[1:]])
        for number, clip in enumerate(itertools.chain(_synthetic(work, rng), _real(aligned))):
            level = 0.5 / np.abs(clip.audio).max()
            soundfile.write(folder / f"{number}.flac", clip.audio * level, RATE)
            rows.writerow([f"{number}.flac", *clip[1:]])
