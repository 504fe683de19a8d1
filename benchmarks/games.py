"""These helpers set up voice games in simulated rooms that have real rooms' echoes."""

import contextlib
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import vosk

from offline_voice.sound.audio import HEARING_RATE, Audio, decode
from simulation.family import SimulatedFamily
from simulation.room import SimulatedRoom, reverberant
from simulation.voice_game import VoiceGame
from skill.saves.sqlite import SqliteStore


def impulse_responses(rooms: Path) -> list[Audio]:
    """Returns the impulse response of each room in the folder."""
    return [reverberant(decode(path, HEARING_RATE)) for path in sorted(rooms.glob("*.flac"))]


def seeds_and_responses(rooms: Path, first_seed: int = 0) -> Iterator[tuple[int, Audio]]:
    """Yields a seed and the next room's impulse response for one game after another, endlessly."""
    return enumerate(itertools.cycle(impulse_responses(rooms)), first_seed)


@contextlib.contextmanager
def new_voice_game(
    model: vosk.Model, room: SimulatedRoom, canceller: Any = None, **options: Any
) -> Iterator[VoiceGame]:
    """Launches a game with nothing saved. The options are those of `SimulatedFamily`."""
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(SqliteStore(Path(folder, "saves"))) as saves,
    ):
        family = SimulatedFamily(saves, **options)
        with contextlib.closing(VoiceGame(model, family, room, canceller)) as game:
            yield game
