"""python -m benchmarks.family SHARED: whole games by voice, at a table where everybody talks.

Needs what training/requirements.txt lists, beside the game itself.
"""

import argparse
import contextlib
import itertools
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from benchmarks import clips, phrases
from benchmarks.interrupting import responses
from offline_voice.hearing import models
from offline_voice.sound.audio import FRAME_SECONDS, HEARING_RATE, Audio
from offline_voice.table.floor import FloorState
from simulation.family import SimulatedFamily
from simulation.room import Acoustics, SimulatedRoom
from simulation.voice_game import VoiceGame
from simulation.wooden_table import WoodenTable
from skill import Die, Figure, Intent, Line, Reply, Role
from skill.saves.sqlite import SqliteStore
from training.manners import raised

NAMES = EAGER, SLOW = ("Mia", "Tom")
MOVE_SECONDS, THINK_SECONDS = {EAGER: (1, 3), SLOW: (3, 8)}, {EAGER: (0.3, 1), SLOW: (1, 4)}
COACHES, BUTTS_IN = 0.5, 0.5  # The chance of each, at every question and in every tune.
LAP_SECONDS, PATIENCE_SECONDS, STUCK_SECONDS = (15, 40), 3, 90
CALL_OUTS = ["Moo!", "Quack quack!", "Beep beep!", "Splash!", "Brum brum!", "Hello!"]
ROWS = [
    TURNS := "Turns",
    DISAGREE := "The table and the game disagreed",
    LOST := "A child lost a turn",
    STUCK := "Stuck",
    AGAIN := "An answer had to be said again",
    COACHED := "Sentences of coaching",
    ANSWERED := "Replies to coaching, cheering or an echo",
]

Voices = dict[tuple[str, str], list[tuple[str, Audio]]]  # By speaker and purpose.
Script = Iterator[float]  # It yields the seconds for which it waits.


def cast(shared: Path, talk: Path, work: Path) -> Voices:
    """The children have the speech set's answers. For the slow one, an adult's pitch is raised."""
    voices, rng = defaultdict(list), np.random.default_rng(0)
    recorded = clips.read(shared / "speech" / "test")
    said = [(clip.means, clip.text, clip.audio, clip.group == "child") for clip in recorded]
    noises = zip(sorted(CALL_OUTS * 3), phrases.spoken(sorted(CALL_OUTS * 3), work), strict=True)
    for means, text, audio, young in [*said, *(("call out", *one, False) for one in noises)]:
        if means != "nothing" and not text.startswith("Move"):
            voices[EAGER, means].append((text, audio))
            voices[SLOW, means].append((text, audio if young else raised(audio, rng)))
    for sentence in phrases.read(talk, work):
        if sentence.meant == "nothing":
            voices["parent", sentence.question.name].append((sentence.text, sentence.audio))
    own = {f"yes {one}": f"Yes, the {one}!" for one in Figure} | {"resume": "Let's play."}
    for (purpose, text), audio in zip(
        own.items(), phrases.spoken([*own.values()], work), strict=True
    ):
        voices["parent", purpose].append((text, audio))
    return dict(voices)


class Evening:
    """One game. The family goes only by what it hears, and puts right whatever goes wrong."""

    def __init__(self, table: VoiceGame, voices: Voices, room: Audio, seed: int) -> None:
        self._table, self._family, self._voices, self._room = table, table.family, voices, room
        self._rng, self._wood, self.counts = np.random.default_rng(seed), WoodenTable(), Counter()
        self._face: str | None = None  # On top of the wooden die, and not yet moved.
        self._called: str | None = None  # The child who was last named aloud.
        self._latest = ("", "", False)  # Who spoke last, what, and whether it was for the game.
        self._busy_until = self._progress_at = 0.0

    def play(self) -> Counter[str]:
        table, family = self._table, self._family
        table.run_until_silent()
        family.type(EAGER)
        script, wake, before = self._follow(family.reply), 0.0, family.state.play.game.table
        while not family.game["over"]:
            if table.now >= wake:
                wake = table.now + next(script)
            exchange = table.step()
            if table.sounded and isinstance(part := table.sounded[-1], Line) and part.name:
                self._called = part.name
            if not exchange and table.now > self._progress_at + STUCK_SECONDS:
                self._note(STUCK)
                exchange = family.play_on() and family.exchanges[-1]
            if exchange:
                self._check(exchange.reply, before)
                script, wake, before = self._follow(family.reply), 0, family.state.play.game.table
        return self.counts

    def _note(self, row: str) -> None:
        self.counts[row] += 1
        heard = self._family.exchanges[-1].heard
        print(f"  {row}: {self._latest[:2]} was heard as {heard!r}: {self._family.text}")

    def _check(self, reply: Reply, before) -> None:
        after = self._family.state.play.game.table
        if reply.understood.intent is not Intent.SILENCE and not self._latest[2]:
            self._note(ANSWERED)
        if after != before:
            self._progress_at = self._table.now
        if after.rolls > before.rolls:
            self.counts[TURNS] += 1
            roller = NAMES[before.turn if before.driver is None else 1 - before.turn]
            if self._called != roller and before.driver is None:
                self._note(LOST)
            if after.reported and after.reported != self._face:
                self._note(DISAGREE)
            self._face = None
        elif after.turn != before.turn and not (before.die or before.passenger):
            self._note(LOST)

    def _follow(self, reply: Reply) -> Script:
        """What the family does, until the game's next reply cuts it short."""
        table, child = self._table, NAMES[reply.scene.current or 0]
        for part in reply.parts:
            if isinstance(part, Line) and part.cue.role is Role.INSTRUCTION:
                yield from self._until_it_sounds(part)
                if table.now < self._busy_until and part.text.startswith("Move"):
                    self._note(DISAGREE)  # The move before is dropped half-way.
                self._wood.obey(part.text)
            elif part.cue.role is Role.HANDS:
                yield from self._until_it_sounds(part)
                yield from self._move(self._called or child, reply.understood.figure)
            elif part.cue.key.startswith("scene") and not isinstance(part, Line):
                yield from self._until_it_sounds(part)
                yield from self._say(child, "call out")
            elif part.cue.role is Role.MUSIC:
                self._busy_until = table.now + self._rng.uniform(*LAP_SECONDS)
        while table.floor.state is not FloorState.LISTENING:
            yield FRAME_SECONDS
        if not self._wood.matches(self._family.game):
            self._note(DISAGREE)
            self._wood.positions = dict(self._family.positions)
        for tries in itertools.count():
            self.counts[AGAIN] += tries > 0
            yield from self._answer(reply, child, first=not tries)
            yield PATIENCE_SECONDS

    def _until_it_sounds(self, part) -> Script:
        while not any(part is sounded for sounded in self._table.sounded[-3:]):
            yield 0

    def _move(self, mover: str, figure: Figure | None) -> Script:
        seconds = self._rng.uniform(*MOVE_SECONDS[mover])
        self._busy_until = self._table.now + seconds
        yield self._rng.uniform(0, 0.8)
        if figure and self._rng.random() < BUTTS_IN:
            yield from self._say(SLOW, f"figure:{figure}")
            yield from self._say("parent", f"yes {figure}")
        elif self._rng.random() < COACHES:
            yield from self._coach(self._rng.choice(["roll", "clue", "face"]))
        elif mover == EAGER:
            yield max(self._busy_until - self._table.now, 0)
            yield from self._say(EAGER, "done", meant=True)
        if self._table.playback.gives_time and mover == SLOW and self._rng.random() < BUTTS_IN:
            yield from self._say(EAGER, "roll", meant=True)

    def _answer(self, reply: Reply, child: str, *, first: bool) -> Script:
        question, game = reply.question, reply.scene.game
        if question.name == "clue" and first and self._rng.random() < BUTTS_IN:
            yield from self._say(EAGER, f"figure:{game['die']}", meant=True)
        if ("parent", question.name) in self._voices and self._rng.random() < COACHES:
            yield self._rng.uniform(0.2, 1)
            yield from self._coach(question.name)
            yield 0.7
        yield max(self._busy_until - self._table.now, 0) + self._rng.uniform(*THINK_SECONDS[child])
        if question.name == "face":
            self._face = self._face or self._rng.choice([*Figure])
        words = {
            **{"roll": "roll", "clue": f"figure:{game['die']}", "face": f"figure:{self._face}"},
            **{"drive": "drive", "driving": "done", "paused": "resume"},
        }.get(question.name, "no")
        yield from self._say("parent" if words == "resume" else child, words, meant=True)

    def _coach(self, moment: str) -> Script:
        self.counts[COACHED] += 1
        yield from self._say("parent", moment)

    def _say(self, who: str, purpose: str, *, meant: bool = False) -> Script:
        options = self._voices[who, purpose]
        text, audio = options[self._rng.integers(len(options))]
        self._table.room.speak(fftconvolve(audio, self._room).astype(np.float32))
        yield 0.3  # A reply that comes sooner is to whoever spoke before.
        self._latest = (who, text, meant)
        yield len(audio) / HEARING_RATE - 0.1


def evenings(die: Die, voices: Voices, rooms: Path, turns: int, first_seed: int) -> Counter[str]:
    model, counts = models.load(models.BUILT_IN), Counter[str]()
    for seed, response in enumerate(itertools.cycle(responses(rooms)), first_seed):
        with tempfile.TemporaryDirectory() as folder:
            store = SqliteStore(Path(folder) / "saves")
            family = SimulatedFamily(store, seed=seed, names=NAMES, die=die)
            table = VoiceGame(model, family, SimulatedRoom(Acoustics(), response, seed))
            with contextlib.closing(store), contextlib.closing(table):
                counts += Evening(table, voices, response, seed).play()
        if counts[TURNS] >= turns:
            return counts
    raise AssertionError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds speech/test and speech/wild/rooms")
    parser.add_argument("--rooms", type=Path, help="other impulse responses")
    parser.add_argument("--talk", type=Path, default=phrases.FRESH, help="the parent's sentences")
    parser.add_argument("--turns", type=int, default=200, help="for each die")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", type=Path, default="build/training", help="cache")
    options = parser.parse_args()
    voices = cast(options.shared, options.talk, options.work)
    rooms = options.rooms or options.shared / "speech/wild/rooms"
    with ProcessPoolExecutor() as pool:
        runs = [
            pool.submit(evenings, die, voices, rooms, options.turns, options.seed) for die in Die
        ]
    print("| |", " | ".join(f"{die} die" for die in Die), "|\n|---|---|---|")
    for row in ROWS:
        print(f"| {row} |", " | ".join(str(run.result()[row]) for run in runs), "|")


if __name__ == "__main__":
    main()
