"""Writes the held-out speakers, sounds and rooms as sets that the two scorers can read.

The listener's limits are chosen on these, so that the test sets stay a fair test.
"""

import csv
import itertools
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from training import lexicon, manners, script
from training.align import Aligned
from training.corpus import RATE, Audio, read
from training.features import HOP
from training.noise import kitchen
from training.surroundings import Recorded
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
WILD_ANSWERS, LONE_WORDS, COACHING = 180, 100, 90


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
        first = manners.raised(audio, rng) if job.toddler else audio
        for version in (first, manners.raised(audio, rng)):
            yield Clip(version, group, asking, means, job.text)


def _real(aligned: list[Aligned]) -> Iterator[Clip]:
    for utterance, asking in zip(aligned, _questions(), strict=False):
        audio, group = read(utterance.recording.path), utterance.recording.group
        words, speaker = utterance.recording.words, "child" if group == "child" else "adult"
        for word, start, end in utterance.word_spans():
            if word in REAL_WORDS:
                cut = audio if group == "command" else audio[max(start - 3, 0) * HOP : end * HOP]
                yield Clip(cut, speaker, *REAL_WORDS[word], word)
        if words[0] not in REAL_WORDS or len(words) > 1:
            yield Clip(audio, f"chatter-{speaker}", asking, "nothing", " ".join(words))


def _lone_words(aligned: list[Aligned], work: Path) -> Iterator[Audio]:
    """Words that are no part of the game: cut from real sentences, and said on their own."""
    others = set(lexicon.common_words()[300:]) - lexicon.game_words()
    for utterance in aligned:
        for word, start, end in utterance.word_spans():
            if word in others and end - start > 32:
                others.remove(word)
                yield read(utterance.recording.path)[max(start - 3, 0) * HOP : end * HOP]
    short = sorted(word for word in others if len(word) <= 6)
    like_answers = [word for word in lexicon.near_misses() if len(word) <= 6]
    words = [w for some in (short, like_answers) for w in random.Random(0).sample(some, LONE_WORDS)]
    voices = itertools.cycle(HELD_OUT)
    jobs = [Job("kokoro", next(voices), f"{word.capitalize()}.") for word in words]
    yield from (read(recording.path) for recording in synthesise(jobs, work))


def _coaching(work: Path) -> Iterator[Audio]:
    rng, voices = random.Random(0), itertools.cycle(HELD_OUT)
    texts = [script.command(rng, "CoachingIntent").capitalize() for _ in range(COACHING)]
    jobs = [Job("kokoro", next(voices), text + rng.choice("?.")) for text in texts]
    return (read(recording.path) for recording in synthesise(jobs, work))


def _changed(answer: Clip, rng: np.random.Generator) -> Iterator[Clip]:
    audio = np.pad(answer.audio, RATE // 10)
    versions = {
        "plain": audio,
        "toddler": manners.drawn_out(manners.raised(audio, rng, (340, 380)), 1.3),
        "shout": manners.drawn_out(manners.shouted(audio, rng), 1.3),
        "slow": manners.drawn_out(audio, 2.2),
        "whisper": manners.whispered(audio, rng),
    }
    return (answer._replace(audio=audio, group=group) for group, audio in versions.items())


def _talk(clips: list[Clip], rng: np.random.Generator) -> Iterator[Audio]:
    """About half a minute at a time."""
    talk = [clip.audio for clip in clips if clip.group == "chatter-adult" and " " in clip.text]
    for turns in np.array_split(rng.permutation(len(talk))[:140], 20):
        yield np.concatenate([talk[turn] / talk[turn].std() for turn in turns])


def _write(folder: Path, clips: Iterable[Clip]) -> None:
    folder.mkdir(exist_ok=True)
    with open(folder / "manifest.tsv", "w", encoding="utf-8") as manifest:
        rows = csv.writer(manifest, delimiter="\t")
        rows.writerow(["file", *Clip._fields[1:]])
        for number, clip in enumerate(clips):
            _save(folder / f"{number}.flac", clip.audio)
            rows.writerow([f"{number}.flac", *clip[1:]])


def read_set(folder: Path) -> list[Clip]:
    with open(folder / "manifest.tsv", encoding="utf-8") as manifest:
        _, *rows = csv.reader(manifest, delimiter="\t")
    return [Clip(read(folder / file), *about) for file, *about in rows]


def _save(path: Path, audio: Audio) -> None:
    path.parent.mkdir(exist_ok=True)
    soundfile.write(path, audio * 0.5 / np.abs(audio).max(), RATE)


def write_heldout(aligned: list[Aligned], recorded: Recorded, work: Path) -> None:
    rng = np.random.default_rng(1)
    synthetic, real = list(_synthetic(work, rng)), list(_real(aligned))
    _write(work / "heldout", synthetic + real)
    things = [sound.audio for sound in recorded.sounds if not sound.is_vocal]
    noise = [kitchen(rng, 5 * RATE, recorded.background, things) for _ in range(24)]
    _save(work / "heldout" / "kitchen.flac", np.concatenate(noise))

    unchanged = synthetic[::2] + real
    answers, shuffled = [], random.Random(0).sample(unchanged, len(unchanged))
    for group in ("child", "adult", "synthetic"):
        answers += [clip for clip in shuffled if clip.group == group][: WILD_ANSWERS // 3]
    others = {
        "word": _lone_words(aligned, work),
        "sound": (sound.audio for sound in recorded.sounds),
        "coaching": _coaching(work),
        "talk": _talk(real, rng),
    }
    wild = [clip for answer in answers for clip in _changed(answer, rng)]
    wild += [Clip(one, group, "", "nothing", "") for group, some in others.items() for one in some]
    _write(work / "heldout-wild", wild)
    for number, room in enumerate(recorded.rooms):
        _save(work / "heldout-wild" / "rooms" / f"{number}.flac", room)
