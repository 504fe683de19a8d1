"""This package plays the game on a laptop or a Raspberry Pi: it hears, speaks and shows.

It holds no rules and no dialogue.
"""
