"""The pairing secret lets a browser see the board. It is kept, so that a browser stays paired."""

import contextlib
import ipaddress
import logging
import re
import secrets
from pathlib import Path

import ifaddr

from offline_voice.home import data_folder, files
from skill import UserError

SECRET_BYTES = 16
_WELL_FORMED = re.compile(r"[0-9a-f]{32}")  # Each byte is two hexadecimal digits.

log = logging.getLogger(__name__)


def secret() -> str:
    """Returns the saved secret, or else makes and saves a new one.

    If it can't be saved, each call gives another, so the caller should hold on to it.
    """
    saved = _saved_secret()
    if saved is not None:
        return saved
    new = secrets.token_hex(SECRET_BYTES)
    try:
        files.refuse_unless_ours(path(), lambda _: False, "Move or delete it.")
    except UserError as error:
        log.warning("%s Until then, a browser stays paired only while the game runs.", error)
        return new
    with contextlib.suppress(UserError):  # The game reports a full disk when it tries to save.
        files.write(path(), new)
    return new


def path() -> Path:
    return data_folder() / "pairing"


def is_saved() -> bool:
    """Returns whether the file holds a secret, which proves that the game made it."""
    return _saved_secret() is not None


def _saved_secret() -> str | None:
    return files.read_if_ours(path(), _WELL_FORMED)


def addresses() -> list[str]:
    """Lists this computer's IPv4 addresses, with the likeliest for a home network first."""
    found = []
    for adapter in ifaddr.get_adapters():
        # An IPv6 address is given as a tuple.
        found += [each.ip for each in adapter.ips if isinstance(each.ip, str)]
    return sorted(found, key=_rank)


def _rank(text: str) -> int:
    """Gives a lower number to an address that a tablet is more likely to reach."""
    address = ipaddress.ip_address(text)
    if address.is_loopback:
        return 3
    if address.is_link_local:
        return 2
    return 0 if text.startswith("192.168.") else 1
