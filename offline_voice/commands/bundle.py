"""tractor bundle"""

import shutil
from argparse import Namespace
from pathlib import Path

import interaction_model
import skill
from offline_voice import UserError

SKILL = Path(skill.__file__).parent
SELF_HOSTING = ("web.py", "verify.py", "sqlite_adapter.py")


def run(options: Namespace) -> int:
    folder: Path = options.folder
    try:
        if not (folder / "ask-resources.json").exists():
            _start_project(folder)
        _write_code(folder / "lambda")
        _write_models(folder / "skill-package" / "interactionModels" / "custom")
    except OSError as error:
        raise UserError(f"Cannot write {folder}: {error.strerror}. Name another folder.") from error
    print(f"Wrote {folder}. Run `ask deploy` in it.")
    return 0


def _start_project(folder: Path) -> None:
    """The files that a host may edit. A later run leaves them alone."""
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} holds other files. Name a new or empty folder.")
    shutil.copytree(SKILL / "deploy", folder, dirs_exist_ok=True)
    shutil.copytree(interaction_model.FOLDER / "icons", folder / "skill-package" / "assets")
    shutil.copy(interaction_model.FOLDER / "skill.json", folder / "skill-package")


def _write_code(folder: Path) -> None:
    shutil.copytree(SKILL / "deploy" / "lambda", folder, dirs_exist_ok=True)
    unwanted = shutil.ignore_patterns("__pycache__", "deploy", *SELF_HOSTING)
    for package in ("game_core", "skill"):
        shutil.rmtree(folder / package, ignore_errors=True)
        shutil.copytree(SKILL.with_name(package), folder / package, ignore=unwanted)


def _write_models(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for locale in interaction_model.LOCALES:
        shutil.copy(interaction_model.FOLDER / f"{locale}.json", folder)
