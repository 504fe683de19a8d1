"""This module finds, loads and installs speech models. A model is a folder in Vosk's format."""

import contextlib
import logging
import zipfile
from pathlib import Path

import vosk

from offline_voice.home import COMMAND, data_folder, files, settings
from offline_voice.home.settings import Settings
from skill import UserError
from skill.saves import drafts

BUILT_IN = Path(__file__).parents[1] / "farm-en"
OFFICIAL_URL = "https://alphacephei.com/vosk/models/vosk-model-small-en-us-0.15.zip"
OFFICIAL_SHA256 = "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498"
_VOSK_ERRORS_ONLY = -2  # This is a log level.

log = logging.getLogger(__name__)


def installed() -> dict[str, Path]:
    """Returns each model's folder by its name, with the built-in model first."""
    found = {BUILT_IN.name: BUILT_IN}
    for folder in drafts.entries(_models_folder()):
        if _takes_grammars(folder):
            found[folder.name] = folder
    return found


def chosen(name: str | None) -> Path:
    """Returns the folder of the model that the settings name, or else of the built-in one."""
    if not name:
        return BUILT_IN
    folder = installed().get(name)
    if folder is None:
        log.warning(f"The model {name} is gone, so I use the built-in one. See `{COMMAND} models`.")
        return BUILT_IN
    return folder


def load(folder: Path) -> vosk.Model:
    if not _takes_grammars(folder):
        raise UserError(
            f"{folder} is not a Vosk model that takes a grammar: it has no graph/HCLr.fst. "
            "Name the unpacked folder of a small model, or leave out --model."
        )
    vosk.SetLogLevel(_VOSK_ERRORS_ONLY)
    try:
        with contextlib.chdir(folder):  # On Windows, Vosk can't open a path such as C:\Users\José.
            return vosk.Model(".")
    except Exception as error:  # Vosk raises nothing more specific.
        raise UserError(
            f"The model in {folder} is damaged. Delete it and fetch it again."
        ) from error


def in_use(given: Path | None, remembered: Settings | None = None) -> vosk.Model:
    """Loads the model that was `given` with --model, or else the one that the settings name."""
    if given:
        return load(given)
    remembered = remembered or settings.load()
    return load(chosen(remembered.model))


def install(url: str, sha256: str) -> Path:
    """Fetches a zipped model, and returns its folder. It appears whole, and only if it loads."""
    target = _models_folder() / Path(url).stem
    try:
        if _takes_grammars(target):
            return target
        files.refuse_unless_ours(target, _takes_grammars, "Move or delete it, and try again.")
        _models_folder().mkdir(parents=True, exist_ok=True)
        with drafts.folder_in(_models_folder()) as draft_folder:
            unpacked = _fetch_and_unpack(url, sha256, draft_folder)
            load(unpacked)
            return unpacked.rename(target)
    except zipfile.BadZipFile as error:
        raise UserError(f"{url} is not a zipped small Vosk model. Check the address.") from error
    except OSError as error:
        raise UserError(
            f"Cannot write to {_models_folder()}: {files.cause_of(error)}. Free some space."
        ) from error


def _fetch_and_unpack(url: str, sha256: str, into: Path) -> Path:
    """Returns the folder of the model that the zip held."""
    from offline_voice.home.downloads import download  # It is slow to import, and seldom needed.

    with zipfile.ZipFile(download(url, sha256, into)) as archive:
        archive.extractall(into)
    for folder in into.iterdir():
        if _takes_grammars(folder):
            return folder
    raise zipfile.BadZipFile


def _models_folder() -> Path:
    return data_folder() / "models"


def _takes_grammars(folder: Path) -> bool:
    """Returns whether this is a model whose graph can be combined with a grammar at run time."""
    return (folder / "graph" / "HCLr.fst").is_file()
