"""This module names the models on Hugging Face, and loads their files once in each process."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import onnxruntime
from huggingface_hub import hf_hub_download


class Model(NamedTuple):
    """A model is always loaded at one revision, so that its output never changes."""

    repository: str
    revision: str


KOKORO = Model("onnx-community/Kokoro-82M-v1.0-ONNX", "1939ad2a8e416c0acfeecc08a694d14ef25f2231")
PIPER = Model("rhasspy/piper-voices", "787e2bde51f316fdd6727dbe37b765f37c766413")
WHISPER = Model("openai/whisper-small", "973afd24965f72e36ca33b3055d56a652f456b4d")


@cache
def load_onnx(model: Model, path: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Each core has a process of its own.
    return onnxruntime.InferenceSession(_download(model, path), options)


@cache
def load_json(model: Model, path: str) -> Any:
    return json.loads(_download(model, path).read_text(encoding="utf-8"))


def _download(model: Model, path: str) -> Path:
    return Path(hf_hub_download(model.repository, path, revision=model.revision))
