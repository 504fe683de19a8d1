"""Devices, mixing, filters and the echo canceller. It knows nothing of the game."""
