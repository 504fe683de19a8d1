"""This benchmark plays whole games by voice, at a table where everybody talks.

Run it with `python -m benchmarks.family`. It needs training/requirements.txt.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.signal import fftconvolve

from benchmarks import clips, sentences
from benchmarks.family_voices import (
    CALL_OUT,
    EAGER_CHILD,
    PARENT,
    SLOW_CHILD,
    Repertoire,
    family_repertoire,
)
from benchmarks.games import new_voice_game, seeds_and_responses
from benchmarks.markdown import print_header, print_row
from game_core import Table
from offline_voice.hearing import models
from offline_voice.sound.audio import FRAME_SECONDS, HEARING_RATE, Audio
from offline_voice.table.floor import FloorState
from simulation.room import Acoustics, SimulatedRoom
from simulation.voice_game import VoiceGame
from simulation.wooden_table import WoodenTable
from skill import Die, Figure, Intent, Line, Reply, Role
from skill.wordings import Part

NAMES = (EAGER_CHILD, SLOW_CHILD)

# A pair is a range, from which a time is drawn evenly.
MOVE_SECONDS = {EAGER_CHILD: (1, 3), SLOW_CHILD: (3, 8)}
THINK_SECONDS = {EAGER_CHILD: (0.3, 1), SLOW_CHILD: (1, 4)}
DRIVE_SECONDS = (15, 40)
BEFORE_TALK_IN_A_TUNE_SECONDS = (0, 0.8)
BEFORE_COACHING_SECONDS = (0.2, 1)
AFTER_COACHING_SECONDS = 0.7
BEFORE_REPEATING_SECONDS = 3
SOONEST_REPLY_SECONDS = 0.3  # A reply that comes sooner is to whoever spoke before.
WAIT_TRIM_SECONDS = 0.1  # It leaves 0.2 of those 0.3 seconds as the pause between two speakers.
STUCK_SECONDS = 90

# Each is tried at every question and in every tune.
COACHING_PROBABILITY = 0.5
BUTTING_IN_PROBABILITY = 0.5

RECENT_BLOCKS = 3  # A part is sounding if it is in one of the speaker's last few blocks.

# A script is a generator that acts for the family, and yields the seconds for which it then waits.
Script = Iterator[float]


class Incident(StrEnum):
    """An incident is something that is counted. Each value is the title of a row."""

    TURN = "Turns"
    DISAGREEMENT = "The table and the game disagreed"
    LOST_TURN = "A child lost a turn"
    STUCK = "Stuck"
    REPEATED_ANSWER = "An answer had to be said again"
    COACHING = "Sentences of coaching"
    UNWANTED_REPLY = "Replies to coaching, cheering or an echo"


class FamilyRemark(NamedTuple):
    """A remark is one thing that somebody at the table said."""

    speaker: str
    text: str
    is_for_the_game: bool


class TalkativeFamily:
    """Two children and a parent play one game aloud, and count what goes wrong.

    They go only by what they hear, and they put each mistake right so that the game can go on.
    """

    def __init__(self, game: VoiceGame, repertoire: Repertoire, response: Audio, seed: int) -> None:
        self._game = game
        self._family = game.family
        self._repertoire = repertoire
        self._room_response = response
        self._rng = np.random.default_rng(seed)
        self._wooden_table = WoodenTable()
        self._counts: Counter[Incident] = Counter()
        self._wooden_face: str | None = None  # It has been rolled, and not yet moved.
        self._named_child: str | None = None  # The game last said this name aloud.
        self._latest_remark = FamilyRemark("", "", is_for_the_game=False)
        self._hands_free_at = 0.0
        self._last_progress_at = 0.0

    def play(self) -> Counter[Incident]:
        """Plays to the end of the game, and returns the counts."""
        self._game.run_until_silent()
        self._family.type(EAGER_CHILD)  # This says who starts.
        while not self._family.has_finished:
            before = self._table()
            self._act_until_the_next_reply()
            self._check_the_reply(before)
        return self._counts

    def _table(self) -> Table:
        """Returns how things stand according to the game."""
        return self._family.state.play.game.table

    def _act_until_the_next_reply(self) -> None:
        """Runs the family's script for the latest reply and the game together, frame by frame."""
        script = self._follow(self._family.reply)
        resumes_at = 0.0
        while True:
            if self._game.now >= resumes_at:
                resumes_at = self._game.now + next(script)
            exchange = self._game.step()
            self._listen_for_a_name()
            if exchange:
                return
            if self._game.now > self._last_progress_at + STUCK_SECONDS:
                self._report(Incident.STUCK)
                words_of_the_reply = self._family.play_on()  # This bypasses the microphone.
                if words_of_the_reply:
                    return

    def _listen_for_a_name(self) -> None:
        if self._game.sounded:
            part = self._game.sounded[-1]
            if isinstance(part, Line) and part.name:
                self._named_child = part.name

    def _report(self, incident: Incident) -> None:
        """Counts a mistake, and prints what led to it."""
        self._counts[incident] += 1
        remark = (self._latest_remark.speaker, self._latest_remark.text)
        heard = self._family.exchanges[-1].heard
        print(f"  {incident}: {remark} was heard as {heard!r}: {self._family.text}")

    def _check_the_reply(self, before: Table) -> None:
        """Compares what the latest reply did to the game with what the family meant."""
        after = self._table()
        is_a_nudge = self._family.reply.understood.intent is Intent.SILENCE
        if not is_a_nudge and not self._latest_remark.is_for_the_game:
            self._report(Incident.UNWANTED_REPLY)
        if after != before:
            self._last_progress_at = self._game.now

        turn_was_under_way = before.die or before.passenger
        if after.rolls > before.rolls:
            self._check_the_roll(before, after)
        elif after.turn != before.turn and not turn_was_under_way:
            self._report(Incident.LOST_TURN)

    def _check_the_roll(self, before: Table, after: Table) -> None:
        self._counts[Incident.TURN] += 1
        roll_ended_a_ride = before.driver is not None
        roller_was_named = self._named_child == NAMES[before.turn]
        if not roller_was_named and not roll_ended_a_ride:
            self._report(Incident.LOST_TURN)
        face_was_misheard = after.reported and after.reported != self._wooden_face
        if face_was_misheard:
            self._report(Incident.DISAGREEMENT)
        self._wooden_face = None

    def _follow(self, reply: Reply) -> Script:
        """Acts on each part of the reply, then answers until the next reply cuts it short."""
        child = NAMES[reply.scene.current or 0]
        for part in reply.parts:
            yield from self._follow_part(part, child, reply.understood.figure)
        while self._game.floor.state is not FloorState.LISTENING:
            yield FRAME_SECONDS

        if not self._wooden_table.matches(self._family.game):
            self._report(Incident.DISAGREEMENT)
            self._wooden_table.positions = dict(self._family.positions)

        yield from self._answer(reply, child, is_first_try=True)
        while True:
            yield BEFORE_REPEATING_SECONDS
            self._counts[Incident.REPEATED_ANSWER] += 1
            yield from self._answer(reply, child, is_first_try=False)

    def _follow_part(self, part: Part, child: str, figure: Figure | None) -> Script:
        """Obeys an instruction, moves during the tune, joins in with a story, or drives."""
        is_a_sound_in_a_story = part.cue.key.startswith("scene") and not isinstance(part, Line)
        if isinstance(part, Line) and part.cue.role is Role.INSTRUCTION:
            yield from self._wait_until_it_sounds(part)
            hands_are_busy = self._game.now < self._hands_free_at
            if hands_are_busy and part.text.startswith("Move"):
                self._report(Incident.DISAGREEMENT)  # The move before is dropped half-way.
            self._wooden_table.obey(part.text)
        elif part.cue.role is Role.HANDS:
            yield from self._wait_until_it_sounds(part)
            yield from self._move(self._named_child or child, figure)
        elif is_a_sound_in_a_story:
            yield from self._wait_until_it_sounds(part)
            yield from self._say(child, CALL_OUT)
        elif part.cue.role is Role.MUSIC:
            self._hands_free_at = self._game.now + self._rng.uniform(*DRIVE_SECONDS)

    def _wait_until_it_sounds(self, part: Part) -> Script:
        while not any(part is sounded for sounded in self._game.sounded[-RECENT_BLOCKS:]):
            yield 0

    def _move(self, mover: str, figure: Figure | None) -> Script:
        """Has the child move the figure during the tune, while the others talk over it."""
        self._hands_free_at = self._game.now + self._rng.uniform(*MOVE_SECONDS[mover])
        yield self._rng.uniform(*BEFORE_TALK_IN_A_TUNE_SECONDS)
        if figure and self._happens(BUTTING_IN_PROBABILITY):
            yield from self._say(SLOW_CHILD, f"figure:{figure}")
            yield from self._say(PARENT, f"yes {figure}")
        elif self._happens(COACHING_PROBABILITY):
            yield from self._coach(self._rng.choice(["roll", "clue", "face"]))
        elif mover == EAGER_CHILD:
            yield self._seconds_until_hands_are_free()
            yield from self._say(EAGER_CHILD, "done", is_for_the_game=True)

        eager_child_is_waiting = self._game.playback.gives_time and mover == SLOW_CHILD
        if eager_child_is_waiting and self._happens(BUTTING_IN_PROBABILITY):
            yield from self._say(EAGER_CHILD, "roll", is_for_the_game=True)

    def _answer(self, reply: Reply, child: str, *, is_first_try: bool) -> Script:
        """Has the child answer the question, though the others may get in first."""
        question = reply.question.name
        if question == "clue" and is_first_try and self._happens(BUTTING_IN_PROBABILITY):
            yield from self._say(EAGER_CHILD, self._right_answer(question), is_for_the_game=True)

        parent_has_advice = (PARENT, question) in self._repertoire
        if parent_has_advice and self._happens(COACHING_PROBABILITY):
            yield self._rng.uniform(*BEFORE_COACHING_SECONDS)
            yield from self._coach(question)
            yield AFTER_COACHING_SECONDS

        yield self._seconds_until_hands_are_free() + self._rng.uniform(*THINK_SECONDS[child])
        if question == "face" and self._wooden_face is None:
            self._wooden_face = self._rng.choice(list(Figure))
        speaker = PARENT if question == "paused" else child
        yield from self._say(speaker, self._right_answer(question), is_for_the_game=True)

    def _right_answer(self, question: str) -> str:
        """Returns the purpose, in the repertoire, of the answer that keeps the game going."""
        answers = {
            "roll": "roll",
            "clue": f"figure:{self._family.game['die']}",
            "face": f"figure:{self._wooden_face}",
            "drive": "drive",
            "driving": "done",
            "paused": "resume",
        }
        return answers.get(question, "no")

    def _coach(self, question: str) -> Script:
        self._counts[Incident.COACHING] += 1
        yield from self._say(PARENT, question)

    def _say(self, speaker: str, purpose: str, *, is_for_the_game: bool = False) -> Script:
        """Plays one of the speaker's recordings for that purpose into the room, and waits."""
        choices = self._repertoire[speaker, purpose]
        text, audio = choices[self._rng.integers(len(choices))]
        self._game.room.speak(fftconvolve(audio, self._room_response).astype(np.float32))
        yield SOONEST_REPLY_SECONDS
        self._latest_remark = FamilyRemark(speaker, text, is_for_the_game)
        yield len(audio) / HEARING_RATE - WAIT_TRIM_SECONDS

    def _happens(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _seconds_until_hands_are_free(self) -> float:
        return max(self._hands_free_at - self._game.now, 0)


def play_games(
    die: Die, repertoire: Repertoire, rooms: Path, turns: int, first_seed: int
) -> Counter[Incident]:
    """Plays whole games, each in the next room, until there have been that many turns."""
    model = models.load(models.BUILT_IN)
    counts: Counter[Incident] = Counter()
    for seed, response in seeds_and_responses(rooms, first_seed):
        room = SimulatedRoom(Acoustics(), response, seed)
        with new_voice_game(model, room, seed=seed, names=NAMES, die=die) as game:
            counts += TalkativeFamily(game, repertoire, response, seed).play()
        if counts[Incident.TURN] >= turns:
            break
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    clips.add_data_argument(parser)
    parser.add_argument("--rooms", type=Path, help="other impulse responses")
    parser.add_argument("--talk", type=Path, default=sentences.FRESH, help="the parent's sentences")
    parser.add_argument("--turns", type=int, default=200, help="for each die")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", type=Path, default="build/training", help="cache")
    options = parser.parse_args()
    repertoire = family_repertoire(options.data / "speech/test", options.talk, options.work)
    rooms = options.rooms or options.data / "speech/wild/rooms"

    with ProcessPoolExecutor() as pool:
        runs = [
            pool.submit(play_games, die, repertoire, rooms, options.turns, options.seed)
            for die in Die
        ]
    print_header("", *(f"{die} die" for die in Die))
    for incident in Incident:
        print_row(incident, *(run.result()[incident] for run in runs))


if __name__ == "__main__":
    main()
