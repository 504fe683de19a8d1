"""A download is the offline game's only use of the internet, and happens only on request."""

import logging
from pathlib import Path

import pooch

from offline_voice.home import files
from skill import UserError
from skill.saves import drafts


def download(url: str, sha256: str, folder: Path) -> Path:
    """Fetches a file into `folder` with a progress bar, unless it is there already.

    The file appears whole and checked, or not at all.
    """
    target = folder / url.rpartition("/")[2]
    try:
        if files.sha256_of(target.resolve()) != sha256:
            files.refuse_unless_ours(target, lambda _: False, "Move or delete it, and try again.")
            _fetch(url, sha256, target)
    except OSError as error:
        raise UserError(
            f"Could not fetch {url} ({type(error).__name__}). "
            f"Check the connection and the space in {folder}, then try again."
        ) from error
    except ValueError as error:
        raise UserError(
            f"{url} is not the expected file: its checksum or address is wrong. "
            "Nothing was installed. Try again, or from another network."
        ) from error
    return target


def _fetch(url: str, sha256: str, target: Path) -> None:
    pooch.get_logger().setLevel(logging.ERROR)
    target.parent.mkdir(parents=True, exist_ok=True)
    with drafts.folder_in(target.parent) as draft_folder:
        draft = pooch.retrieve(url, f"sha256:{sha256}", target.name, draft_folder, progressbar=True)
        Path(draft).replace(target)
