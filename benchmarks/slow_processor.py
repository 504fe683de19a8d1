"""This benchmark checks that the game would keep up on a slow processor, such as a Pi 4's.

Games run in a simulated room. The processor time of each frame is measured and multiplied, and a
frame that arrives meanwhile must wait its turn. Run it with `python -m benchmarks.slow_processor`.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks import clips
from benchmarks.clips import SpeechSetClip
from benchmarks.games import new_voice_game, seeds_and_responses
from offline_voice.hearing import models
from offline_voice.sound.audio import FRAME_SECONDS, HEARING_RATE, Audio
from offline_voice.table.inputs import Inputs
from simulation.room import Acoustics, SimulatedRoom, is_speech
from simulation.voice_game import VoiceGame
from skill import Die

SLOWDOWN = 6
PAUSE_BEFORE_AN_ANSWER_SECONDS = 1
LONGEST_WAIT_SECONDS = 3


class SlowLoop:
    """This wraps the game's loop, and works out how far a slow processor would be behind."""

    def __init__(self, step: Callable[[Inputs], None]) -> None:
        self._step = step
        self.work_seconds: list[float] = []
        self.lag_seconds = [0.0]  # For each frame, this is from its arrival to being dealt with.

    def __call__(self, inputs: Inputs) -> None:
        began = time.thread_time()
        self._step(inputs)
        work_seconds = SLOWDOWN * (time.thread_time() - began)
        waited_seconds = max(self.lag_seconds[-1] - FRAME_SECONDS, 0)
        self.work_seconds.append(work_seconds)
        self.lag_seconds.append(waited_seconds + work_seconds)


def _slowed(game: VoiceGame) -> SlowLoop:
    """Lets the greeting end, and slows all that follows."""
    game.run_until_silent()
    loop = SlowLoop(game.family.host.step)
    game.family.host.step = loop
    return loop


def _sit_through(game: VoiceGame, audio: Audio, pause_seconds: float = 0) -> None:
    game.room.speak(audio)
    ends_at = game.now + len(audio) / HEARING_RATE + pause_seconds
    while game.now < ends_at:
        game.step()


def report_talk(speech: Path) -> None:
    """Plays the meetings one after another to a game that awaits a roll."""
    seed, response = next(seeds_and_responses(speech / "wild/rooms"))
    room = SimulatedRoom(Acoustics(), response, seed)
    with new_voice_game(models.load(models.BUILT_IN), room, players=1, die=Die.VOICE) as game:
        loop = _slowed(game)
        for meeting in clips.read(speech / "wild", "talk"):
            _sit_through(game, meeting.audio)
    load = np.mean(loop.work_seconds) / FRAME_SECONDS
    median, worst = np.percentile(loop.lag_seconds, (50, 100))
    print(f"Non-stop talk: {load:.0%} of a core; behind by {median:.2f} s, at worst {worst:.2f} s")


def report_answers(speech: Path, die: Die, *, after_talk: bool) -> None:
    """Has a toddler roll or name a face, each time in a new game, and times the reply."""
    model = models.load(models.BUILT_IN)
    meaning = "roll" if die is Die.VOICE else "figure"
    toddlers = clips.read(speech / "test", "synthetic-toddler")
    answers = [clip for clip in toddlers if clip.means.startswith(meaning)][:10]
    sentences = clips.read(speech / "test", "chatter-near")
    rooms = seeds_and_responses(speech / "wild/rooms")
    delays = []
    for answer, sentence, (seed, response) in zip(answers, sentences, rooms, strict=False):
        room = SimulatedRoom(Acoustics(), response, seed)
        with new_voice_game(model, room, players=1, die=die) as game:
            loop = _slowed(game)
            if after_talk:
                _sit_through(game, sentence.audio, PAUSE_BEFORE_AN_ANSWER_SECONDS)
            delays += _delay_if_answered(game, loop, answer)
    median, worst = np.percentile(delays, (50, 100))
    when = "after a grown-up's sentence" if after_talk else "in quiet"
    print(f"{len(delays)} replies, {die} die, {when}: {median:.2f} s, at worst {worst:.2f} s")


def _delay_if_answered(game: VoiceGame, loop: SlowLoop, answer: SpeechSetClip) -> list[float]:
    speech_ends_at = game.now + np.flatnonzero(is_speech(answer.audio))[-1] / HEARING_RATE
    game.room.speak(answer.audio)
    if game.run(speech_ends_at - game.now + LONGEST_WAIT_SECONDS) is None:
        return []
    return [game.now - speech_ends_at + loop.lag_seconds[-1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    clips.add_data_argument(parser)
    speech = parser.parse_args().data / "speech"
    report_talk(speech)
    for die in Die:
        for after_talk in (False, True):
            report_answers(speech, die, after_talk=after_talk)


if __name__ == "__main__":
    main()
