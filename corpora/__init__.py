"""This package builds the training data from public repositories. See docs/model.md.

`__main__` runs the steps in order. `repositories` fetches the files at pinned commits, `speech`
picks the people to train on, and `home` the noise, sounds and rooms. `clips` converts them all to
one format.

All other speakers, sounds and rooms in those repositories are left out, because the benchmarks
are measured on some of them.
"""
