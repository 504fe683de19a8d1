"""tractor bundle: writes the project that `ask deploy` sends to AWS Lambda."""

import json
import shutil
from argparse import Namespace
from pathlib import Path

from interaction_model import FOLDER, LOCALES
from interaction_model.alexa_model import render
from skill import UserError

PACKAGES = Path(__file__).parents[2]
DEPLOY = PACKAGES / "skill" / "alexa" / "deploy"
NOT_FOR_LAMBDA = ("deploy", "serving.py", "web.py", "verify.py", "sqlite.py", "salvage.py")


def run(options: Namespace) -> None:
    folder: Path = options.folder
    try:
        if not (folder / "ask-resources.json").exists():
            _start_project(folder)
        _write_code(folder / "lambda")
        custom = folder / "skill-package" / "interactionModels" / "custom"
        custom.mkdir(parents=True, exist_ok=True)
        for locale in LOCALES:
            (custom / f"{locale}.json").write_text(render(), encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write {folder}: {error.strerror}. Name another folder.") from error
    print(f"Wrote {folder}. Run `ask deploy` in it.")


def _start_project(folder: Path) -> None:
    """The files that a host may edit. A later run leaves them alone."""
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} holds other files. Name a new or empty folder.")
    shutil.copytree(DEPLOY, folder, dirs_exist_ok=True)
    shutil.copytree(FOLDER / "icons", folder / "skill-package" / "assets")
    manifest = json.loads((FOLDER / "skill.json").read_bytes())
    publishing = manifest["manifest"]["publishingInformation"]
    publishing["locales"] = dict.fromkeys(LOCALES, *publishing["locales"].values())
    (folder / "skill-package" / "skill.json").write_text(json.dumps(manifest, indent=2) + "\n")


def _write_code(folder: Path) -> None:
    shutil.copytree(DEPLOY / "lambda", folder, dirs_exist_ok=True)
    unwanted = shutil.ignore_patterns("__pycache__", *NOT_FOR_LAMBDA)
    for package in ("game_core", "skill"):
        shutil.rmtree(folder / package, ignore_errors=True)
        shutil.copytree(PACKAGES / package, folder / package, ignore=unwanted)
