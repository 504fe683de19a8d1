"""tractor teach"""

from argparse import Namespace
from collections.abc import Iterable

import vosk

from offline_voice.commands import play
from offline_voice.hearing import models
from offline_voice.hearing.files import read
from offline_voice.hearing.heard import Heard, start_explaining
from offline_voice.hearing.listener import Listener
from offline_voice.hearing.taught import known, lesson
from offline_voice.home import COMMAND, taught_words
from offline_voice.sound.audio import Audio
from skill import UserError, questions

MOST_TRIES = 12


def run(options: Namespace) -> None:
    if options.what:
        _learn(options)
    elif options.drop is not None:
        _drop(options.drop)
    elif not options.list:
        play.run(options)
        return
    known.on_this_computer()  # It warns of any that it can't use.
    listing = [
        f"{number}. {taught_words.label(path)}"
        for number, path in enumerate(taught_words.paths(), 1)
    ]
    print(*listing or ["No words have been taught."], sep="\n")


def _drop(which: str) -> None:
    paths = [
        path
        for number, path in enumerate(taught_words.paths(), 1)
        if which in ("all", str(number), (word := taught_words.peek(path)) and word.means)
    ]
    if not (paths or which == "all"):
        raise UserError(f"There is no word {which!r}. See `{COMMAND} teach --list`.")
    for path in paths:
        taught_words.drop(path)


def _learn(options: Namespace) -> None:
    if options.explain:
        start_explaining()
    recordings = [(file, read(file)) for file in options.files]
    count = learn_from(models.in_use(options.model), options.what, recordings)
    print(f"Learnt a word for {options.what} from the {count} tries that were alike.")


def learn_from(model: vosk.Model, word: str, named: Iterable[tuple[str, Iterable[Audio]]]) -> int:
    """Returns how many of the tries in the recordings it kept."""
    tries: list[Heard] = []
    trouble = []
    for name, blocks in named:
        listener, before = Listener(model), len(tries)
        listener.expect(questions.teaching(word), teaching=word)
        for heard in listener.hear_all(blocks):
            if heard.shape is None:
                trouble.append(f'{name} sounds like "{heard.text}", which the game needs.')
            elif len(tries) == MOST_TRIES:
                raise UserError(f"That is over {MOST_TRIES} tries. Give the best three to six.")
            else:
                tries.append(heard)
        if len(tries) == before:
            trouble.append(f"I found no short word to learn in {name}.")
    alike = lesson.agreeing(tries)
    if len(tries) < lesson.EXAMPLES or len(alike) < 2:  # A recording can't be asked to try again.
        found = (
            f"I need three tries, most of them alike, and found {len(alike)} among {len(tries)}."
        )
        advice = "Record a word of the child's own, alone, with a second between tries."
        raise UserError(" ".join([*trouble[:1], found, advice]))
    lesson.learn(word, "", alike)
    return len(alike)
