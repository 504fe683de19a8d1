"""A bundle is the folder that `ask deploy` sends to AWS Lambda. This module writes one safely.

A bundle's inventory marks the folder as the game's own, and lists each file that the game wrote
there. Nothing else in the folder is replaced or deleted. The steps come in such an order that a
run may be cut short anywhere, and the next run finishes the job.
"""

import json
import os
import shutil
import zlib
from collections.abc import Mapping
from pathlib import Path

from offline_voice.home import files
from skill import UserError
from skill.saves import drafts

INVENTORY_FILE = ".tractor-ride-bundle.json"
# Releases up to 2.2.1 wrote no inventory, so this one stands in for theirs. It never changes.
EARLY_INVENTORY = Path(__file__).with_name("early_bundles.json")

# This maps a file's path in the bundle to the checksums of the versions that may be there.
Inventory = dict[str, list[str]]
# This maps a file's path in the bundle to its content.
Contents = Mapping[str, bytes]


def write(folder: Path, generated: Contents, templates: Contents) -> None:
    """Makes or upgrades a bundle. Raises `UserError` before it would touch anybody else's file.

    The `generated` files are brought up to date. The `templates` are the host's to edit, so they
    are written only where they are missing.
    """
    old_inventory = _claim(folder)
    for name in generated:
        _refuse_a_hosts_file(folder, name, old_inventory)

    _delete_drafts(folder, [*generated, *templates])
    for name in old_inventory.keys() - generated.keys():
        _delete_if_unedited(folder, name, old_inventory[name])

    # A file is listed before it is written. Until then, its old version may still be there.
    new_inventory = {name: [_checksum(content)] for name, content in generated.items()}
    both = {name: new + old_inventory.get(name, []) for name, new in new_inventory.items()}
    _write_inventory(folder, both)
    for name, content in templates.items():
        if _is_missing_or_cut_short(folder / name, content):
            _write_file(folder / name, content)
    for name, content in generated.items():
        _write_file(folder / name, content)
    _write_inventory(folder, new_inventory)


def _claim(folder: Path) -> Inventory:
    """Returns the inventory of a bundle, or marks a new or empty folder as one."""
    if drafts.is_regular_file(folder / INVENTORY_FILE):
        return _read_inventory(folder / INVENTORY_FILE)
    if _is_an_early_bundle(folder):
        return _read_inventory(EARLY_INVENTORY)
    if folder.exists() and any(folder.iterdir()):
        raise UserError(
            f"{folder} holds other files, and is not a Tractor Ride bundle. "
            "Name a new or empty folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / INVENTORY_FILE).touch()  # An empty file can't be cut short.
    return {}


def _is_an_early_bundle(folder: Path) -> bool:
    """Knows a bundle with no inventory by its code or, if it was cut short, by its templates."""

    def holds(name: str, text: bytes) -> bool:
        return drafts.is_regular_file(folder / name) and text in (folder / name).read_bytes()

    if holds("lambda/skill/aws_lambda.py", b'os.environ["TRACTOR_TABLE"]'):
        return True
    names_our_handler = holds("ask-resources.json", b'"skill.aws_lambda.handler"')
    has_our_stack = holds("infrastructure/cfn-deployer/skill-stack.json", b'"Tractor Ride: ')
    return names_our_handler and has_our_stack


def _read_inventory(path: Path) -> Inventory:
    try:
        stored = json.loads(path.read_bytes() or "{}")
        return {name: list(checksums) for name, checksums in stored.items()}
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(f"{path} is damaged. Restore it, or name a new folder.") from error


def _write_inventory(folder: Path, inventory: Inventory) -> None:
    text = json.dumps(inventory, indent=1, sort_keys=True)
    files.replace(folder / INVENTORY_FILE, f"{text}\n".encode())


def _refuse_a_hosts_file(folder: Path, name: str, inventory: Inventory) -> None:
    def is_ours(path: Path) -> bool:
        return name in inventory and _is_a_file_inside(folder, name)

    files.refuse_unless_ours(folder / name, is_ours, "The skill needs that name, so move it.")


def _is_a_file_inside(folder: Path, name: str) -> bool:
    """Returns whether this is a regular file, with no link on the way to it from `folder`."""
    path = folder.resolve() / name
    return path.is_file() and path.resolve() == path


def _delete_drafts(folder: Path, names: list[str]) -> None:
    """Deletes the drafts that a killed run left, which would otherwise be deployed."""
    for parent in {folder} | {(folder / name).parent for name in names}:
        for draft_folder in drafts.left_in(parent):
            shutil.rmtree(draft_folder)


def _delete_if_unedited(folder: Path, name: str, checksums: list[str]) -> None:
    path = folder / name
    if _is_a_file_inside(folder, name) and _checksum(path.read_bytes()) in checksums:
        path.unlink()


def _is_missing_or_cut_short(path: Path, content: bytes) -> bool:
    """Returns whether a template must be written. Early releases could leave a part of one."""
    if not drafts.is_regular_file(path):
        return not os.path.lexists(path)
    found = path.read_bytes()
    return content.startswith(found) and found.rstrip() != content.rstrip()


def _write_file(path: Path, content: bytes) -> None:
    is_up_to_date = path.exists() and path.read_bytes() == content
    if not is_up_to_date:
        path.parent.mkdir(parents=True, exist_ok=True)
        files.replace(path, content)


def _checksum(content: bytes) -> str:
    """Returns the CRC-32, which is the same with either kind of line ending."""
    with_unix_line_endings = content.replace(b"\r\n", b"\n")
    return f"{zlib.crc32(with_unix_line_endings):08x}"
