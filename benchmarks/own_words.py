"""This benchmark teaches words from three examples, and measures whether they are known later.

Run it with `python -m benchmarks.own_words`. It needs training/requirements.txt.
"""

import argparse
import contextlib
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from enum import StrEnum
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import clips, phantoms
from benchmarks.markdown import print_header, print_row
from offline_voice.commands.teach import learn_from
from offline_voice.hearing import models
from offline_voice.hearing.listener import Listener, answers
from offline_voice.hearing.taught.word_templates import on_this_computer
from offline_voice.sound.audio import HEARING_RATE, Audio, frames
from offline_voice.sound.high_pass import HighPass
from skill import TEACHABLE, Die, Figure, UserError, questions
from training.corpus import Recording
from training.repeats import TRIALS, SimulatedHome, Trial, WordTake, speakers

LESSON_TAKES = 3  # A word is taught from its first takes, and tested with the rest.
WORD_GROUPS = 3  # A speaker's nine words are dealt into this many groups, to be taught in turn.
CHILDREN = 3
TIMING_REPEATS = 3
SILENCE_AFTER_SAMPLES = HEARING_RATE // 2

SpeakerRecordings = dict[str, list[Recording]]  # These are one person's takes of each word.
TakesByWord = dict[str, list[WordTake]]  # These are the same takes, as one trial makes them sound.

load_model = cache(models.load)


class TaughtWordMeasure(StrEnum):
    """Each measure is a share of takes or of words. Its value is the title of its column."""

    UNDERSTOOD = "understood"
    CONFUSED = "taken for another"
    UNTAUGHT_ACCEPTED = "other words taken"
    REFUSED = "refused"


# An observation says whether one take, or one word, counts towards a measure.
Observation = tuple[TaughtWordMeasure, bool]


@contextlib.contextmanager
def _nothing_taught_yet() -> Iterator[None]:
    """Points the game at a new, empty folder for its taught words."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TRACTOR_HOME"] = folder
        yield


def _teach(meaning: str, takes: list[WordTake], model: Path) -> bool:
    """Teaches a word from its first takes, as `tractor teach` does. Says whether it was learnt."""
    unnamed_recordings = [("", [take.in_a_lesson]) for take in takes[:LESSON_TAKES]]
    try:
        takes_kept = learn_from(load_model(model), meaning, unnamed_recordings)
    except UserError:
        return False
    return takes_kept > 0


def _figure_heard(take: WordTake, model: Path) -> Figure | None:
    """Returns the figure that the take is heard as, as strictly as for the wooden die."""
    found = answers(load_model(model), questions.FACE, [take.in_play], on_this_computer)
    heard = next(found, None)
    return heard.command.figure if heard else None


def _teachable_words(words: TakesByWord) -> list[str]:
    """Returns the words that have a take left to test. The game needs "stop" for itself."""
    return sorted(
        word for word, takes in words.items() if len(takes) > LESSON_TAKES and word != "stop"
    )


def _teach_and_test(
    figure_by_word: dict[str, Figure], words: TakesByWord, model: Path
) -> Iterator[Observation]:
    """Teaches those words as figures, then tries their later takes and one of each other word.

    A word that is refused is still tried, and so counts as not understood.
    """
    for word, figure in figure_by_word.items():
        is_learnt = _teach(figure, words[word], model)
        yield TaughtWordMeasure.REFUSED, not is_learnt

    for word, takes in words.items():
        if word in figure_by_word:
            meant = figure_by_word[word]
            for take in takes[LESSON_TAKES:]:
                heard = _figure_heard(take, model)
                yield TaughtWordMeasure.UNDERSTOOD, heard is meant
                yield TaughtWordMeasure.CONFUSED, heard not in (meant, None)
        else:
            yield TaughtWordMeasure.UNTAUGHT_ACCEPTED, _figure_heard(takes[-1], model) is not None


def observe_speaker(
    recordings: SpeakerRecordings, home: SimulatedHome, model: Path
) -> dict[Trial, list[Observation]]:
    """Runs every trial on one speaker's words, of which three at a time are the figures."""
    observations: dict[Trial, list[Observation]] = defaultdict(list)
    for trial, words in home.trials(recordings):
        for group in range(WORD_GROUPS):
            words_to_teach = _teachable_words(words)[group::WORD_GROUPS]
            figure_by_word = dict(zip(words_to_teach, Figure, strict=False))
            with _nothing_taught_yet():
                observations[trial].extend(_teach_and_test(figure_by_word, words, model))
    return observations


def report_accuracy(held_out: list[SpeakerRecordings], home: SimulatedHome, model: Path) -> None:
    with ProcessPoolExecutor() as pool:
        by_speaker = list(pool.map(partial(observe_speaker, home=home, model=model), held_out))
    print_header("", *TaughtWordMeasure)
    for trial in TRIALS:
        outcomes = defaultdict(list)
        for observations in by_speaker:
            for measure, outcome in observations[trial]:
                outcomes[measure].append(outcome)
        columns = [outcomes[measure] for measure in TaughtWordMeasure]
        print_row(trial, *(f"{np.mean(column):.1%} of {len(column)}" for column in columns))


def teach_every_word(
    children: list[SpeakerRecordings], home: SimulatedHome, model: Path
) -> list[Audio]:
    """Teaches each child a word for all that can be taught, and returns a later take of each.

    The words are real and made-up by turns, at a toddler's pitch. Each child begins at a different
    one, and a word that is refused is passed over.
    """
    later_takes = []
    for child, recordings in enumerate(children):
        real, made_up = (words for trial, words in home.trials(recordings) if trial.toddler)
        candidates = [words[word] for word in _teachable_words(real) for words in (real, made_up)]
        first = child * len(TEACHABLE)
        untried = iter(candidates[first:] + candidates[:first])
        for meaning in TEACHABLE:
            takes = next(untried)
            while not _teach(meaning, takes, model):
                takes = next(untried)
            later_takes.append(takes[LESSON_TAKES].in_a_lesson)
    return later_takes


def _judging_seconds(audio: Audio, listener: Listener) -> float:
    """Returns the time for the listener's slowest frame, which is where it judges the answer."""
    listener.expect(questions.FACE)
    high_pass = HighPass()
    seconds = []
    for frame in frames(np.pad(audio, (0, SILENCE_AFTER_SAMPLES))):
        filtered = high_pass(frame)
        began = time.perf_counter()
        listener.hear(filtered)
        seconds.append(time.perf_counter() - began)
    return max(seconds)


def _added_seconds(audio: Audio, model: Path) -> float:
    """Returns how much longer judging takes with the taught words, at the best of a few runs."""
    with_words = []
    without_words = []
    for _ in range(TIMING_REPEATS):
        taught_listener = Listener(load_model(model), taught=on_this_computer)
        with_words.append(_judging_seconds(audio, taught_listener))
        without_words.append(_judging_seconds(audio, Listener(load_model(model))))
    return min(with_words) - min(without_words)


def report_added_delay(takes: list[Audio], model: Path) -> None:
    added_ms = [1000 * _added_seconds(audio, model) for audio in takes]
    summary = f"median {np.median(added_ms):.0f} ms, at most {max(added_ms):.0f} ms"
    print(f"Added to a reply's delay, with {len(takes)} words: {summary}", flush=True)


def report_phantoms(speech_set: Path, wild_set: Path, model: Path, hours: float) -> None:
    with ProcessPoolExecutor() as pool:
        runs = {
            die: pool.submit(phantoms.rates_per_hour, die, speech_set, wild_set, model, hours)
            for die in Die
        }
    for die, run in runs.items():
        print(f"An hour with nobody playing, {die} die:", run.result())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    clips.add_data_argument(parser)
    parser.add_argument("--model", type=Path, default=models.BUILT_IN)
    parser.add_argument("--hours", type=float, default=1, help="with nobody playing, for each die")
    options = parser.parse_args()
    speech_set = options.data / "speech/test"
    wild_set = options.data / "speech/wild"
    home = SimulatedHome.load(speech_set / "kitchen.flac", wild_set / "rooms")
    held_out = speakers(options.data, held_out=True)

    report_accuracy(held_out, home, options.model)
    with _nothing_taught_yet():
        later_takes = teach_every_word(held_out[:CHILDREN], home, options.model)
        report_added_delay(later_takes, options.model)
        report_phantoms(speech_set, wild_set, options.model, options.hours)


if __name__ == "__main__":
    main()
