"""These views print the game: for people in a terminal, or for scripts in a pipe."""

import contextlib
import json
import sys
from collections.abc import Callable
from typing import Any

from offline_voice.screens import LABELS
from offline_voice.table.view import AudioStatus, Exchange, View
from skill import Scene, offline_wordings

TERMINAL_LABELS = LABELS["terminal"]
PATH_PIECES = 6  # The path runs from the start, over four steps, to the tractor.
ERASE_LINE = "\r\033[K"


def print_note(label: str, **values: object) -> None:
    """Prints one of the terminal's labels on standard error, if that can be written."""
    with contextlib.suppress(OSError):  # It may be a file on a full disk.
        print(TERMINAL_LABELS[label].format(**values), file=sys.stderr, flush=True)


class GrownUpNotes(View):
    """This view tells a grown-up, on standard error, what the game doesn't say aloud."""

    def __init__(self, can_hear_name: Callable[[str], bool], *, rests: bool) -> None:
        """`rests` says that the program keeps running after a goodbye."""
        self._can_hear_name = can_hear_name
        self._rests = rests
        self._previous_names: tuple[str, ...] = ()

    def show(self, exchange: Exchange) -> None:
        self._mention_new_names_that_cannot_be_heard(exchange.reply.scene.names)
        if self._rests and exchange.reply.is_goodbye:
            print_note("resting")

    def _mention_new_names_that_cannot_be_heard(self, names: tuple[str, ...]) -> None:
        for name, colour in zip(names, offline_wordings().children(), strict=False):
            is_new = name not in self._previous_names
            if is_new and not self._can_hear_name(name):
                print_note("unknown_name", name=name, colour=colour)
        self._previous_names = names


class JsonLines(View):
    """This view prints one line of JSON for each reply, for `--json`."""

    def show(self, exchange: Exchange) -> None:
        reply = exchange.reply
        line = {
            "heard": exchange.heard,
            "means": None if exchange.heard is None else reply.understood.means,
            "say": reply.text,
            "asking": reply.question.asking,
            "hands": reply.hands,
            "game": reply.scene.game,
        }
        print(json.dumps(line), flush=True)

    def show_audio_status(self, status: AudioStatus) -> None:
        if status is AudioStatus.LISTENING:
            print(json.dumps({"listening": True}), flush=True)


class PlainText(View):
    """This view prints each reply's words on one line, for `--text` in a pipe."""

    def show(self, exchange: Exchange) -> None:
        print(exchange.reply.text, flush=True)


class Terminal(View):
    """This view prints both sides of the talk, and draws the path whenever it has changed."""

    def __init__(self, *, show_heard: bool) -> None:
        self._show_heard = show_heard
        self._previous_drawing = ""

    def show(self, exchange: Exchange) -> None:
        if exchange.heard and self._show_heard:
            heard = exchange.heard.replace("[unk]", "...")  # So the recogniser marks an odd word.
            print(TERMINAL_LABELS["you"].format(heard=heard))

        drawing = _draw_path(exchange.reply.scene)
        if drawing != self._previous_drawing:
            print(drawing)
            self._previous_drawing = drawing

        if exchange.reply.text:
            print(TERMINAL_LABELS["game"].format(text=exchange.reply.text), flush=True)
        else:
            print(TERMINAL_LABELS["no_reply"], flush=True)

    def show_audio_status(self, status: AudioStatus) -> None:
        """Prints "(listening)". A terminal takes it away again, while a pipe keeps the line."""
        is_terminal = sys.stdout.isatty()
        if status is AudioStatus.LISTENING:
            print(TERMINAL_LABELS["listening"], end=" " if is_terminal else "\n", flush=True)
        elif is_terminal:
            print(ERASE_LINE, end="", flush=True)


def _draw_path(scene: Scene) -> str:
    """Draws a row for each figure, and says whose turn it is. It is empty before a game."""
    game = scene.game
    if game is None:
        return ""
    heading = f"{'':14}{TERMINAL_LABELS['start']:17}{TERMINAL_LABELS['tractor']}"
    rows = [heading]
    rows += [_figure_row(figure, game, scene.children) for figure in LABELS["figures"]]
    rows += _children_rows(scene, game)
    return "\n" + "\n".join(row.rstrip() for row in rows) + "\n"


def _figure_row(figure: str, game: dict[str, Any], children: tuple[str, ...]) -> str:
    """Draws a row such as `Pig  [.] [P] [.] [.] [.] [.]  Mia, has had a ride`."""
    label = LABELS["figures"][figure]
    pieces = ["[.]"] * PATH_PIECES
    pieces[game["positions"][figure]] = f"[{label[0]}]"

    notes = []
    owner = game["owners"][figure]
    if owner is not None:
        notes.append(children[owner])
    if game["rides"][figure]:
        notes.append(TERMINAL_LABELS["has_ridden"])
    return f"  {label:12} {' '.join(pieces)}  {', '.join(notes)}"


def _children_rows(scene: Scene, game: dict[str, Any]) -> list[str]:
    """Says who is sitting out, and who is driving or has the turn."""

    def row(role: str, child: int) -> str:
        return f"  {TERMINAL_LABELS[role].format(child=scene.children[child])}"

    rows = [row("away", child) for child in game["away"]]
    if scene.current is None:
        return rows
    if game["driver"] is not None:
        rows.append(row("driving", scene.current))
    elif not game["over"]:
        rows.append(row("turn", scene.current))
    return rows
