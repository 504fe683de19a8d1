"""This module writes the game's recordings, which are Ogg Opus files."""

from pathlib import Path

import soundfile

from offline_voice.sound.audio import SPEAKING_RATE, Audio
from offline_voice.speaking.recordings import recording
from skill import Cue, Sound

COMPRESSION_LEVEL = 0.9  # This gives about 32 kbit/s.


def write_recording(path: Path, audio: Audio) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(
        path, audio, SPEAKING_RATE, "OPUS", format="OGG", compression_level=COMPRESSION_LEVEL
    )


def write_sound(name: str, audio: Audio) -> None:
    """Writes a sound effect or a tune where the game looks for that name."""
    write_recording(recording(Sound(Cue(name), name)), audio)
