"""The optional Piper voices, which can say any name, fetched once."""

import importlib.util
import logging
from pathlib import Path

from offline_voice.home import COMMAND, data_folder
from offline_voice.home.settings import RECORDED_VOICE
from skill import UserError

SOURCE = "https://huggingface.co/rhasspy/piper-voices/resolve/main/en"
# Each voice's place there, and the SHA-256 of its network and of its description.
VOICES = {
    "ljspeech": (
        "en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
        "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
        "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    ),
    "cori": (
        "en_GB/cori/high/en_GB-cori-high.onnx",
        "470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903",
        "9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec",
    ),
}

log = logging.getLogger(__name__)


def _path(name: str) -> Path:
    return data_folder() / "voices" / Path(VOICES[name][0]).name


def _has_piper() -> bool:
    return importlib.util.find_spec("piper") is not None


def install(name: str) -> None:
    from offline_voice.home.downloads import download

    if not _has_piper():
        raise UserError(
            "That voice needs the piper extra. In the project's folder, run: "
            'python3 -m pip --python .venv install -e ".[piper]"'
        )
    place, network, description = VOICES[name]
    download(f"{SOURCE}/{place}.json", description, _path(name).parent)
    download(f"{SOURCE}/{place}", network, _path(name).parent)


def engine_voice(name: str) -> str:
    """What the engine is to load: a Piper file, or the name of a pyttsx3 voice."""
    if name not in VOICES:
        return name
    if _has_piper() and _path(name).exists():
        return str(_path(name))
    log.warning(
        f"The voice is missing, so I use the default. Run: {COMMAND} settings --voice {name}"
    )
    return RECORDED_VOICE
