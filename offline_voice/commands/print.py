"""tractor print. `assets/paper.py` draws the set."""

import shutil
from argparse import Namespace

from offline_voice.screens import STATIC
from skill import UserError


def run(options: Namespace) -> None:
    file = options.file
    if file.suffix.lower() != ".pdf":
        raise UserError(f"{file} would be a PDF, so give it a name that ends in .pdf.")
    try:
        shutil.copyfile(STATIC / f"paper-{options.paper}.pdf", file)
    except OSError as error:
        raise UserError(f"Cannot write {file}: {error.strerror}. Name another place.") from error
    print(f"Wrote {file}. Print it at its actual size and on one side, on card if you have some.")
