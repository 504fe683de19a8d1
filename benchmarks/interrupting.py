"""python -m benchmarks.interrupting SHARED: whole games, through real rooms' echoes."""

import argparse
import contextlib
import itertools
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from pywebrtc_audio import EchoCanceller

from benchmarks import clips
from offline_voice.hearing import models
from offline_voice.sound.audio import FRAME, HEARING_RATE, Audio, Frame, decode
from offline_voice.sound.echo.residue import Cleaned
from offline_voice.sound.echo.tape import REACH, Tape
from offline_voice.table.floor import FloorState
from simulation.family import SimulatedFamily
from simulation.room import Acoustics, SimulatedRoom, reverberant
from simulation.voice_game import VoiceGame
from skill import Die, Intent
from skill.saves.sqlite import SqliteStore

AS_LOUD, HARD = Acoustics(), Acoustics(louder_db=10, late_ms=250, drift_ppm=50, distorted=True)
OVER_THE_CLUE = {"As loud as the child": AS_LOUD, "10 dB louder, distorted, late, drifting": HARD}
ALONE = {
    **OVER_THE_CLUE,
    "900 ms late": Acoustics(late_ms=900),
    "1,500 ms late": Acoustics(late_ms=1500),
}
DISTURBED = "As loud, with a dropout, a change of volume or a moved speaker every 20 s"
WEBRTC_BLOCK = HEARING_RATE // 100


class WebRtc:
    """Plain AEC3 in our canceller's place. It is always trusted, as in a call."""

    works, no_echo, is_sure_of_delay = True, False, True

    def __init__(self, setting: Acoustics) -> None:
        self.played, self.delay = Tape(), setting.late_ms / 1000
        self._aec = EchoCanceller(HEARING_RATE)
        self._pending, self._ready = (
            np.zeros((2, 0), np.float32),
            np.zeros(WEBRTC_BLOCK, np.float32),
        )

    def clean(self, frame: Frame) -> Cleaned:
        for audio, _ in frame.played:
            self.played.add(audio)
        far = self.played.as_heard(self.played.end - 2 * REACH, FRAME)
        both = np.concatenate([self._pending, [frame.audio, far]], axis=1)
        whole, self._pending = np.split(both, [both.shape[1] // WEBRTC_BLOCK * WEBRTC_BLOCK], 1)
        done = self._aec.process(*map(np.ascontiguousarray, whole))
        cleaned, self._ready = np.split(np.concatenate([self._ready, done]), [FRAME])
        return Cleaned(cleaned)


def responses(rooms: Path) -> list[Audio]:
    return [reverberant(decode(path, HEARING_RATE)) for path in sorted(rooms.glob("*.flac"))]


def games(rooms: Path, setting: Acoustics, webrtc: bool, dice: list[Die]) -> Iterator[VoiceGame]:
    """Each in the next room, with a canceller that has learnt nothing yet."""
    model = models.load(models.BUILT_IN)
    for seed, response in enumerate(itertools.cycle(responses(rooms))):
        with tempfile.TemporaryDirectory() as folder:
            store = SqliteStore(Path(folder) / "saves")
            family = SimulatedFamily(store, seed=seed, players=2, die=dice[seed % len(dice)])
            canceller = WebRtc(setting) if webrtc else None
            table = VoiceGame(model, family, SimulatedRoom(setting, response, seed), canceller)
            with contextlib.closing(store), contextlib.closing(table):
                yield table


def goes_on(table: VoiceGame) -> bool:
    return not (table.family.game and table.family.game["over"])


def over_the_clue(rooms: Path, speech: Path, setting: Acoustics, webrtc: bool, count: int) -> str:
    """Each answer starts at a random moment of the clue."""
    recorded, rng, results = clips.read(speech), np.random.default_rng(0), []
    for table in games(rooms, setting, webrtc, [Die.VOICE]):
        while goes_on(table) and len(results) < count:
            if figure := table.family.game and table.family.game["die"]:
                answers = [clip for clip in recorded if clip.means == f"figure:{figure}"]
                answer = answers[rng.integers(len(answers))].audio
                answer = answer[np.argmax(np.abs(answer) > np.abs(answer).max() / 20) :]
                heard = table.run(setting.late_ms / 1000 + rng.uniform(0.6, 1.5))
                table.room.speak(answer)
                heard = heard or table.run(len(answer) / HEARING_RATE + 1)
                results.append(bool(heard) and heard.means == f"figure:{figure}")
            else:
                heard = table.run_until_silent() or table.run(0.5)
            if not heard:
                table.family.play_on()
        if len(results) == count:
            return f"{100 * np.mean(results):.0f}% of {count}"
    raise AssertionError


def disturb(table: VoiceGame, others: list[Audio], rng: np.random.Generator) -> None:
    match rng.integers(3):
        case 0:
            table.room.drop_out(rng.uniform(-0.1, 0.1))
        case 1:
            table.room.gain = SimulatedRoom(Acoustics(rng.uniform(-8, 8)), others[0]).gain
        case 2:
            table.room.move_speaker(
                np.pad(others[rng.integers(len(others))], (rng.integers(60), 0))
            )


def alone(rooms: Path, setting: Acoustics, webrtc: bool, minutes: float, disturbed: bool) -> str:
    """Nobody speaks, so whatever is heard is the game's own. The answers are typed."""
    seconds, mistakes, others, rng = 0.0, 0, responses(rooms), np.random.default_rng(0)
    for table in games(rooms, setting, webrtc, list(Die)):
        while goes_on(table) and seconds + table.now < 60 * minutes:
            heard, silent_from = None, None
            while not heard and table.now < (silent_from or table.now) + 1.5:
                if disturbed and rng.random() < 0.25 / 20:
                    disturb(table, others, rng)
                heard = table.run(0.25)
                if silent_from is None and table.floor.state is FloorState.LISTENING:
                    silent_from = table.now
            mistakes += bool(heard) and heard.intent is not Intent.SILENCE
            if not heard:
                table.family.play_on()
        seconds += table.now
        if seconds >= 60 * minutes:
            return f"{mistakes} in {seconds / 60:.0f} min"
    raise AssertionError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds speech/test and speech/wild/rooms")
    parser.add_argument("--rooms", type=Path, help="other impulse responses")
    parser.add_argument("--answers", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=60, help="WebRTC gets a sixth of them")
    options = parser.parse_args()
    rooms, speech = (
        options.rooms or options.shared / "speech/wild/rooms",
        options.shared / "speech/test",
    )
    with ProcessPoolExecutor() as pool:
        rows = {
            f"Answers over the clue. {name}": [
                pool.submit(over_the_clue, rooms, speech, setting, webrtc, options.answers)
                for webrtc in (True, False)
            ]
            for name, setting in OVER_THE_CLUE.items()
        } | {
            f"Its own sound heard. {name}": [
                pool.submit(alone, rooms, setting, webrtc, minutes, name == DISTURBED)
                for webrtc, minutes in ((True, options.minutes / 6), (False, options.minutes))
            ]
            for name, setting in {**ALONE, DISTURBED: Acoustics(late_ms=300)}.items()
        }
        print("| | WebRTC | Ours |\n|---|---|---|")
        for name, runs in rows.items():
            print(f"| {name} |", " | ".join(run.result() for run in runs), "|", flush=True)


if __name__ == "__main__":
    main()
