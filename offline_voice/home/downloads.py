"""The only network use of the offline game, and only when asked for."""

import logging
from pathlib import Path

import pooch

from skill import UserError


def download(url: str, sha256: str, folder: Path) -> Path:
    """Shows a progress bar. The file appears whole and checked, or not at all."""
    pooch.get_logger().setLevel(logging.ERROR)
    name = url.rpartition("/")[2]
    try:
        return Path(pooch.retrieve(url, f"sha256:{sha256}", name, folder, progressbar=True))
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
