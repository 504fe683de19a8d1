"""The pairing secret lets a browser see the board. It is kept, so that a browser stays paired."""

import contextlib
import ipaddress
import re
import secrets

import ifaddr

from offline_voice.home import data_folder, files
from skill import UserError

FILE = "pairing"
SECRET_BYTES = 16
_WELL_FORMED = re.compile(r"[0-9a-f]{32}")  # Each byte is two hexadecimal digits.


def secret() -> str:
    """Returns the saved secret, or else makes and saves a new one.

    If the disk won't take it, each call gives another, so the caller should hold on to it.
    """
    saved = _saved_secret()
    if saved is not None:
        return saved
    new = secrets.token_hex(SECRET_BYTES)
    with contextlib.suppress(UserError):
        files.write(data_folder() / FILE, new)
    return new


def _saved_secret() -> str | None:
    try:
        text = (data_folder() / FILE).read_text("ascii").strip()
    except (OSError, ValueError):
        return None
    return text if _WELL_FORMED.fullmatch(text) else None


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
