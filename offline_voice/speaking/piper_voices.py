"""This module fetches and finds the optional Piper voices, which can say any name."""

import importlib.util
import logging
from pathlib import Path
from typing import NamedTuple

from offline_voice.home import COMMAND, data_folder
from offline_voice.home.settings import RECORDED_VOICE
from skill import UserError


class PiperDownload(NamedTuple):
    """A Piper voice is two files: a network, and its configuration with `.json` after the name."""

    place: str  # This is the network's address, relative to `SOURCE`.
    network_sha256: str
    config_sha256: str


SOURCE = "https://huggingface.co/rhasspy/piper-voices/resolve/main/en"
VOICES = {
    "ljspeech": PiperDownload(
        "en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
        "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
        "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    ),
    "cori": PiperDownload(
        "en_GB/cori/high/en_GB-cori-high.onnx",
        "470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903",
        "9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec",
    ),
}

log = logging.getLogger(__name__)


def install(name: str) -> None:
    """Fetches whichever of the voice's files are missing. It never replaces a file."""
    from offline_voice.home.downloads import download

    if not _has_piper():
        raise UserError(
            "That voice needs the piper extra. In the project's folder, run: "
            'python3 -m pip --python .venv install -e ".[piper]"'
        )
    voice = VOICES[name]
    # The network comes last, since a voice counts as installed once its network is there.
    download(f"{SOURCE}/{voice.place}.json", voice.config_sha256, _folder())
    download(f"{SOURCE}/{voice.place}", voice.network_sha256, _folder())


def engine_voice(name: str) -> str:
    """Returns what the engine is to load: the path of a Piper voice, or any other voice's name."""
    if name not in VOICES:
        return name
    network = _folder() / Path(VOICES[name].place).name
    if _has_piper() and network.exists():
        return str(network)
    log.warning(
        f"The voice is missing, so I use the default. Run: {COMMAND} settings --voice {name}"
    )
    return RECORDED_VOICE


def _folder() -> Path:
    return data_folder() / "voices"


def _has_piper() -> bool:
    return importlib.util.find_spec("piper") is not None
