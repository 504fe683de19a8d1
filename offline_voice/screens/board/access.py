"""One rule lets a browser in, on the computer or a tablet: each path must start with the secret.

There is no cookie, because a browser would send it to every port of 127.0.0.1, and so to the
servers of other accounts. The page keeps the secret in its own origin's storage instead.
"""

import logging
import secrets
import threading
import time
from collections.abc import Callable

from offline_voice.home import pairing

TICKET_SECONDS = 120  # A browser can take a minute to start on a Raspberry Pi.


class BoardAccess:
    """This holds the pairing secret, and the tickets that can be exchanged for it.

    A ticket works once, and only for a short time. A browser is started with a ticket's link,
    because every account can read a command line. An open page also keeps a ticket, with which it
    gets the new secret after "forget our game".
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.secret = pairing.secret()
        self._clock = clock
        self._lock = threading.Lock()
        self._ticket_expiries: dict[str, float] = {}

    def is_the_secret(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), self.secret.encode())

    def reload_secret(self) -> None:
        """Takes up a new secret, once "forget our game" has deleted the old one's file."""
        self.secret = pairing.secret()

    def issue_ticket(self) -> str:
        ticket = secrets.token_hex(pairing.SECRET_BYTES)
        with self._lock:
            self._drop_expired_tickets()
            self._ticket_expiries[ticket] = self._clock() + TICKET_SECONDS
        return ticket

    def redeem_ticket(self, text: str) -> bool:
        """Says whether the text is a valid ticket, and uses it up if so."""
        with self._lock:
            self._drop_expired_tickets()
            return self._ticket_expiries.pop(text, None) is not None

    def hide_secret(self, record: logging.LogRecord) -> bool:
        """Filters a log. After a fault, Flask and Waitress log the path of the request."""
        record.msg = record.getMessage().replace(self.secret, "SECRET")
        record.args = ()
        return True

    def _drop_expired_tickets(self) -> None:
        now = self._clock()
        self._ticket_expiries = {
            ticket: expiry for ticket, expiry in self._ticket_expiries.items() if expiry > now
        }
