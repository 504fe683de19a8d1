"""This benchmark hears small voices, real grown-ups and other sounds, in hard conditions.

Run it with `python -m benchmarks.trials`.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks import clips
from benchmarks.clips import NOTHING, SpeechSetClip
from benchmarks.conditions import Conditions
from benchmarks.markdown import print_header, print_row
from offline_voice.hearing import models
from offline_voice.hearing.listener import answers
from offline_voice.sound.audio import Audio
from skill import Question, questions


class Trial(NamedTuple):
    """A trial plays one group of a speech set in one condition."""

    speech_set: str
    group: str
    condition: Callable[[Conditions, Audio], Audio]
    asking: Question | None = None  # If this is set, it replaces each clip's own question.


class Outcome(NamedTuple):
    """This is what the game should have made of a clip, and what it did."""

    meant: str
    taken_for: str


VOICES = {
    "Plain": Trial("wild", "plain", Conditions.near),
    "Toddler": Trial("wild", "toddler", Conditions.near),
    "Slow": Trial("wild", "slow", Conditions.near),
    "Shout": Trial("wild", "shout", Conditions.near),
    "Whisper": Trial("wild", "whisper", Conditions.soft),
    "Table": Trial("wild", "toddler", Conditions.across_the_table),
    "Offset": Trial("wild", "plain", Conditions.offset),
    "Hum": Trial("wild", "plain", Conditions.humming),
    "Clipped": Trial("wild", "plain", Conditions.clipped),
}
HOMES = {
    "Television, 20 dB fainter": Trial(
        "wild", "toddler", partial(Conditions.over_a_television, fainter_db=20)
    ),
    "10 dB fainter": Trial("wild", "toddler", partial(Conditions.over_a_television, fainter_db=10)),
    "Stutter": Trial("wild", "toddler", Conditions.stuttered),
    "Headset": Trial("wild", "plain", Conditions.through_a_headset),
    "Noise gate": Trial("wild", "plain", Conditions.gated),
    "Hissing channel": Trial("wild", "plain", Conditions.beside_a_hissing_channel),
}
OTHER_GROUPS = {"Other words": "word", "Sounds": "sound", "Half-minutes of talk": "talk"}
PLACES = {"Near": Conditions.near, "Across the table": Conditions.across_the_table}

_load_model = cache(models.load)


def hear(trial: Trial, speech: Path, model: Path) -> list[Outcome]:
    """Plays each of the trial's clips to a new listener, and notes its first answer."""
    conditions = Conditions(speech)
    outcomes = []
    for clip in clips.read(speech / trial.speech_set, trial.group):
        asked = replace(clip, asking=trial.asking or clip.asking)
        audio = trial.condition(conditions, clip.audio)
        outcomes.append(Outcome(clip.means, _first_meaning(asked, audio, model)))
    return outcomes


def _first_meaning(clip: SpeechSetClip, audio: Audio, model: Path) -> str:
    heard = next(answers(_load_model(model), clip.asking, [audio]), None)
    return clip.asking.read(heard.command).means if heard else NOTHING


def _understood(outcomes: list[Outcome]) -> str:
    return f"{mean(outcome.taken_for == outcome.meant for outcome in outcomes):.0%}"


def _mistaken(outcomes: list[Outcome]) -> str:
    wrong = [outcome.taken_for not in (outcome.meant, NOTHING) for outcome in outcomes]
    return f"{mean(wrong):.1%}"


def _taken_for_a_move(outcomes: list[Outcome]) -> str:
    moves = sum(outcome.taken_for.startswith(("figure", "roll")) for outcome in outcomes)
    return f"{moves} of {len(outcomes)}"


# This plays several trials at once, and returns each one's outcomes.
Player = Callable[[list[Trial]], list[list[Outcome]]]


def report_answers(play: Player, trials: dict[str, Trial]) -> None:
    results = play(list(trials.values()))
    everything = [outcome for outcomes in results for outcome in outcomes]
    print_header(*trials, "Wrong")
    print_row(*map(_understood, results), _mistaken(everything))


def report_others(play: Player) -> None:
    def at(question: Question) -> list[list[Outcome]]:
        groups = OTHER_GROUPS.values()
        return play([Trial("wild", group, Conditions.near, question) for group in groups])

    pairs = zip(at(questions.FACE), at(questions.ROLL), strict=True)
    print_header("", *OTHER_GROUPS)
    print_row("Taken for a figure or a roll", *(_taken_for_a_move(a + b) for a, b in pairs))
    print_row("Ended a pause", *map(_mistaken, at(questions.PAUSED)))


def report_adults(play: Player) -> None:
    def in_each_place(group: str) -> list[list[Outcome]]:
        return play([Trial("adults", group, condition) for condition in PLACES.values()])

    print_header("", *PLACES)
    print_row("Requests understood", *map(_understood, in_each_place("request")))
    print_row("Other talk acted on", *map(_mistaken, in_each_place("coaching")))


REPORTS: dict[str, Callable[[Player], None]] = {
    "adults": report_adults,
    "voices": partial(report_answers, trials=VOICES),
    "homes": partial(report_answers, trials=HOMES),
    "others": report_others,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    clips.add_data_argument(parser)
    parser.add_argument("--only", choices=REPORTS, nargs="+", default=list(REPORTS))
    parser.add_argument("--model", type=Path, default=models.BUILT_IN)
    options = parser.parse_args()
    hear_one = partial(hear, speech=options.data / "speech", model=options.model)
    with ProcessPoolExecutor() as pool:
        for name in options.only:
            REPORTS[name](lambda trials: list(pool.map(hear_one, trials)))
            print()


if __name__ == "__main__":
    main()
