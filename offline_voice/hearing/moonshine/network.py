"""This module runs Moonshine, an encoder-decoder transformer, with ONNX Runtime."""

import contextlib
import ctypes
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import onnxruntime
from tokenizers import Tokenizer

from offline_voice.hearing.moonshine import files
from offline_voice.sound.audio import Audio

START_TOKEN = 1
END_TOKEN = 2
MOST_TOKENS_PER_SECOND = 6.5  # Without a limit, the decoder may repeat itself for ever.
PEAK_AMPLITUDE = 0.5
ATTENTION_HEADS = 8
HEAD_WIDTH = 52
_ERRORS_ONLY = 3  # This is a log level.

Tensor = npt.NDArray[np.float32]
# The decoder's attention keys and values for what it has seen so far, by their input names.
KeyValueCache = dict[str, Tensor]


class Transcript(NamedTuple):
    """A transcript is the text that Moonshine hears, with capitals and punctuation."""

    text: str
    log_likelihood: float  # This is of its words, without the punctuation at its end.


class Moonshine:
    """Moonshine transcribes an utterance, and can say how likely any other text is for it."""

    def __init__(self, folder: Path) -> None:
        self._decoder = _session(folder / files.FAST_DECODER)
        self._encoder = _session(folder / files.ENCODER.name)
        self._tokenizer = Tokenizer.from_file(str(folder / files.TOKENIZER.name))
        nothing = np.zeros((1, ATTENTION_HEADS, 0, HEAD_WIDTH), np.float32)
        names = [tensor.name for tensor in self._decoder.get_inputs()]
        self._empty_cache = {name: nothing for name in names if name.startswith("past")}
        _hand_back_free_memory()

    def encode(self, audio: Audio) -> Tensor:
        """Returns the encoder's output for an utterance, which the other two methods take."""
        scaled = audio * np.float32(PEAK_AMPLITUDE / np.abs(audio).max())
        [encoded] = self._encoder.run(None, {"input_values": scaled[np.newaxis]})
        return np.asarray(encoded)

    def transcribe(self, encoded: Tensor, seconds: float) -> Transcript:
        """Decodes greedily, which is to take the likeliest token at each step."""
        tokens = [START_TOKEN]
        cache = None
        log_likelihood = 0.0
        words_log_likelihood = -math.inf
        for _ in range(math.ceil(MOST_TOKENS_PER_SECOND * seconds)):
            [log_probabilities], cache = self._step(encoded, tokens[-1:], cache)
            if len(tokens) == 1:  # Left to itself, it often gives no text for a short word.
                log_probabilities[END_TOKEN] = -np.inf
            token = int(log_probabilities.argmax())
            if token == END_TOKEN:
                break
            tokens.append(token)
            log_likelihood += float(log_probabilities[token])
            if any(map(str.isalnum, self._tokenizer.decode([token]))):
                words_log_likelihood = log_likelihood
        return Transcript(self._tokenizer.decode(tokens), words_log_likelihood)

    def log_likelihood(self, encoded: Tensor, text: str) -> float:
        """Returns how likely the utterance is to begin with exactly this text."""
        tokens = self._tokenizer.encode(text).ids  # They begin with the start token.
        log_probabilities, _ = self._step(encoded, tokens[:-1], cache=None)
        positions = np.arange(len(tokens) - 1)
        return float(log_probabilities[positions, tokens[1:]].sum())

    def _step(
        self, encoded: Tensor, tokens: list[int], cache: KeyValueCache | None
    ) -> tuple[Tensor, KeyValueCache]:
        """Returns the log probability of each token that may follow each of these, and a cache."""
        inputs = {
            "input_ids": np.array([tokens], np.int64),
            "encoder_hidden_states": encoded,
            "use_cache_branch": np.array([cache is not None]),
        }
        logits, *keys_and_values = self._decoder.run(None, inputs | (cache or self._empty_cache))
        # The outputs come in the same order as the inputs that they become.
        new_cache = dict(zip(self._empty_cache, keys_and_values, strict=True))
        if cache:  # The encoder's keys and values are worked out at the first step alone.
            new_cache |= {name: tensor for name, tensor in cache.items() if "encoder" in name}
        return _log_softmax(logits[0]), new_cache


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # More threads would spin, and load a Pi for little gain.
    options.enable_cpu_mem_arena = False  # An arena would keep the longest utterance's memory.
    options.log_severity_level = _ERRORS_ONLY
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _hand_back_free_memory() -> None:
    """Linux's C library would keep the 45 MB that loading has freed. No other system has this."""
    with contextlib.suppress(OSError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)


def _log_softmax(logits: Tensor) -> Tensor:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))
