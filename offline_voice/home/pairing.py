"""The secret that lets a tablet on the home network in. It is kept, so a tablet stays paired."""

import contextlib
import ipaddress
import os
import re
import secrets
from pathlib import Path

import ifaddr

from offline_voice.home import data_folder

SECRET_BYTES = 16


def _path() -> Path:
    return data_folder() / "pairing"


def secret() -> str:
    """If the disk won't keep it, it holds for this run."""
    with contextlib.suppress(OSError, ValueError):
        if re.fullmatch(f"[0-9a-f]{{{2 * SECRET_BYTES}}}", kept := _path().read_text("ascii")):
            return kept
    new = secrets.token_hex(SECRET_BYTES)
    with contextlib.suppress(OSError):
        _path().parent.mkdir(parents=True, exist_ok=True)
        with open(_path(), "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(new)
    return new


def unpair() -> None:
    with contextlib.suppress(OSError):
        _path().unlink()


def addresses() -> list[str]:
    """This computer's own, the likeliest for a home network first."""
    found = [
        ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]

    def unlikeliness(text: str) -> tuple[bool, ...]:
        address = ipaddress.ip_address(text)
        return address.is_loopback, address.is_link_local, not text.startswith("192.168.")

    return sorted(found, key=unlikeliness)
