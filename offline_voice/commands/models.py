"""`tractor models` lists the speech models, or fetches another."""

from argparse import Namespace
from pathlib import Path

from offline_voice.hearing import models
from offline_voice.hearing.moonshine import files, loading
from offline_voice.home import COMMAND, settings
from skill import UserError


def run(options: Namespace) -> None:
    wants_moonshine = options.action == "get" and options.name == files.NAME
    if wants_moonshine and (options.url or options.sha256):
        raise UserError("--url and --sha256 are for a Vosk model. For Moonshine, use --from.")
    if options.folder and not wants_moonshine:
        raise UserError(f"--from is for Moonshine: {COMMAND} models get moonshine --from FOLDER")

    if wants_moonshine:
        _get_moonshine(options.folder)
    elif options.action == "get":
        _get(options.url or models.OFFICIAL_URL, options.sha256 or models.OFFICIAL_SHA256)
    else:
        _list()


def _get_moonshine(folder: Path | None) -> None:
    loading.check_the_packages()
    if folder:
        files.copy_from(folder)
    else:
        files.fetch()
    print("Moonshine is installed. It helps the game to follow a grown-up's sentences.")


def _get(url: str, sha256: str) -> None:
    folder = models.install(url.strip(), sha256.strip().lower())
    print(f"Installed {folder.name}.")
    print(f"Run `{COMMAND} voice-check` to see which model suits your family.")


def _list() -> None:
    in_use = models.chosen(settings.load().model)
    for name, folder in models.installed().items():
        note = " (in use)" if folder == in_use else ""
        print(f"{name}{note}: {folder}")
    if files.are_ready():
        print(f"{files.NAME} (for grown-ups' sentences): {files.folder()}")
