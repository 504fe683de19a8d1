"""This benchmark measures whether the game hears a child over its own voice, and never itself.

It plays whole games through real rooms' echoes, with our echo canceller and with WebRTC's.
Run it with `python -m benchmarks.interrupting`.
"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks import clips
from benchmarks.games import impulse_responses, new_voice_game, seeds_and_responses
from benchmarks.markdown import print_header, print_row
from benchmarks.webrtc import WebRtcCanceller
from offline_voice.hearing import models
from offline_voice.sound.audio import HEARING_RATE, Audio
from offline_voice.table.floor import FloorState
from simulation.room import Acoustics, SimulatedRoom, is_speech
from simulation.voice_game import VoiceGame
from skill import Command, Die, Intent

ANSWER_STARTS_SECONDS = (
    0.6,
    1.5,
)  # An answer starts this far into the clue, as the child hears it.
WAIT_FOR_A_REPLY_SECONDS = 1
PAUSE_BEFORE_TYPING_SECONDS = 0.5
WAIT_FOR_LATE_ECHO_SECONDS = 1.5
STEP_SECONDS = 0.25
WEBRTC_SHORTER_BY = 6  # WebRTC is left alone for a sixth of the time.

SECONDS_BETWEEN_DISTURBANCES = 20  # This is the mean.
LONGEST_DROPOUT_SECONDS = 0.1
LARGEST_VOLUME_CHANGE_DB = 8
FURTHEST_MOVE_SAMPLES = 60  # Sound travels about 1.3 m in this time.


@dataclass(frozen=True)
class EchoCondition:
    """A condition is one row of the results: a kind of echo, which may keep changing."""

    title: str
    acoustics: Acoustics
    is_disturbed: bool = False


CONDITIONS_WITH_ANSWERS = [
    EchoCondition("As loud as the child", Acoustics()),
    EchoCondition(
        "10 dB louder, distorted, late, drifting",
        Acoustics(louder_db=10, late_ms=250, drift_ppm=50, distorted=True),
    ),
]
CONDITIONS_IN_SILENCE = [
    *CONDITIONS_WITH_ANSWERS,
    EchoCondition("900 ms late", Acoustics(late_ms=900)),
    EchoCondition("1,500 ms late", Acoustics(late_ms=1500)),
    EchoCondition(
        "As loud, with a dropout, a change of volume or a moved speaker every 20 s",
        Acoustics(late_ms=300),
        is_disturbed=True,
    ),
]


def endless_games(
    rooms: Path, acoustics: Acoustics, dice: list[Die], *, uses_webrtc: bool
) -> Iterator[VoiceGame]:
    """Yields new games, each with the next room and die, and a canceller that knows nothing yet."""
    model = models.load(models.BUILT_IN)
    for seed, response in seeds_and_responses(rooms):
        room = SimulatedRoom(acoustics, response, seed)
        canceller = WebRtcCanceller(acoustics.late_ms / 1000) if uses_webrtc else None
        die = dice[seed % len(dice)]
        with new_voice_game(model, room, canceller, seed=seed, players=2, die=die) as game:
            yield game


def _random_answer(
    recorded: list[clips.SpeechSetClip], meaning: str, rng: np.random.Generator
) -> Audio:
    """Returns a recording with that meaning, without the silence before its first word."""
    answers = [clip.audio for clip in recorded if clip.means == meaning]
    audio = answers[rng.integers(len(answers))]
    speech_starts = np.argmax(is_speech(audio))
    return audio[speech_starts:]


def _interrupt(game: VoiceGame, answer: Audio, after_seconds: float) -> Command | None:
    """Says the answer that far into the reply, and returns the first thing that was understood."""
    understood_too_soon = game.run(after_seconds)
    game.room.speak(answer)
    return understood_too_soon or game.run(len(answer) / HEARING_RATE + WAIT_FOR_A_REPLY_SECONDS)


def answers_understood(
    rooms: Path, speech_set: Path, condition: EchoCondition, count: int, *, uses_webrtc: bool
) -> str:
    """Says `count` answers, each at a random moment of a clue, and returns the share understood.

    Every other question is answered without the microphone.
    """
    recorded = clips.read(speech_set)
    rng = np.random.default_rng(0)
    acoustics = condition.acoustics
    successes: list[bool] = []
    for game in endless_games(rooms, acoustics, [Die.VOICE], uses_webrtc=uses_webrtc):
        family = game.family
        while not family.has_finished and len(successes) < count:
            is_giving_a_clue = family.game and family.game["die"]
            if is_giving_a_clue:
                meaning = f"figure:{family.game['die']}"
                answer = _random_answer(recorded, meaning, rng)
                after_seconds = acoustics.late_ms / 1000 + rng.uniform(*ANSWER_STARTS_SECONDS)
                understood = _interrupt(game, answer, after_seconds)
                successes.append(understood is not None and understood.means == meaning)
            else:
                understood = game.run_until_silent() or game.run(PAUSE_BEFORE_TYPING_SECONDS)
            if not understood:
                family.play_on()
        if len(successes) == count:
            break
    return f"{100 * np.mean(successes):.0f}% of {count}"


def _disturb(room: SimulatedRoom, responses: list[Audio], rng: np.random.Generator) -> None:
    """Changes the echo at random: its delay, its volume, or where the speaker stands."""
    match rng.integers(3):
        case 0:
            room.drop_out(rng.uniform(-LONGEST_DROPOUT_SECONDS, LONGEST_DROPOUT_SECONDS))
        case 1:
            louder_db = rng.uniform(-LARGEST_VOLUME_CHANGE_DB, LARGEST_VOLUME_CHANGE_DB)
            room.gain = Acoustics(louder_db=louder_db).echo_gain
        case 2:
            response = responses[rng.integers(len(responses))]
            extra_delay = int(rng.integers(FURTHEST_MOVE_SAMPLES))
            room.move_speaker(np.pad(response, (extra_delay, 0)))


def _hear_the_reply_out(
    game: VoiceGame, condition: EchoCondition, responses: list[Audio], rng: np.random.Generator
) -> Command | None:
    """Runs until the reply's echo has died away, and returns anything understood before then."""
    silent_since = None
    while silent_since is None or game.now < silent_since + WAIT_FOR_LATE_ECHO_SECONDS:
        if condition.is_disturbed and rng.random() < STEP_SECONDS / SECONDS_BETWEEN_DISTURBANCES:
            _disturb(game.room, responses, rng)
        understood = game.run(STEP_SECONDS)
        if understood:
            return understood
        if silent_since is None and game.floor.state is FloorState.LISTENING:
            silent_since = game.now
    return None


def own_sound_heard(
    rooms: Path, condition: EchoCondition, minutes: float, *, uses_webrtc: bool
) -> str:
    """Plays for that long with nobody speaking, and returns how often the game heard a command.

    The answers bypass the microphone, so whatever is heard is the game's own sound.
    """
    responses = impulse_responses(rooms)
    rng = np.random.default_rng(0)
    seconds_played = 0.0
    mistakes = 0
    for game in endless_games(rooms, condition.acoustics, list(Die), uses_webrtc=uses_webrtc):
        while not game.family.has_finished and seconds_played + game.now < 60 * minutes:
            understood = _hear_the_reply_out(game, condition, responses, rng)
            if understood is None:
                game.family.play_on()
            elif understood.intent is not Intent.SILENCE:
                mistakes += 1
        seconds_played += game.now
        if seconds_played >= 60 * minutes:
            break
    return f"{mistakes} in {seconds_played / 60:.0f} min"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    clips.add_data_argument(parser)
    parser.add_argument("--rooms", type=Path, help="other impulse responses")
    parser.add_argument("--answers", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=60, help="WebRTC gets a sixth of them")
    options = parser.parse_args()
    rooms = options.rooms or options.data / "speech/wild/rooms"
    speech_set = options.data / "speech/test"
    webrtc_minutes = options.minutes / WEBRTC_SHORTER_BY

    with ProcessPoolExecutor() as pool:
        rows = {}
        for condition in CONDITIONS_WITH_ANSWERS:
            arguments = (rooms, speech_set, condition, options.answers)
            rows[f"Answers over the clue. {condition.title}"] = (
                pool.submit(answers_understood, *arguments, uses_webrtc=True),
                pool.submit(answers_understood, *arguments, uses_webrtc=False),
            )
        for condition in CONDITIONS_IN_SILENCE:
            rows[f"Its own sound heard. {condition.title}"] = (
                pool.submit(own_sound_heard, rooms, condition, webrtc_minutes, uses_webrtc=True),
                pool.submit(own_sound_heard, rooms, condition, options.minutes, uses_webrtc=False),
            )
        print_header("", "WebRTC", "Ours")
        for title, (webrtc, ours) in rows.items():
            print_row(title, webrtc.result(), ours.result())


if __name__ == "__main__":
    main()
