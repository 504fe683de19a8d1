"""Kokoro-82M, which speaks both the game's lines and much of the training speech."""

import json
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from piper.phonemize_espeak import EspeakPhonemizer

from training.corpus import Audio

REPOSITORY, RATE = "onnx-community/Kokoro-82M-v1.0-ONNX", 24_000


@cache
def network(repository: str, path: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(hf_hub_download(repository, path), options)


@cache
def settings(repository: str, path: str) -> Any:
    return json.loads(Path(hf_hub_download(repository, path)).read_text(encoding="utf-8"))


@cache
def _espeak() -> EspeakPhonemizer:
    return EspeakPhonemizer()


def phonemes(text: str, voice: str) -> str:
    accent = "en" if voice.startswith("b") else "en-us"
    return " ".join("".join(sentence) for sentence in _espeak().phonemize(accent, text))


def fetch_voices(work: Path) -> Path:
    """The folder of voice files, which are published in Kokoro's npm package."""
    voices = work / "package" / "voices"
    if not voices.exists():
        work.mkdir(parents=True, exist_ok=True)
        subprocess.run("tar xzf $(npm pack -s kokoro-js@1.2.1)", shell=True, cwd=work, check=True)
    return voices


def speak(sounds: str, voice: str, voices: Path, speed: float = 1) -> Audio:
    """ "a+b" is an even blend of two voices. Below a speed of 0.9, short phrases gain a vowel."""
    vocabulary = settings(REPOSITORY, "tokenizer.json")["model"]["vocab"]
    tokens = [vocabulary[symbol] for symbol in sounds if symbol in vocabulary]
    styles = [
        np.fromfile(voices / f"{name}.bin", np.float32).reshape(-1, 1, 256)[len(tokens)]
        for name in voice.split("+")
    ]
    inputs = {
        "input_ids": np.array([[0, *tokens, 0]]),
        "style": np.mean(styles, axis=0),
        "speed": np.array([speed], np.float32),
    }
    return network(REPOSITORY, "onnx/model.onnx").run(None, inputs)[0].ravel()
