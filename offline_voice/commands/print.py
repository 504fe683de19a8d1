"""`tractor print` writes the paper set, which `assets/paper.py` has drawn, to a PDF file."""

from argparse import Namespace
from pathlib import Path

from offline_voice.home import files
from offline_voice.screens import STATIC
from skill import UserError

# These are the SHA-256 checksums of the sets that releases up to 2.2.1 wrote, in A4 and Letter.
EARLIER_SETS = {
    "2772286b8bae4e85348434b3ac091e90d45c051ba804750ef778d88aebe9b217",
    "7dca1872ee2b4a48f3b99a30321b59f6943f389cdd9e140c82a915f4b465c89a",
    "0ff6a8967a8dd588c79d1723e07b024cfa5990804c6dd929d01e80aab832af24",
    "0eb4fe89a18d2c462646eb041f4a3f5014863391962debfb4140c870eaf65d9d",
    "b25a0984de2fbd5ae7475d95702ee2c0fd3f8f09227ed89d12c88313331f2b28",
    "b0f2dbc1bed6b144ad276479486781e162cc5e4fa5424614662e055dafda274e",
}


def run(options: Namespace) -> None:
    file: Path = options.file
    if file.suffix.lower() != ".pdf":
        raise UserError(f"{file} would be a PDF, so give it a name that ends in .pdf.")
    try:
        files.refuse_unless_ours(file, _is_a_paper_set, "Name another file.")
        files.replace(file, (STATIC / f"paper-{options.paper}.pdf").read_bytes())
    except OSError as error:
        cause = files.cause_of(error)
        raise UserError(f"Cannot write {file}: {cause}. Name another place.") from error
    print(f"Wrote {file}. Print it at its actual size and on one side, on card if you have some.")


def _is_a_paper_set(file: Path) -> bool:
    """Returns whether the file is exactly one of our sets. One with a family's notes is theirs."""
    todays_sets = {files.sha256_of(path.resolve()) for path in STATIC.glob("paper-*.pdf")}
    return files.sha256_of(file) in todays_sets | EARLIER_SETS
