"""tractor bundle"""

from argparse import Namespace

from interaction_model import FOLDER, LOCALES
from interaction_model.build import render
from skill.alexa.bundle import bundle


def run(options: Namespace) -> int:
    bundle(options.folder, FOLDER, dict.fromkeys(LOCALES, render()))
    print(f"Wrote {options.folder}. Run `ask deploy` in it.")
    return 0
