"""Where the page is, and who is let in."""

import contextlib
import io
import ipaddress
import secrets
import socket
import sys
from dataclasses import dataclass

import segno

from offline_voice.home import LINK_FILE, data_folder, files, pairing
from offline_voice.screens import LABELS
from skill import UserError

LOOPBACK = "127.0.0.1"


@dataclass
class Door:
    """A tablet's addresses all begin with the secret."""

    hosts: list[str]
    port: int = 80
    secret: str | None = None
    is_shared: bool = False  # With the home network.
    locked_here: bool = False  # Even this computer needs the secret, as with `--lan`.

    def link(self, *, for_a_tablet: bool = False) -> str:
        path = f"{self.secret}/" * (for_a_tablet or self.locked_here)
        return f"http://{self.hosts[0] if for_a_tablet else LOOPBACK}:{self.port}/{path}"

    def admits(self, address: str | None, given: str) -> bool:
        secret = (self.secret or "").encode()
        paired = bool(secret) and secrets.compare_digest(given.encode(errors="replace"), secret)
        if is_here(address):
            return paired or not self.locked_here
        return self.is_shared and paired

    def bind(self, *, shared: bool) -> socket.socket:
        try:
            listening = socket.create_server(("0.0.0.0" if shared else LOOPBACK, self.port))
        except OSError as error:
            message = f"The board cannot use port {self.port}. Choose another with --port."
            raise UserError(message) from error
        self.port, self.is_shared = listening.getsockname()[1], shared
        self.pair()
        return listening

    def pair(self) -> None:
        """Anew, if the secret has been forgotten."""
        if self.is_shared or self.locked_here:
            self.secret, self.hosts[:] = pairing.secret(), [*pairing.addresses(), "localhost"]

    @property
    def code(self) -> str:
        link = self.link(for_a_tablet=True)
        return segno.make(link).svg_inline(omitsize=True, light="#fff") if self.is_shared else ""

    def announce(self) -> None:
        with contextlib.suppress(UserError):
            files.write(data_folder() / LINK_FILE, self.link())
        code, link = io.StringIO(), self.link(for_a_tablet=self.locked_here)
        if self.locked_here:
            segno.make(link).terminal(code, compact=True, border=2)
        words = LABELS["terminal"]["scan" if self.locked_here else "board"]
        print(code.getvalue() + words.format(link=link), file=sys.stderr, flush=True)


def is_here(address: str | None) -> bool:
    return ipaddress.ip_address(address or LOOPBACK).is_loopback
