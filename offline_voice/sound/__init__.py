"""This package holds the devices, the filters and the echo canceller.

It knows nothing of the game. Start reading at `system`.
"""
