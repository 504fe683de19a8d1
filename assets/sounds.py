"""`python -m assets.sounds SHARED` trims and levels the sound effects that NOTICES.md credits."""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np

from assets.opus import write_sound
from offline_voice.sound.audio import SPEAKING_RATE, Audio, at_speech_level, decode

FADE_IN_SECONDS = 0.005  # This is just enough to avoid a click.


class EffectCut(NamedTuple):
    """A cut says which stretch of an original recording becomes a sound effect."""

    file_name: str
    start_seconds: float
    end_seconds: float
    fade_out_seconds: float
    gain: float = 1  # At 1, it is as loud as the game's voice.


CUTS = {
    "cheer": EffectCut("children_cheering_675108.wav", 0.0, 1.05, fade_out_seconds=0.15),
    "die": EffectCut("dice_roll2.ogg", 0.04, 0.58, fade_out_seconds=0.1),
    "engine": EffectCut("vehicle_motor_idle.ogg", 0.2, 2.0, fade_out_seconds=0.3),
    "horn": EffectCut("bicycle_horn.ogg", 0.0, 0.58, fade_out_seconds=0.03),
    "pig": EffectCut("pig_442904.wav", 0.04, 0.72, fade_out_seconds=0.05),
    # This one is softer, because the child's part in a ride is played over it.
    "putter": EffectCut("vehicle_motor_idle.ogg", 2.6, 4.4, fade_out_seconds=0.4, gain=0.4),
    "sheep": EffectCut("sheep_710296.wav", 0.14, 0.9, fade_out_seconds=0.08),
}


def _with_linear_fades(audio: Audio, fade_out_seconds: float) -> Audio:
    seconds_gone = np.arange(len(audio)) / SPEAKING_RATE
    seconds_left = seconds_gone[::-1]
    envelope = np.minimum(seconds_gone / FADE_IN_SECONDS, seconds_left / fade_out_seconds)
    return audio * np.minimum(envelope, 1)


def _effect(cut: EffectCut, originals: Path) -> Audio:
    whole = decode(originals / cut.file_name, SPEAKING_RATE)
    start = round(cut.start_seconds * SPEAKING_RATE)
    end = round(cut.end_seconds * SPEAKING_RATE)
    faded = _with_linear_fades(whole[start:end], cut.fade_out_seconds)
    return at_speech_level(faded) * cut.gain


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds sounds/")
    originals = parser.parse_args().shared / "sounds"
    for name, cut in CUTS.items():
        write_sound(name, _effect(cut, originals))


if __name__ == "__main__":
    main()
