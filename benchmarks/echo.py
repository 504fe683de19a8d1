"""This benchmark measures whether an Alexa session stays open while children move their figures.

It plays with the real skill, but the Echo's timing is only a model.
Run it with `python -m benchmarks.echo`.
"""

import contextlib
import random
import re
import statistics
import tempfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from benchmarks.markdown import print_header, print_row
from simulation.alexa import SimulatedEcho
from skill.saves.sqlite import SqliteStore

SecondsRange = tuple[float, float]  # A time is drawn evenly from between these two.

WORDS_A_SECOND = 2.5
CLIP_SECONDS = 3
LISTENING_SECONDS = 8  # An Echo listens this long after the response, and again after the reprompt.
REOPENING_SECONDS = 6
THINKING_SECONDS = (0.5, 2)
ANSWERING_SECONDS = 1
TURNS = 20
FAMILIES = 30

# Each pair is the time that a family's hands take for a move, and for a ride.
PACES: list[tuple[SecondsRange, SecondsRange]] = [
    ((2, 6), (10, 20)),
    ((5, 20), (20, 45)),
    ((15, 40), (30, 60)),
]

_INSTRUCTION = re.compile(r"(Move|Put) [^.!]*[.!]")


class EchoSittingResult(NamedTuple):
    """This is how one family's turns at an Echo went."""

    reopenings: int  # The session closed, and had to be opened again, this often.
    seconds_a_turn: float


def speaking_seconds(ssml: str) -> float:
    """Returns how long an Echo takes to speak the SSML, which may be cut off after any sentence."""
    content = re.sub("</?speak>", "", ssml)
    speech = ElementTree.fromstring(f"<speak>{content}</speak>")
    words = " ".join(speech.itertext()).split()
    breaks_ms = [int(pause.attrib["time"].removesuffix("ms")) for pause in speech.iter("break")]
    break_seconds = sum(milliseconds / 1000 for milliseconds in breaks_ms)
    clip_seconds = CLIP_SECONDS * ssml.count("<audio")
    return len(words) / WORDS_A_SECOND + break_seconds + clip_seconds


def _when_hands_are_free(
    echo: SimulatedEcho, move: SecondsRange, ride: SecondsRange, rng: random.Random
) -> float:
    """Returns the seconds from the start of the response until the child has done what it asks.

    A move begins when the last instruction has been spoken, and a ride after the first clip.
    """
    instructions = list(_INSTRUCTION.finditer(echo.ssml))
    if instructions:
        told_at = speaking_seconds(echo.ssml[: instructions[-1].end()])
        return told_at + rng.uniform(*move)
    is_a_ride = "say: done" in echo.text
    if is_a_ride:
        return CLIP_SECONDS + rng.uniform(*ride)
    return 0


def _when_answered(echo: SimulatedEcho, hands_free_at: float, rng: random.Random) -> float | None:
    """Returns the seconds until the child has answered, or None if the session closes first.

    The microphone opens after the response and after the reprompt, and children wait for it.
    """
    closes_at = 0.0
    for ssml in (echo.ssml, echo.reprompt):
        opens_at = closes_at + speaking_seconds(ssml)
        closes_at = opens_at + LISTENING_SECONDS
        speaks_at = max(opens_at, hands_free_at) + rng.uniform(*THINKING_SECONDS)
        if speaks_at < closes_at:
            return speaks_at + ANSWERING_SECONDS
    return None


def _reopen(echo: SimulatedEcho, hands_free_at: float) -> float:
    """Lets the session close, opens it again once hands are free, and returns the seconds taken."""
    closes_at = (
        speaking_seconds(echo.ssml) + speaking_seconds(echo.reprompt) + 2 * LISTENING_SECONDS
    )
    reopened_at = max(closes_at, hands_free_at) + REOPENING_SECONDS
    echo.time_out(seconds=reopened_at)
    echo.launch()
    return reopened_at


def _play_turns(
    echo: SimulatedEcho, move: SecondsRange, ride: SecondsRange, rng: random.Random
) -> EchoSittingResult:
    reopenings = 0
    turns = 0
    total_seconds = 0.0
    was_just_reopened = False
    while not (turns == TURNS and echo.asking in ("roll", "yes_no")):
        # Whoever has reopened the session has already done what it asked.
        hands_free_at = 0 if was_just_reopened else _when_hands_are_free(echo, move, ride, rng)
        answered_at = _when_answered(echo, hands_free_at, rng)
        if answered_at is None:
            reopenings += 1
            total_seconds += _reopen(echo, hands_free_at)
            was_just_reopened = True
            continue

        was_just_reopened = False
        total_seconds += answered_at
        echo.wait(seconds=answered_at)
        if echo.asking == "roll":
            turns += 1
        if echo.asking == "yes_no":
            echo.say("yes")  # If the game has ended, they play another.
        else:
            echo.play_on()
    return EchoSittingResult(reopenings, total_seconds / TURNS)


def play(seed: int, move: SecondsRange, ride: SecondsRange) -> EchoSittingResult:
    """Has a new family of two play its turns, with hands that take these times."""
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(SqliteStore(Path(folder, "saves"))) as saves,
    ):
        echo = SimulatedEcho.at(saves, seed=seed)
        echo.launch()
        echo.say("two", "red")
        return _play_turns(echo, move, ride, random.Random(seed))


def main() -> None:
    print_header("Seconds for a move; a ride", "Reopenings: mean", "most", "Seconds a turn")
    for move, ride in PACES:
        results = [play(seed, move, ride) for seed in range(FAMILIES)]
        reopenings = [result.reopenings for result in results]
        seconds_a_turn = statistics.mean(result.seconds_a_turn for result in results)
        print_row(
            "; ".join(f"{shortest} to {longest}" for shortest, longest in (move, ride)),
            f"{statistics.mean(reopenings):.1f}",
            max(reopenings),
            f"{seconds_a_turn:.1f}",
        )


if __name__ == "__main__":
    main()
