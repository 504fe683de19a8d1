"""`tractor bundle` writes the project that `ask deploy` sends to AWS Lambda."""

import json
from argparse import Namespace
from collections.abc import Collection
from pathlib import Path

import interaction_model
from interaction_model import LOCALES
from interaction_model.alexa_model import render
from offline_voice.home import bundles, files
from skill import UserError

PACKAGES = Path(__file__).parents[2]
DEPLOY = PACKAGES / "skill" / "alexa" / "deploy"
NOT_FOR_LAMBDA = (
    "__pycache__",
    "deploy",
    "drafts.py",
    "salvage.py",
    "serving.py",
    "sqlite.py",
    "sqlite_files.py",
    "verify.py",
    "web.py",
)


def run(options: Namespace) -> None:
    folder: Path = options.folder
    try:
        bundles.write(folder, _code_and_models(), _templates())
    except OSError as error:
        raise UserError(
            f"Cannot write {folder}: {files.cause_of(error)}. "
            "Check its space and permissions and run this again, or name another folder."
        ) from error
    print(f"Wrote {folder}. Run `ask deploy` in it.")


def _code_and_models() -> dict[str, bytes]:
    """Returns the files that every run brings up to date, by their paths in the bundle."""
    contents = _read_tree(DEPLOY / "lambda", "lambda")
    for package in ("game_core", "skill"):
        contents |= _read_tree(PACKAGES / package, f"lambda/{package}", leave_out=NOT_FOR_LAMBDA)
    model = render().encode()
    for locale in LOCALES:
        contents[f"skill-package/interactionModels/custom/{locale}.json"] = model
    return contents


def _templates() -> dict[str, bytes]:
    """Returns the files that a host may edit, by their paths in the bundle."""
    contents = _read_tree(DEPLOY, ".", leave_out=["lambda"])
    contents |= _read_tree(interaction_model.FOLDER / "icons", "skill-package/assets")
    contents["skill-package/skill.json"] = _skill_manifest().encode()
    return contents


def _skill_manifest() -> str:
    """Returns the skill's manifest, with its one store listing repeated for every locale."""
    manifest = json.loads((interaction_model.FOLDER / "skill.json").read_bytes())
    publishing = manifest["manifest"]["publishingInformation"]
    [listing] = publishing["locales"].values()
    publishing["locales"] = dict.fromkeys(LOCALES, listing)
    return json.dumps(manifest, indent=2) + "\n"


def _read_tree(source: Path, destination: str, leave_out: Collection[str] = ()) -> dict[str, bytes]:
    """Reads the files under `source`, and names each by the path that it gets in the bundle."""
    contents = {}
    for path in sorted(source.rglob("*")):
        relative = path.relative_to(source)
        if path.is_file() and set(relative.parts).isdisjoint(leave_out):
            contents[(destination / relative).as_posix()] = path.read_bytes()
    return contents
