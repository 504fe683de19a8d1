"""Installs Tractor Ride into .venv, once, and runs it.

python3 run.py            plays
python3 run.py test       runs the tests
python3 run.py doctor     or any other `tractor` command
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
ENVIRONMENT = PROJECT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = bytes(PROJECT) + (PROJECT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up. This needs the internet, and takes a minute or two.", file=sys.stderr)
    venv.create(ENVIRONMENT, symlinks=os.name != "nt")  # Debian's Python can't put pip inside it.
    pip = [sys.executable, "-m", "pip", "--python", str(PYTHON), "install", "--quiet"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=PROJECT, stdout=sys.stderr):
        sys.exit("Setting up failed. Check the connection, and that pip is 22.3 or newer.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Tractor Ride needs Python 3.11 or newer: https://www.python.org/downloads/")
    if arguments[:1] == ["test"]:
        install("[test]")
        os.chdir(PROJECT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        install("")
        named = arguments and not arguments[0].startswith("-")
        command = [str(PYTHON), "-m", "offline_voice", *([] if named else ["play"]), *arguments]
    os.environ["TRACTOR_COMMAND"] = f"{sys.orig_argv[0]} {sys.argv[0]}"
    if os.name == "nt":  # There, exec would hand the console back too soon.
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
