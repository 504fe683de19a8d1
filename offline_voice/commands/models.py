"""`tractor models` lists the speech models, or fetches another."""

from argparse import Namespace

from offline_voice.hearing import models
from offline_voice.home import COMMAND, settings


def run(options: Namespace) -> None:
    if options.action == "get":
        _get(options.url or models.OFFICIAL_URL, options.sha256 or models.OFFICIAL_SHA256)
    else:
        _list()


def _get(url: str, sha256: str) -> None:
    folder = models.install(url.strip(), sha256.strip().lower())
    print(f"Installed {folder.name}.")
    print(f"Run `{COMMAND} voice-check` to see which model suits your family.")


def _list() -> None:
    in_use = models.chosen(settings.load().model)
    for name, folder in models.installed().items():
        note = " (in use)" if folder == in_use else ""
        print(f"{name}{note}: {folder}")
