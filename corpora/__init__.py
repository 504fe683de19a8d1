"""This package builds the data for training and benchmarks from public repositories.

`__main__` runs the steps in order, and `repositories` fetches the files at pinned commits. `speech`
and `narration` pick the people to train on, and `home` the noise, sounds and rooms.
`benchmark_sets` takes other people, sounds and rooms to measure with. `clips` converts them all to
one format. docs/model.md describes the result.
"""

from pathlib import Path

DATA = Path("build/data")
