"""Builds what the game ships: its voice, sounds, tunes, paper set and Echo Show document."""
