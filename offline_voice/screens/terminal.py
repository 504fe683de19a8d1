"""Showing the talk: for people in a terminal, or for scripts as JSON lines."""

import json
import sys
from collections.abc import Callable

from offline_voice.screens import LABELS
from offline_voice.table.view import AudioStatus, Exchange, View
from skill import Scene, offline_wordings

PIECES = 6
WORDS = LABELS["terminal"]


class Notes(View):
    """For the grown-up, on standard error."""

    def __init__(self, can_hear_name: Callable[[str], bool], *, rests: bool) -> None:
        self._can_hear_name, self._rests, self._names = can_hear_name, rests, tuple[str, ...]()

    def show(self, exchange: Exchange) -> None:
        before, self._names = self._names, exchange.reply.scene.names
        for name, colour in zip(self._names, offline_wordings().children(), strict=False):
            if not (name in before or self._can_hear_name(name)):
                print(WORDS["unknown_name"].format(name=name, colour=colour), file=sys.stderr)
        if self._rests and exchange.reply.is_goodbye:
            print(WORDS["resting"], file=sys.stderr)


class JsonLines(View):
    def show(self, exchange: Exchange) -> None:
        heard, reply = exchange.heard, exchange.reply
        line = {
            "heard": heard,
            "means": None if heard is None else reply.understood.means,
            "say": reply.text,
            "asking": reply.question.asking,
            "hands": reply.hands,
            "game": reply.scene.game,
        }
        print(json.dumps(line), flush=True)

    def show_audio_status(self, audio_status: AudioStatus) -> None:
        if audio_status is AudioStatus.LISTENING:
            print(json.dumps({"listening": True}), flush=True)


class PlainText(View):
    """One line for each reply, for `--text` in a pipe."""

    def show(self, exchange: Exchange) -> None:
        print(exchange.reply.text, flush=True)


class Terminal(View):
    """Both sides of the talk, with the path whenever it has changed."""

    def __init__(self, *, show_heard: bool) -> None:
        self._show_heard = show_heard
        self._path = ""

    def show(self, exchange: Exchange) -> None:
        if exchange.heard and self._show_heard:
            print(WORDS["you"].format(heard=exchange.heard.replace("[unk]", "...")))
        if (path := _path(exchange.reply.scene)) != self._path:
            print(path)
            self._path = path
        text = exchange.reply.text
        print(WORDS["game"].format(text=text) if text else WORDS["no_reply"], flush=True)

    def show_audio_status(self, audio_status: AudioStatus) -> None:
        listening = audio_status is AudioStatus.LISTENING
        if sys.stdout.isatty():  # A status that the next line replaces.
            print(f"{WORDS['listening']} " if listening else "\r\033[K", end="", flush=True)
        elif listening:
            print(WORDS["listening"], flush=True)


def _path(scene: Scene) -> str:
    if (game := scene.game) is None:
        return ""
    rows = [f"{'':14}{WORDS['start']:17}{WORDS['tractor']}"]
    for figure, label in LABELS["figures"].items():
        pieces = ["."] * PIECES
        pieces[game["positions"][figure]] = label[0]
        owner = game["owners"][figure]
        notes = [scene.children[owner]] if owner is not None else []
        notes += [WORDS["has_ridden"]] * bool(game["rides"][figure])
        rows.append(f"  {label:12} " + " ".join(f"[{p}]" for p in pieces) + "  " + ", ".join(notes))
    roles = [("away", child) for child in game["away"]]
    if scene.current is not None and (game["driver"] is not None or not game["over"]):
        roles.append(("turn" if game["driver"] is None else "driving", scene.current))
    rows += ["  " + WORDS[role].format(child=scene.children[child]) for role, child in roles]
    return "\n" + "\n".join(row.rstrip() for row in rows) + "\n"
