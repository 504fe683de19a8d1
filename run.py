"""This script installs Tractor Ride into .venv, once, and runs it.

python3 run.py            plays
python3 run.py test       runs the tests
python3 run.py doctor     or any other `tractor` command
"""

import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
ENVIRONMENT = PROJECT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
GENERAL_OPTIONS = ("-h", "--help", "--version")  # Any other option is for `play`.
SET_UP_FAILED = """Setting up failed. The message above says why. If it mentions:
  a connection or a time-out: check the internet, and try again
  no module pip, or no option --python: install pip 22.3 or newer
  no matching distribution, or a build: this needs a 64-bit system, and perhaps an older Python
  space or permission: move the folder to where you can write, with 400 MB free"""


def install(extras: str) -> None:
    """Installs the project into .venv, with extras such as "[test]", unless it is there already.

    A stamp file records the project's path and pyproject.toml. If either changes, it installs anew.
    """
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = bytes(PROJECT) + (PROJECT / "pyproject.toml").read_bytes()
    is_up_to_date = PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted
    if is_up_to_date:
        return
    print("Setting up. This needs the internet, and takes a minute or two.", file=sys.stderr)
    # The environment gets no pip of its own, because Debian's Python can't put one inside it.
    venv.create(ENVIRONMENT, symlinks=os.name != "nt")
    pip = [sys.executable, "-m", "pip", "--python", str(PYTHON), "install", "--quiet"]
    pip.append("--prefer-binary")  # An older wheel is better than a newer need for a compiler.
    status = subprocess.call([*pip, "--editable", f".{extras}"], cwd=PROJECT, stdout=sys.stderr)
    if status != 0:
        sys.exit(SET_UP_FAILED)
    stamp.write_bytes(wanted)


def with_a_command(arguments: list[str]) -> list[str]:
    """Puts `play` before the arguments, unless they begin with a command or a general option."""
    if not arguments:
        return ["play"]
    is_an_option_of_play = arguments[0].startswith("-") and arguments[0] not in GENERAL_OPTIONS
    return ["play", *arguments] if is_an_option_of_play else arguments


def command_as_typed() -> str:
    """Returns how this script was started, such as "python3 run.py", for the game's advice."""
    python = Path(sys.orig_argv[0])  # A launcher may have spelt out what was typed.
    typed = python.name if shutil.which(python.name) else python
    return f"{typed} {sys.argv[0]}"


def hand_over_to(command: list[str]) -> None:
    """Runs the command in this process's place, and never returns."""
    if os.name == "nt":  # On Windows, exec would hand the console back too soon.
        signal.signal(signal.SIGINT, lambda *_: None)  # The game gets Ctrl-C too, and answers it.
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Tractor Ride needs Python 3.11 or newer: https://www.python.org/downloads/")
    if arguments[:1] == ["test"]:
        install("[test]")
        os.chdir(PROJECT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        install("")
        command = [str(PYTHON), "-m", "offline_voice", *with_a_command(arguments)]
    os.environ["TRACTOR_COMMAND"] = command_as_typed()
    hand_over_to(command)


if __name__ == "__main__":
    main(sys.argv[1:])
