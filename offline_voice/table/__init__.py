"""This package runs the offline game: its loop, whose turn it is to speak, and its session."""
