"""The board stands between the game loop and the page: it holds the state, and takes the taps."""

import secrets
import threading
import time
from typing import Any

from offline_voice.screens import LABELS
from offline_voice.table.inputs import Inputs, Tapped
from offline_voice.table.view import AudioStatus, Exchange, View
from skill import Command, Reply

POLL_SECONDS = 5  # A page that has gone holds one of the server's threads for this long.
PROBLEM_SECONDS = 10  # A problem is taken off the page by the first reply after this time.


class Board(View):
    """The board keeps the state that pages fetch, and passes their taps to the game loop.

    The state is the latest reply's `picture`, with these keys added:

    - `step` is new with each reply. A tap quotes it, to say which question it answers.
    - `version` is new with each change. A page quotes it, to wait for the next one.
    - `heard` and `volume` come from the exchange, and `sounding` is the audio status.
    - `problem` is a warning for the grown-up, and `since` is when it was raised.
    """

    def __init__(self, inputs: Inputs) -> None:
        self.visited = threading.Event()  # It is set once any page has asked for the state.
        self._inputs = inputs
        self._changed = threading.Condition()  # It guards the fields below.
        self._reply: Reply | None = None
        # The latest values are all kept, although the published state may hold some of them back.
        self._latest: dict[str, Any] = {"sounding": AudioStatus.SILENT, "problem": "", "since": 0}
        self._published: dict[str, Any] = {"version": ""}

    def show(self, exchange: Exchange) -> None:
        with self._changed:
            self._reply = exchange.reply
            problem_is_old = time.monotonic() - self._latest["since"] > PROBLEM_SECONDS
            if problem_is_old:
                self._latest["problem"] = ""
            self._publish(
                **exchange.reply.picture,
                heard=exchange.heard,
                volume=exchange.volume,
                step=_unique_id(),
            )

    def show_audio_status(self, status: AudioStatus) -> None:
        with self._changed:
            self._publish(sounding=status)

    def show_ignored_tap(self) -> None:
        self.show_problem(LABELS["board"]["tap_too_late"])

    def show_problem(self, problem: str) -> None:
        with self._changed:
            self._publish(problem=problem, since=time.monotonic())

    def state_after(self, version: str) -> dict[str, Any]:
        """Returns the state once it differs from that version, or when the long poll times out."""

        def has_changed() -> bool:
            return self._reply is not None and self._published["version"] != version

        self.visited.set()
        with self._changed:
            self._changed.wait_for(has_changed, POLL_SECONDS)
            return self._published

    def tap(self, step: object, choice: Command | str) -> bool:
        """Passes on a command from the menu, or the offer of that name, and says whether it did.

        It doesn't if the page was showing an older step, or if that offer is not being made.
        """
        with self._changed:
            if self._reply is None or step != self._published["step"]:
                return False
            if not isinstance(choice, str):
                command = choice
            elif choice in self._published["offers"]:
                command = self._reply.scene.offers[choice]
            else:
                return False
            self._inputs.put(Tapped(command, shown=self._reply))
            return True

    def _publish(self, **changes: Any) -> None:
        """Makes a new version of the state, and wakes the pages that are waiting for one."""
        self._latest.update(changes)
        state = dict(self._latest, version=_unique_id())
        if state["sounding"] is AudioStatus.HANDS:
            self._hold_back_the_next_turn(state)
        self._published = state
        self._changed.notify_all()

    def _hold_back_the_next_turn(self, state: dict[str, Any]) -> None:
        """Leaves the turn with the child who is moving a figure, and asks and offers nothing."""
        state["current"] = self._published.get("current")
        state["addressed"] = self._published.get("addressed")
        state["asked"] = ""
        state["offers"] = []
        state["throwing"] = False


def _unique_id() -> str:
    """Returns a random id. A counter would repeat itself to a page that outlives a restart."""
    return secrets.token_hex(8)
