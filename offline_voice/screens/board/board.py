"""The view that the page follows, and the way back for its taps."""

import secrets
import threading
from collections.abc import Callable
from typing import Any

from offline_voice.screens.board.picture import picture
from offline_voice.screens.views import Exchange, Sounding
from offline_voice.table.events import Inputs, Tapped
from skill.command import Command
from skill.reply import Reply

POLL_SECONDS = 20


class Board:
    """Its state waits to be collected."""

    def __init__(self, inputs: Inputs, on_forget: Callable[[], None] = lambda: None) -> None:
        self._inputs, self._on_forget = inputs, on_forget
        self._changed = threading.Condition()
        self._state: dict[str, Any] = {"version": "", "sounding": Sounding.SILENT}
        self._reply: Reply | None = None
        self.visited = threading.Event()

    def show(self, exchange: Exchange) -> None:
        if exchange.reply.forget:
            self._on_forget()
        with self._changed:
            self._reply = exchange.reply
            self._publish(**picture(exchange), step=secrets.token_hex(8))

    def show_sounding(self, sounding: Sounding) -> None:
        with self._changed:
            self._publish(sounding=sounding)

    def state_after(self, version: str) -> dict[str, Any]:
        self.visited.set()
        with self._changed:
            self._changed.wait_for(
                lambda: self._reply and self._state["version"] != version, POLL_SECONDS
            )
            return self._state

    def tap(self, step: object, command: Command) -> bool:
        """False if the page was showing an older question."""
        with self._changed:
            if self._reply is None or step != self._state["step"]:
                return False
            self._inputs.put(Tapped(command, answers=self._reply))
            return True

    def _publish(self, **news: Any) -> None:
        self._state = {**self._state, **news, "version": secrets.token_hex(8)}
        self._changed.notify_all()
