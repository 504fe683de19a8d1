"""Whisper transcribes recorded lines here, to show which of their words are not intelligible."""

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
from training.hugging_face import WHISPER

PASSAGE_SECONDS = 24  # Lines are joined, since Whisper takes as long for a word as for 30 seconds.
GAP = silence(0.6, SPEAKING_RATE)  # It comes before each line of a passage.
NUMBER_WORDS = {"1": "one", "2": "two", "3": "three", "4": "four", "5": "five", "6": "six"}
STRESS_LENGTH_AND_SPACE = re.compile("[\u02c8\u02cc\u02d0 ]")  # These are marks in IPA.
AMERICAN_VOICE = "af"


def words(text: str) -> list[str]:
    """Splits a text into words in lower case, without its punctuation."""
    return re.findall(r"[\w']+", text.lower())


def missed_words(texts: Sequence[str], audio: Sequence[Audio], seed: int) -> list[list[str]]:
    """Returns, for each text, the words that Whisper doesn't hear in its audio.

    The seed shuffles the lines, so that a line's neighbours give no help.
    """
    missed: list[list[str]] = [[] for _ in texts]
    for passage in _shuffled_passages(audio, seed):
        heard = words(_transcribe([audio[line] for line in passage]))
        said = [(line, word) for line in passage for word in words(texts[line])]
        matched = _matched_positions([word for _, word in said], heard)
        for position, (line, word) in enumerate(said):
            if position not in matched:
                missed[line].append(word)
    return missed


def _shuffled_passages(audio: Sequence[Audio], seed: int) -> Iterator[list[int]]:
    """Yields the lines' indices in groups, each of which lasts a little over `PASSAGE_SECONDS`."""
    passage = []
    samples = 0
    for line in np.random.default_rng(seed).permutation(len(audio)).tolist():
        passage.append(line)
        samples += len(GAP) + len(audio[line])
        if samples > PASSAGE_SECONDS * SPEAKING_RATE:
            yield passage
            passage = []
            samples = 0
    if passage:
        yield passage


@cache
def _pipeline() -> Any:
    transformers.logging.set_verbosity_error()
    return transformers.pipeline(
        "automatic-speech-recognition", WHISPER.repository, revision=WHISPER.revision
    )


def _transcribe(lines: list[Audio]) -> str:
    """Joins the lines into one passage, and transcribes it by greedy decoding."""
    joined = np.concatenate([piece for line in lines for piece in (GAP, line)])
    speech = soxr.resample(joined, SPEAKING_RATE, HEARING_RATE)
    options = {"language": "en", "num_beams": 1, "max_new_tokens": 200}
    return _pipeline()(speech, generate_kwargs=options)["text"]


def _matched_positions(said: list[str], heard: list[str]) -> set[int]:
    """Aligns the two lists by sound, and returns the positions in `said` that were heard."""
    matcher = difflib.SequenceMatcher(
        a=[_pronunciation(word) for word in said],
        b=[_pronunciation(word) for word in heard],
        autojunk=False,
    )
    positions: set[int] = set()
    for block in matcher.get_matching_blocks():
        positions.update(range(block.a, block.a + block.size))
    return positions


@cache
def _pronunciation(word: str) -> str:
    """Returns a word's phonemes, so that another spelling, as "role" for "roll", is no mistake."""
    ipa = kokoro.phonemes(NUMBER_WORDS.get(word, word), AMERICAN_VOICE)
    return STRESS_LENGTH_AND_SPACE.sub("", ipa)
