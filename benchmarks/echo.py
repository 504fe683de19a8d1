"""python -m benchmarks.echo: whether a session outlasts the hands, in a model of an Echo."""

import contextlib
import random
import re
import statistics
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from simulation.alexa import SimulatedEcho
from skill.saves.sqlite import SqliteStore

WORDS_A_SECOND, CLIP_SECONDS, LISTENING_SECONDS, REOPENING_SECONDS = 2.5, 3, 8, 6
THINKING, ANSWERING = (0.5, 2), 1  # Seconds.
TURNS, FAMILIES = 20, 30
PACES = [((2, 6), (10, 20)), ((5, 20), (20, 45)), ((15, 40), (30, 60))]  # For a move and a ride.
_ORDER = re.compile(r"(Move|Put) [^.!]*[.!]")

Range = tuple[float, float]


def seconds(ssml: str) -> float:
    speech = ElementTree.fromstring(f"<speak>{re.sub('</?speak>', '', ssml)}</speak>")
    words = len(" ".join(speech.itertext()).split())
    pauses = sum(int(pause.get("time")[:-2]) / 1000 for pause in speech.iter("break"))
    return words / WORDS_A_SECOND + pauses + CLIP_SECONDS * ssml.count("<audio")


def _busy(echo: SimulatedEcho, rng: random.Random, move: Range, ride: Range) -> float:
    """From the start of the response. The hands begin when they have been told."""
    if orders := [*_ORDER.finditer(echo.ssml)]:
        return seconds(echo.ssml[: orders[-1].end()]) + rng.uniform(*move)
    return CLIP_SECONDS + rng.uniform(*ride) if "say: done" in echo.text else 0


def _answered_after(echo: SimulatedEcho, free: float, rng: random.Random) -> float | None:
    """Children wait for the microphone to open. None if it closes for good first."""
    opens = 0.0
    for ssml in (echo.ssml, echo.reprompt):
        opens += seconds(ssml)
        speaks = max(opens, free) + rng.uniform(*THINKING)
        if speaks < (opens := opens + LISTENING_SECONDS):
            return speaks + ANSWERING
    return None


def play(seed: int, move: Range, ride: Range) -> tuple[int, float]:
    """The reopenings, and the seconds for a turn."""
    rng, reopenings, turns, clock, free = random.Random(seed), 0, 0, 0.0, None
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(SqliteStore(Path(folder, "saves"))) as saves,
    ):
        echo = SimulatedEcho.at(saves, seed=seed)
        echo.launch()
        echo.say("two", "red")
        while not (turns == TURNS and echo.asking in ("roll", "yes_no")):
            free = _busy(echo, rng, move, ride) if free is None else free
            if (taken := _answered_after(echo, free, rng)) is None:
                closed = seconds(echo.ssml) + seconds(echo.reprompt) + 2 * LISTENING_SECONDS
                taken, free, reopenings = max(closed, free) + REOPENING_SECONDS, 0, reopenings + 1
                echo.time_out(seconds=taken)
                echo.launch()
            else:
                echo.wait(seconds=taken)
                free, turns = None, turns + (echo.asking == "roll")
                echo.say("yes") if echo.asking == "yes_no" else echo.play_on()
            clock += taken
    return reopenings, clock / TURNS


def main() -> None:
    print("| Seconds for a move; a ride | Reopenings: mean | most | Seconds a turn |")
    print("|---|---|---|---|")
    for move, ride in PACES:
        counts, turns = zip(*(play(seed, move, ride) for seed in range(FAMILIES)), strict=True)
        pace = "; ".join("{} to {}".format(*one) for one in (move, ride))
        mean, turn = statistics.mean(counts), statistics.mean(turns)
        print(f"| {pace} | {mean:.1f} | {max(counts)} | {turn:.1f} |")


if __name__ == "__main__":
    main()
