"""The game's speech engine, but the same in every run. eSpeak seeds its breath from the clock."""

import ctypes
import sys

import espeakng_loader
import pyttsx3

from offline_voice.speaking import engines


class Seeded(pyttsx3.Engine):
    def save_to_file(self, *arguments):
        ctypes.CDLL(espeakng_loader.get_library_path()).espeak_ng_SetRandSeed(ctypes.c_long(1))
        super().save_to_file(*arguments)


if __name__ == "__main__":
    pyttsx3.Engine = Seeded
    engines.main(sys.argv[1], int(sys.argv[2]))
