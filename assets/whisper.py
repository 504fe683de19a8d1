"""Has Whisper listen to lines, and says which of their words it missed."""

import difflib
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import soxr
import transformers

from offline_voice.sound.audio import HEARING_RATE, SPEAKING_RATE, Audio, silence
from training import kokoro

MODEL = "openai/whisper-small"
PASSAGE_SECONDS = 24  # Whisper takes as long for one word as for 30 seconds.
GAP = silence(0.6, SPEAKING_RATE)
NUMBERS = dict(zip("123456", ("one", "two", "three", "four", "five", "six"), strict=True))


@cache
def _whisper() -> Any:
    transformers.logging.set_verbosity_error()
    return transformers.pipeline("automatic-speech-recognition", MODEL)


def words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


@cache
def _sound_of(word: str) -> str:
    """So that another spelling, such as "role" for "roll", is no mishearing."""
    return re.sub("[\u02c8\u02cc\u02d0 ]", "", kokoro.phonemes(NUMBERS.get(word, word), "af"))


def _passages(audio: Sequence[Audio], seed: int) -> Iterator[list[int]]:
    """Shuffled, so that a line's neighbours give no help."""
    passage, length = [], 0
    for index in np.random.default_rng(seed).permutation(len(audio)).tolist():
        passage.append(index)
        length += len(audio[index]) + len(GAP)
        if length > PASSAGE_SECONDS * SPEAKING_RATE:
            yield passage
            passage, length = [], 0
    if passage:
        yield passage


def missed_words(texts: Sequence[str], audio: Sequence[Audio], seed: int) -> list[list[str]]:
    missed: list[list[str]] = [[] for _ in texts]
    for passage in _passages(audio, seed):
        joined = np.concatenate([piece for index in passage for piece in (GAP, audio[index])])
        options = {"language": "en", "num_beams": 1, "max_new_tokens": 200}
        speech = soxr.resample(joined, SPEAKING_RATE, HEARING_RATE)
        heard = words(_whisper()(speech, generate_kwargs=options)["text"])
        said = [(index, word) for index in passage for word in words(texts[index])]
        sounds = [_sound_of(word) for _, word in said], [_sound_of(word) for word in heard]
        blocks = difflib.SequenceMatcher(None, *sounds, autojunk=False).get_matching_blocks()
        right = {block.a + step for block in blocks for step in range(block.size)}
        for place, (index, word) in enumerate(said):
            if place not in right:
                missed[index].append(word)
    return missed
