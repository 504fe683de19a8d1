"""The board's server listens on this computer only, or on the home network too."""

import ipaddress
import logging
import socket
import threading

from flask import Flask

from offline_voice.home import pairing
from offline_voice.screens.board.access import BoardAccess
from skill import UserError
from skill.serving import listen

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
THREADS = 16  # Each open page holds one, with its long poll.
MOST_CONNECTIONS = 200

log = logging.getLogger(__name__)


class BoardServer:
    """The board server owns the listening socket, and knows the links that lead to it."""

    def __init__(self, port: int, access: BoardAccess) -> None:
        self.port = port  # If it is 0, `start` replaces it with any free port.
        self.access = access
        self.is_shared = False  # This says whether the home network can reach the board.
        # These are the names by which the board may be asked for, with the best for a tablet
        # first. Flask holds on to this very list, so it is only ever changed in place.
        self.hosts = [LOOPBACK, "localhost"]

    @property
    def address(self) -> str:
        """The plain address holds no secret, so it works only in a browser that is paired."""
        return f"http://{LOOPBACK}:{self.port}/"

    @property
    def link(self) -> str:
        """This link pairs a browser on this computer."""
        return f"{self.address}{self.access.secret}/"

    @property
    def tablet_link(self) -> str:
        """This link pairs a browser on the home network, while the board is shared."""
        return f"http://{self.hosts[0]}:{self.port}/{self.access.secret}/"

    def new_ticket_link(self) -> str:
        """Returns a link that pairs one browser on this computer, if it is opened soon."""
        return f"{self.address}{self.access.issue_ticket()}/"

    def start(self, app: Flask, *, shared: bool) -> None:
        """Serves in the background, for as long as the program runs."""
        listening = self._bind(shared=shared)
        logging.getLogger("waitress").addFilter(self.access.hide_secret)
        self._waitress = listen(app, MOST_CONNECTIONS, sockets=[listening], threads=THREADS)
        threading.Thread(target=self._waitress.run, daemon=True).start()

    def set_shared(self, shared: bool) -> None:
        """Starts or stops listening on the home network. Waitress's own thread makes the change."""
        self._waitress.trigger.pull_trigger(lambda: self._replace_socket(shared=shared))

    def refresh_hosts(self) -> None:
        """Looks up this computer's addresses again, if the home network may use them."""
        if self.is_shared:
            self.hosts[:] = [*pairing.addresses(), "localhost"]

    def _bind(self, *, shared: bool) -> socket.socket:
        host = EVERY_ADDRESS if shared else LOOPBACK
        try:
            listening = socket.create_server((host, self.port))
        except OSError as error:
            message = f"The board cannot use port {self.port}. Choose another with --port."
            raise UserError(message) from error
        self.port = listening.getsockname()[1]
        self.is_shared = shared
        self.refresh_hosts()
        return listening

    def _replace_socket(self, *, shared: bool) -> None:
        """Binds the port anew. If that fails, it warns and goes back to how it was."""
        self._waitress.del_channel()
        self._waitress.socket.close()
        try:
            listening = self._bind(shared=shared)
        except UserError as error:
            log.warning("%s", error)
            listening = self._bind(shared=not shared)
        self._waitress.set_socket(listening)
        listening.setblocking(False)


def is_this_computer(address: str | None) -> bool:
    return ipaddress.ip_address(address or LOOPBACK).is_loopback
