"""This script runs the game's speech engine so that it sounds the same in every run.

Its arguments are the voice and the rate. Left alone, eSpeak seeds its breath noise from the clock.
"""

import ctypes
import sys

import espeakng_loader
import pyttsx3

from offline_voice.speaking import engines


class SeededEngine(pyttsx3.Engine):
    """This engine gives eSpeak the same seed before each sentence."""

    def save_to_file(self, *arguments: object) -> None:
        espeak = ctypes.CDLL(espeakng_loader.get_library_path())
        espeak.espeak_ng_SetRandSeed(ctypes.c_long(1))
        super().save_to_file(*arguments)


if __name__ == "__main__":
    voice, rate = sys.argv[1:]
    pyttsx3.Engine = SeededEngine
    engines.main(voice, int(rate))
