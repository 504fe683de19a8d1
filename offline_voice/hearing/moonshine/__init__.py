"""Moonshine is a second recogniser, which follows a grown-up's sentence far better than Vosk.

`files` fetches it, `loading` loads it beside the game, and `network` runs it. The game can do
without it.
"""
