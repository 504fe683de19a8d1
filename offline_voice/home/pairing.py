"""The secret that lets a tablet on the home network in. It is kept, so a tablet stays paired."""

import contextlib
import ipaddress
import re
import secrets

import ifaddr

from offline_voice.home import data_folder, files
from skill import UserError

FILE, SECRET_BYTES = "pairing", 16


def secret() -> str:
    """If the disk won't keep it, it holds for this run."""
    path, new = data_folder() / FILE, secrets.token_hex(SECRET_BYTES)
    with contextlib.suppress(OSError, ValueError):
        if re.fullmatch(f"[0-9a-f]{{{len(new)}}}", kept := path.read_text("ascii").strip()):
            return kept
    with contextlib.suppress(UserError):
        files.write(path, new)
    return new


def addresses() -> list[str]:
    """This computer's own, the likeliest for a home network first."""
    found = [
        ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]

    def unlikeliness(text: str) -> tuple[bool, ...]:
        address = ipaddress.ip_address(text)
        return address.is_loopback, address.is_link_local, not text.startswith("192.168.")

    return sorted(found, key=unlikeliness)
