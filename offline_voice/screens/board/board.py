"""The view that the page follows, and the way back for its taps."""

import secrets
import threading
import time
from typing import Any

from offline_voice.screens import LABELS
from offline_voice.table.inputs import Inputs, Tapped
from offline_voice.table.view import AudioStatus, Exchange, View
from skill import Command, Reply

POLL_SECONDS = 5  # A page that has gone holds one of the server's threads for this long.
PROBLEM_SECONDS = 10  # It goes with the first reply after that.
_NO_QUESTION = {"asked": "", "offers": [], "throwing": False}


class Board(View):
    """Its state waits to be collected."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._changed = threading.Condition()
        self._state: dict[str, Any] = {"version": ""}
        self._picture: dict[str, Any] = {"sounding": AudioStatus.SILENT, "problem": "", "since": 0}
        self._reply: Reply | None = None
        self.visited = threading.Event()

    def show(self, exchange: Exchange) -> None:
        with self._changed:
            self._reply = exchange.reply
            if time.monotonic() - self._picture["since"] > PROBLEM_SECONDS:
                self._picture["problem"] = ""
            around = {"heard": exchange.heard, "volume": exchange.volume}
            self._publish(**exchange.reply.picture, **around, step=secrets.token_hex(8))

    def show_audio_status(self, sounding: AudioStatus) -> None:
        with self._changed:
            self._publish(sounding=sounding)

    def state_after(self, version: str) -> dict[str, Any]:
        self.visited.set()
        with self._changed:
            self._changed.wait_for(
                lambda: self._reply and self._state["version"] != version, POLL_SECONDS
            )
            return self._state

    def tap(self, step: object, choice: Command | str) -> bool:
        """Takes a command or an offer's name. False if the page was showing an older question."""
        with self._changed:
            if self._reply is None or step != self._state["step"]:
                return False
            if isinstance(choice, str) and choice not in self._state["offers"]:
                return False
            command = self._reply.scene.offers[choice] if isinstance(choice, str) else choice
            self._inputs.put(Tapped(command, shown=self._reply))
            return True

    def show_ignored_tap(self) -> None:
        self.show_problem(LABELS["board"]["tap_too_late"])

    def show_problem(self, problem: str) -> None:
        with self._changed:
            self._publish(problem=problem, since=time.monotonic())

    def _publish(self, **news: Any) -> None:
        """While a figure is being moved, the turn stays with its child and nothing is offered."""
        self._picture |= news
        held = {key: self._state.get(key) for key in ("current", "addressed")} | _NO_QUESTION
        moving = self._picture["sounding"] is AudioStatus.HANDS
        self._state = self._picture | (held if moving else {}) | {"version": secrets.token_hex(8)}
        self._changed.notify_all()
