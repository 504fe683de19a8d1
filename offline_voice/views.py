"""Showing the talk: for people in a terminal, or for scripts as JSON lines."""

import json
import sys
from dataclasses import dataclass
from typing import Any, Protocol

from offline_voice.echo import Reply

FIGURES = {"farmer": "Farmer Tim", "sheep": "Sheep", "pig": "Pig"}
COLOURS = ("red driver", "blue driver", "green driver")
PIECES = 6


@dataclass(frozen=True)
class Exchange:
    """A reply, and what led to it. `heard` and `means` are None when nobody spoke."""

    heard: str | None
    means: str | None
    reply: Reply

    def as_json(self) -> dict[str, Any]:
        return {
            "heard": self.heard,
            "means": self.means,
            "say": self.reply.text,
            "asking": self.reply.asking,
            "game": self.reply.game,
        }


class View(Protocol):
    def show(self, exchange: Exchange) -> None: ...

    def show_listening(self, listening: bool) -> None: ...


def children(reply: Reply) -> list[str]:
    names = reply.state.setup.names
    return [*names, *COLOURS[len(names) :]][: reply.state.setup.players or 0]


class JsonLines:
    def show(self, exchange: Exchange) -> None:
        print(json.dumps(exchange.as_json()), flush=True)

    def show_listening(self, listening: bool) -> None:
        if listening:
            print(json.dumps({"listening": True}), flush=True)


class PlainText:
    """One line for each reply, for `--text` in a pipe."""

    def show(self, exchange: Exchange) -> None:
        print(exchange.reply.text, flush=True)

    def show_listening(self, listening: bool) -> None:
        pass


class Terminal:
    """Both sides of the talk, with the path whenever it has changed."""

    def __init__(self, *, show_heard: bool) -> None:
        self._show_heard = show_heard
        self._path = ""

    def show(self, exchange: Exchange) -> None:
        if exchange.heard and self._show_heard:
            print(f"You:  {exchange.heard.replace('[unk]', '...')}")
        if (path := _path(exchange.reply)) != self._path:
            print(path)
            self._path = path
        print(f"Game: {exchange.reply.text}", flush=True)

    def show_listening(self, listening: bool) -> None:
        if sys.stdout.isatty():  # A status that the next line replaces.
            print("(listening) " if listening else "\r\033[K", end="", flush=True)
        elif listening:
            print("(listening)", flush=True)


def _path(reply: Reply) -> str:
    game = reply.game
    if game is None:
        return ""
    names = children(reply)
    rows = [f"{'':14}start{'':12}tractor"]
    for figure, label in FIGURES.items():
        pieces = [
            label[0] if piece == game["positions"][figure] else "." for piece in range(PIECES)
        ]
        owner = game["owners"][figure]
        notes = [names[owner]] if owner is not None else []
        notes += ["has had a ride"] * bool(game["rides"][figure])
        rows.append(f"  {label:12} " + " ".join(f"[{p}]" for p in pieces) + "  " + ", ".join(notes))
    if not game["over"]:
        driving = game["driver"] is not None
        rows.append(
            f"  {'Driving' if driving else 'Turn'}: {names[game['driver' if driving else 'turn']]}"
        )
    return "\n" + "\n".join(row.rstrip() for row in rows) + "\n"
