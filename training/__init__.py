"""This package is the recipe that rebuilds the built-in speech model. See docs/model.md.

`__main__` runs the stages in order, and is the place to start reading. The real recordings come
from the package `corpora`.

- Speech: `corpus` lists the real recordings, and `synthesise` speaks what `script` writes.
  `align` then finds each phone in them.
- Data augmentation: `manners` changes the voices, and `pieces` cuts them up. `surroundings` adds
  `rooms`, `noise` and `microphones`, and `examples` turns the result into `features`.
- The acoustic model: `train` fits the `network` to the `objective`. `export` writes it for Vosk,
  with the `graph` of the words in `lexicon`.
- The voice activity detector: `detector` fine-tunes it.
- The listener's weights: `heldout` writes the speech that was kept out of training, `scenes` mixes
  it, and `weighing` fits the weights.
- Taught words: `embedder` trains the word embedder on `word_pairs`, and `own_words` fits their
  weights on `repeats`.

A frame is 10 ms of audio, unless a module says otherwise. Audio at unit level has a standard
deviation of 1. The recipe's own random draws are seeded, so their order is part of the result.
"""

import offline_voice  # noqa: F401  It turns ONNX Runtime's telemetry off.
