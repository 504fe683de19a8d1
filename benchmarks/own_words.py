"""python -m benchmarks.own_words SHARED: words taught from three examples, and said again later."""

import argparse
import contextlib
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import phantoms
from offline_voice.commands.teach import learn_from
from offline_voice.hearing import models
from offline_voice.hearing.listener import Listener, answers
from offline_voice.hearing.taught.known import on_this_computer
from offline_voice.sound.audio import Audio, frames
from offline_voice.sound.high_pass import HighPass
from skill import TEACHABLE, Die, Figure, UserError, questions
from training.corpus import Recording
from training.repeats import TRIALS, Home, Take, speakers

COLUMNS = ("understood", "taken for another", "other words taken", "refused")
Said = dict[str, list[Recording]]
_model = cache(models.load)


@contextlib.contextmanager
def _a_new_home() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as os.environ["TRACTOR_HOME"]:
        yield


def _teach(means: str, takes: list[Take], model: Path) -> bool:
    with contextlib.suppress(UserError):
        return bool(learn_from(_model(model), means, [("", [t.in_a_lesson]) for t in takes[:3]]))
    return False


def _figure(audio: Audio, model: Path) -> Figure | None:
    """As strictly as for the wooden die."""
    heard = next(answers(_model(model), questions.FACE, [audio], on_this_computer), None)
    return heard and heard.command.figure


def _teachable(words: dict[str, list[Take]]) -> list[str]:
    return sorted(word for word, takes in words.items() if len(takes) > 3 and word != "stop")


def of_one_speaker(said: Said, home: Home, model: Path) -> list[tuple[str, str, bool]]:
    """Three words at a time are the figures. A word that is refused is never understood."""
    results = []
    for trial, words in home.trials(said):
        for first in range(3):
            taught = dict(zip(_teachable(words)[first::3], Figure, strict=False))
            with _a_new_home():
                found = [("refused", not _teach(f, words[w], model)) for w, f in taught.items()]
                for word, takes in words.items():
                    for take in takes[3:] if word in taught else takes[-1:]:
                        figure, meant = _figure(take.in_play, model), taught.get(word)
                        found += [("other words taken", bool(figure))] * (not meant)
                        outcomes = (figure is meant, figure not in (meant, None))
                        found += [*zip(COLUMNS, outcomes, strict=False)] * bool(meant)
            results += [(str(trial), *one) for one in found]
    return results


def _teach_three_children(children: list[Said], home: Home, model: Path) -> list[Audio]:
    """Five words each, real and made-up, at a toddler's pitch. Returns their later takes."""
    later = []
    for child, said in enumerate(children[:3]):
        real, made_up = (words for trial, words in home.trials(said) if trial.toddler)
        offered = [words[word] for word in _teachable(real) for words in (real, made_up)]
        waiting = iter(offered[5 * child :] + offered[: 5 * child])
        for means in TEACHABLE:
            later.append(next(t for t in waiting if _teach(means, t, model))[3].in_a_lesson)
    return later


def _slowest_frame(audio: Audio, listener: Listener) -> float:
    """That is the one at which the answer is judged."""
    listener.expect(questions.FACE)
    seconds = []
    for frame in map(HighPass(), frames(np.pad(audio, (0, 8000)))):
        began = time.perf_counter()
        listener.hear(frame)
        seconds.append(time.perf_counter() - began)
    return max(seconds)


def added_delay(later: list[Audio], model: Path) -> str:
    def both(audio: Audio) -> list[float]:
        listeners = (Listener(_model(model), taught=one) for one in (on_this_computer, tuple))
        return [_slowest_frame(audio, listener) for listener in listeners]

    added = [np.subtract(*np.min([both(audio) for _ in range(3)], axis=0)) for audio in later]
    return f"median {1000 * np.median(added):.0f} ms, at most {1000 * max(added):.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds speech/train, test and wild")
    parser.add_argument("--model", type=Path, default=models.BUILT_IN)
    parser.add_argument("--hours", type=float, default=1, help="with nobody playing, for each die")
    options = parser.parse_args()
    sets, model = [options.shared / "speech" / name for name in ("test", "wild")], options.model
    home = Home.load(sets[0] / "kitchen.flac", sets[1] / "rooms")
    children, results = speakers(options.shared, held_out=True), defaultdict(list)
    with ProcessPoolExecutor() as pool:
        for some in pool.map(partial(of_one_speaker, home=home, model=model), children):
            for trial, column, outcome in some:
                results[trial, column].append(outcome)
    print("| |", " | ".join(COLUMNS), "|\n|---|---|---|---|---|")
    for trial in map(str, TRIALS):
        cells = (f"{np.mean(r := results[trial, c]):.1%} of {len(r)}" for c in COLUMNS)
        print(f"| {trial} |", " | ".join(cells), "|", flush=True)
    with _a_new_home():
        later = _teach_three_children(children, home, model)
        print("Added to a reply's delay, with 15 words:", added_delay(later, model), flush=True)
        with ProcessPoolExecutor() as pool:
            hours = {d: pool.submit(phantoms.per_hour, d, *sets, model, options.hours) for d in Die}
    for die, run in hours.items():
        print(f"An hour with nobody playing, {die} die:", run.result())


if __name__ == "__main__":
    main()
