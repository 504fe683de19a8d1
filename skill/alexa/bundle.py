"""Writes the project that `ask deploy` sends to AWS Lambda."""

import json
import shutil
from pathlib import Path

from skill import UserError

DEPLOY = Path(__file__).with_name("deploy")
PACKAGES = Path(__file__).parents[2]
NOT_FOR_LAMBDA = ("deploy", "bundle.py", "serve.py", "web.py", "verify.py", "sqlite.py")


def bundle(folder: Path, listing: Path, models: dict[str, str]) -> None:
    """`listing` holds the manifest and its icons, and `models` each locale's interaction model."""
    try:
        if not (folder / "ask-resources.json").exists():
            _start_project(folder, listing, list(models))
        _write_code(folder / "lambda")
        custom = folder / "skill-package" / "interactionModels" / "custom"
        custom.mkdir(parents=True, exist_ok=True)
        for locale, model in models.items():
            (custom / f"{locale}.json").write_text(model, encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write {folder}: {error.strerror}. Name another folder.") from error


def _start_project(folder: Path, listing: Path, locales: list[str]) -> None:
    """The files that a host may edit. A later run leaves them alone."""
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} holds other files. Name a new or empty folder.")
    shutil.copytree(DEPLOY, folder, dirs_exist_ok=True)
    shutil.copytree(listing / "icons", folder / "skill-package" / "assets")
    manifest = json.loads((listing / "skill.json").read_bytes())
    publishing = manifest["manifest"]["publishingInformation"]
    publishing["locales"] = dict.fromkeys(locales, *publishing["locales"].values())
    (folder / "skill-package" / "skill.json").write_text(json.dumps(manifest, indent=2) + "\n")


def _write_code(folder: Path) -> None:
    shutil.copytree(DEPLOY / "lambda", folder, dirs_exist_ok=True)
    unwanted = shutil.ignore_patterns("__pycache__", *NOT_FOR_LAMBDA)
    for package in ("game_core", "skill"):
        shutil.rmtree(folder / package, ignore_errors=True)
        shutil.copytree(PACKAGES / package, folder / package, ignore=unwanted)
