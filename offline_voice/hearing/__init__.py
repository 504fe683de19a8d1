"""This package turns the microphone's frames into what the family means.

Start at listener.py. The endpointer (endpointer.py) cuts the frames into utterances, the decoder
(decoder.py) runs the recogniser on each, and the judge (judge.py) decides whether it was meant for
the game. docs/model.md describes the whole path.

A frame is 32 ms of sound. A level is a frame's root mean square, so a ratio of 2 is 6 dB.
"""
