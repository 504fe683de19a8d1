"""`tractor teach` learns a child's words in a lesson or from recordings, or lists or drops them."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

import vosk

from offline_voice.commands import play
from offline_voice.hearing import models
from offline_voice.hearing.files import read
from offline_voice.hearing.heard import Heard, start_explaining
from offline_voice.hearing.listener import Listener
from offline_voice.hearing.taught import lesson, word_templates
from offline_voice.home import COMMAND, taught_words
from offline_voice.sound.audio import Audio
from skill import UserError, questions

MAX_TRIES = 12
MIN_ALIKE_TRIES = 2  # This is fewer than in a lesson, since a recording can't be asked again.

# A recording is its name and its blocks of audio.
Recordings = Iterable[tuple[str, Iterable[Audio]]]


def run(options: Namespace) -> None:
    if options.what:
        _learn(options)
        _list()
    elif options.drop is not None:
        _drop(options.drop)
        _list()
    elif options.list:
        _list()
    else:
        play.run(options)


def _list() -> None:
    word_templates.on_this_computer()  # Loading the words warns of any that can't be used.
    paths = taught_words.paths()
    if not paths:
        print("No words have been taught.")
    for number, path in enumerate(paths, 1):
        print(f"{number}. {taught_words.label(path)}")


def _drop(which: str) -> None:
    """Deletes the words that `which` names: a number in the list, a meaning, or "all"."""
    paths = [
        path
        for number, path in enumerate(taught_words.paths(), 1)
        if which in ("all", str(number), _meaning_of(path))
    ]
    if not paths and which != "all":
        raise UserError(f"There is no word {which!r}. See `{COMMAND} teach --list`.")
    for path in paths:
        taught_words.drop(path)


def _meaning_of(path: Path) -> str | None:
    word = taught_words.read_or_none(path)
    return word.means if word else None


def _learn(options: Namespace) -> None:
    if options.explain:
        start_explaining()
    recordings = [(file, read(file)) for file in options.files]
    count = learn_from(models.in_use(options.model), options.what, recordings)
    print(f"Learnt a word for {options.what} from the {count} tries that were alike.")


def learn_from(model: vosk.Model, word: str, recordings: Recordings) -> int:
    """Learns what the recordings say as a word for `word`. Returns how many tries it kept."""
    tries, problems = _find_tries(model, word, recordings)
    alike = lesson.agreeing(tries)
    if len(tries) < lesson.EXAMPLES or len(alike) < MIN_ALIKE_TRIES:
        first_problem = f"{problems[0]} " if problems else ""
        raise UserError(
            f"{first_problem}"
            f"I need three tries, most of them alike, and found {len(alike)} among {len(tries)}. "
            "Record a word of the child's own, alone, with a second between tries."
        )
    lesson.learn(word, "", alike)
    return len(alike)


def _find_tries(
    model: vosk.Model, word: str, recordings: Recordings
) -> tuple[list[Heard], list[str]]:
    """Returns the tries in the recordings, and a sentence about each thing that was unusable."""
    tries: list[Heard] = []
    problems = []
    for name, blocks in recordings:
        tries_before = len(tries)
        listener = Listener(model)
        listener.expect(questions.teaching(word), teaching=word)
        for heard in listener.hear_all(blocks):
            if heard.embedding is None:
                problems.append(f'{name} sounds like "{heard.text}", which the game needs.')
            elif len(tries) == MAX_TRIES:
                raise UserError(f"That is over {MAX_TRIES} tries. Give the best three to six.")
            else:
                tries.append(heard)
        if len(tries) == tries_before:
            problems.append(f"I found no short word to learn in {name}.")
    return tries, problems
