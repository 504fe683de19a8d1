"""These functions load a speech synthesiser's files from Hugging Face, once in each process."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime
from huggingface_hub import hf_hub_download


@cache
def load_onnx(repository: str, path: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Each core has a process of its own.
    return onnxruntime.InferenceSession(hf_hub_download(repository, path), options)


@cache
def load_json(repository: str, path: str) -> Any:
    file = Path(hf_hub_download(repository, path))
    return json.loads(file.read_text(encoding="utf-8"))
