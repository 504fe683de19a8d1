"""This package builds what the game ships, with one command for each kind of thing.

`voice`, `sounds` and `tunes` write the recordings. `paper` and `echo_show` turn the board's art
into the paper set and the Echo Show's document. The other modules serve those five.
"""
