"""Moonshine's files live in the user's cache, where they serve every data folder."""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

import platformdirs

from offline_voice.home import files
from skill import UserError

NAME = "moonshine"
REVISION = "b1e9b6aae3c3c7298f10c3798393fdf38e8fbbad"
SOURCE = f"https://huggingface.co/onnx-community/moonshine-base-ONNX/resolve/{REVISION}"


class ModelFile(NamedTuple):
    """This is one of the model's files, as it is published."""

    place: str  # This is its address, relative to `SOURCE`.
    sha256: str

    @property
    def name(self) -> str:
        return Path(self.place).name


ENCODER = ModelFile(
    "onnx/encoder_model_quantized.onnx",
    "1dd9ab0a7f987113d30affcba5a068d11c8f90fa0223caa3e491ade431ad9751",
)
DECODER = ModelFile(
    "onnx/decoder_model_merged_quantized.onnx",
    "cc9f3cd6698a369c6008b41aa60aa3fb3322e7f03c9bdf19d8e6b7200afca4f3",
)
TOKENIZER = ModelFile(
    "tokenizer.json", "7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f"
)
FILES = (ENCODER, DECODER, TOKENIZER)
FAST_DECODER = "fast_decoder.onnx"  # This one is made here, from the published decoder.


def folder() -> Path:
    return platformdirs.user_cache_path("tractor-ride") / f"{NAME}-base-{REVISION[:8]}"


def are_ready() -> bool:
    needed = (ENCODER.name, FAST_DECODER, TOKENIZER.name)
    return all(os.path.isfile(folder() / name) for name in needed)


def fetch() -> None:
    """Downloads whichever files are missing."""
    from offline_voice.home.downloads import download  # It is slow to import, and seldom needed.

    for file in FILES:
        download(f"{SOURCE}/{file.place}", file.sha256, folder())
    _write_the_fast_decoder()


def copy_from(source: Path) -> None:
    """Takes the files from anywhere in a folder, such as a clone or another computer's cache."""
    originals = [_find(file, source) for file in FILES]
    for original in originals:
        _write(original.name, original.read_bytes())
    _write_the_fast_decoder()


def _find(file: ModelFile, source: Path) -> Path:
    with contextlib.suppress(OSError):
        for path in source.rglob(file.name):
            if files.sha256_of(path.resolve()) == file.sha256:
                return path
    raise UserError(
        f"{source} has no readable {file.name} with the right checksum. "
        f"Put this file there: {SOURCE}/{file.place}"
    )


def _write_the_fast_decoder() -> None:
    from offline_voice.hearing.moonshine import speed_up  # It is slow to import.

    _write(FAST_DECODER, speed_up.with_an_integer_output_layer(folder() / DECODER.name))


def _write(name: str, content: bytes) -> None:
    try:
        folder().mkdir(parents=True, exist_ok=True)
        files.replace(folder() / name, content)
    except OSError as error:
        raise UserError(
            f"Cannot write to {folder()}: {files.cause_of(error)}. It needs 110 MB of free space."
        ) from error
