"""python -m assets.sounds SHARED: trims and levels the sound effects that NOTICES.md credits."""

import argparse
from pathlib import Path

import numpy as np

from assets.voice import store
from offline_voice.sound.audio import SPEAKING_RATE, Audio, at_speech_level, decode
from offline_voice.speaking.recordings import recording
from skill import Cue, Sound

# Each sound's source, the seconds at which it is cut, and the seconds that it takes to fade.
CUTS = {
    "cheer": ("children_cheering_675108.wav", 0.0, 1.05, 0.15),
    "die": ("dice_roll2.ogg", 0.04, 0.58, 0.1),
    "engine": ("vehicle_motor_idle.ogg", 0.2, 2.0, 0.3),
    "horn": ("bicycle_horn.ogg", 0.0, 0.58, 0.03),
    "pig": ("pig_442904.wav", 0.04, 0.72, 0.05),
    "putter": ("vehicle_motor_idle.ogg", 2.6, 4.4, 0.4),
    "sheep": ("sheep_710296.wav", 0.14, 0.9, 0.08),
}
SOFTER = {"putter": 0.4}  # The child's part in a ride is played over it.


def _faded(audio: Audio, seconds: float) -> Audio:
    time = np.arange(len(audio)) / SPEAKING_RATE
    return audio * np.minimum(np.minimum(time / 0.005, time[::-1] / seconds), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds sounds/")
    folder = parser.parse_args().shared / "sounds"
    for name, (source, start, end, fade) in CUTS.items():
        whole = decode(folder / source, SPEAKING_RATE)
        cut = _faded(whole[round(start * SPEAKING_RATE) : round(end * SPEAKING_RATE)], fade)
        store(recording(Sound(Cue(name), name)), at_speech_level(cut) * SOFTER.get(name, 1))


if __name__ == "__main__":
    main()
