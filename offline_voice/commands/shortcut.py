"""`tractor shortcut` puts an icon that starts the game on the desktop and in the start menu."""

import sys
from argparse import Namespace
from pathlib import Path

import pyshortcuts

from offline_voice.home import files
from offline_voice.screens import LABELS, STATIC
from skill import UserError
from skill.saves import drafts

ARGUMENTS = "-m offline_voice play --open"
TITLE = LABELS["board"]["title"]
ICONS = {"win32": "icon.ico", "darwin": "icon.icns"}


def run(options: Namespace) -> None:
    folders = pyshortcuts.get_folders()
    name = f"{pyshortcuts.fix_filename(TITLE)}.{pyshortcuts.scut_ext}"
    shortcuts = [Path(folders.desktop, name)]
    if folders.startmenu:  # macOS has none.
        shortcuts.append(Path(folders.startmenu, name))
    try:
        for shortcut in shortcuts:
            files.refuse_unless_ours(shortcut, _starts_the_game, "Rename it, and try again.")
        for shortcut in shortcuts:
            _write(shortcut)
    except OSError as error:
        cause = files.cause_of(error)
        raise UserError(f"Cannot write {shortcut}: {cause}. Check its folder.") from error
    print(f"There is now a tractor in {folders.desktop}. Double-click it to play.")


def _starts_the_game(shortcut: Path) -> bool:
    """Returns whether a shortcut holds our command line, in the form that its system uses."""
    file = shortcut
    if shortcut.suffix == ".app":
        file = shortcut / "Contents" / "Resources" / "document.wflow"
        command_line = f"{ARGUMENTS} &gt;".encode()
    elif shortcut.suffix == ".lnk":
        command_line = ARGUMENTS.encode("utf-16-le")
    else:
        command_line = f"{ARGUMENTS}\n".encode()
    return drafts.is_regular_file(file) and command_line in file.read_bytes()


def _write(shortcut: Path) -> None:
    """Has the library make the shortcut as a draft, and then moves it into place."""
    shortcut.parent.mkdir(parents=True, exist_ok=True)
    with drafts.folder_in(shortcut.parent) as draft_folder:
        pyshortcuts.make_shortcut(
            ARGUMENTS,
            name=TITLE,
            description=LABELS["terminal"]["summary"],
            icon=str(STATIC / ICONS.get(sys.platform, "icon.png")),
            executable=_python(),
            terminal=False,
            folder=draft_folder.as_posix(),
            startmenu=False,
        )
        if shortcut.is_dir():  # On macOS it is a folder, and a rename can't replace one.
            shortcut.rename(draft_folder / "old")
        (draft_folder / shortcut.name).replace(shortcut)


def _python() -> str:
    """Returns the program that the shortcut runs."""
    if sys.platform == "win32":
        # This one opens no console. On Windows the library adds the quotes itself.
        return str(Path(sys.executable).with_name("pythonw.exe"))
    return f'"{sys.executable}"'
