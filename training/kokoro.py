"""The synthesiser Kokoro-82M speaks both the game's lines and much of the training speech.

`assets` imports this module, so it must not load the corpus or PyTorch.
"""

import subprocess
from functools import cache
from pathlib import Path

import numpy as np
from piper.phonemize_espeak import EspeakPhonemizer

from offline_voice.sound.audio import Audio
from training.hugging_face import KOKORO, load_json, load_onnx

RATE = 24_000
STYLE_WIDTH = 256
PADDING_TOKEN = 0


@cache
def _espeak() -> EspeakPhonemizer:
    return EspeakPhonemizer()


def phonemes(text: str, voice: str) -> str:
    """Transcribes a text into IPA with eSpeak NG, in the voice's accent."""
    is_british = voice.startswith("b")  # Kokoro's voices are named like "bf_emma" and "af_heart".
    sentences = _espeak().phonemize("en" if is_british else "en-us", text)
    return " ".join("".join(sentence) for sentence in sentences)


def fetch_voices(work: Path) -> Path:
    """Returns the folder of voice files. The first call fetches them from Kokoro's npm package."""
    folder = work / "package" / "voices"
    if not folder.exists():
        work.mkdir(parents=True, exist_ok=True)
        subprocess.run("tar xzf $(npm pack -s kokoro-js@1.2.1)", shell=True, cwd=work, check=True)
    return folder


def speak(ipa: str, voice: str, voices_folder: Path, speed: float = 1) -> Audio:
    """Synthesises phonemes, at `RATE`. The voice "a+b" is an even blend of two voices.

    Below a speed of 0.9, short phrases gain a vowel.
    """
    vocabulary = load_json(KOKORO, "tokenizer.json")["model"]["vocab"]
    tokens = [vocabulary[symbol] for symbol in ipa if symbol in vocabulary]
    styles = [_style(voices_folder / f"{name}.bin", len(tokens)) for name in voice.split("+")]
    inputs = {
        "input_ids": np.array([[PADDING_TOKEN, *tokens, PADDING_TOKEN]]),
        "style": np.mean(styles, axis=0),
        "speed": np.array([speed], np.float32),
    }
    outputs = load_onnx(KOKORO, "onnx/model.onnx").run(None, inputs)
    return outputs[0].ravel()


def _style(voice_file: Path, token_count: int) -> np.ndarray:
    """Returns a voice's style vector. Its file has one for each length of input."""
    styles = np.fromfile(voice_file, np.float32).reshape(-1, 1, STYLE_WIDTH)
    return styles[token_count]
