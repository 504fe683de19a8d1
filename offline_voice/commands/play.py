"""tractor play"""

import contextlib
import os
import re
import signal
import sys
import threading
import unicodedata
from argparse import Namespace

import filelock

from offline_voice import UserError, settings
from offline_voice.echo import Echo
from offline_voice.home import data_folder
from offline_voice.host import End, Host, Inputs, Typed
from offline_voice.matcher import matcher, tidy
from offline_voice.views import JsonLines, PlainText, Terminal, View
from skill.options import MAX_PLAYERS, Die, Options, Rules
from skill.sqlite_adapter import SqliteAdapter

LONGEST_NAME, LONGEST_LINE = 40, 1000


def run(options: Namespace) -> int:
    players, names = (None, ()) if options.players is None else parse_players(options.players)
    inputs, views = Inputs(), [_view(options)]
    with contextlib.ExitStack() as stack:
        _be_the_only_copy(stack)
        talker = None
        if not options.text:
            from offline_voice.hearing import models
            from offline_voice.talker import Talker

            chosen = settings.load()
            model = options.model or models.chosen(chosen.model)
            talker = stack.enter_context(contextlib.closing(Talker(chosen, model, inputs)))
        if options.board:
            from offline_voice.board.server import serving

            views.append(stack.enter_context(serving(inputs, options.port)))
        can_hear = talker is not None and talker.microphone.working
        skill_options = Options(
            local=True,
            can_hear_noises=can_hear,
            fresh=options.new,
            players=players,
            names=names,
            rules=options.rules and Rules(options.rules),
            die=options.die and Die(options.die),
            seed=options.seed,
        )
        saves = stack.enter_context(
            contextlib.closing(SqliteAdapter(data_folder() / "game.sqlite3"))
        )
        keyboard_only = options.text or not (can_hear or options.board)
        threading.Thread(target=_read_keyboard, args=(inputs, keyboard_only), daemon=True).start()
        # Ctrl-C waits its turn, so that it never lands in the middle of a move.
        signal.signal(signal.SIGINT, lambda *_: inputs.put(End.BY_CTRL_C))
        Host(Echo(saves, skill_options), views, talker).run(inputs)
    return 0


def parse_players(text: str) -> tuple[int, tuple[str, ...]]:
    entries = re.split("[,;]", unicodedata.normalize("NFC", text))
    names = tuple(" ".join(entry.split()) for entry in entries if entry.strip())
    count = len(names)
    number = matcher().match(text) if count == 1 and "-" not in text else None
    if number and number.slot == "number":
        count, names = int(number.value or 0), ()
    if not 1 <= count <= MAX_PLAYERS or any(re.fullmatch(r"[-+.\d]+", name) for name in names):
        raise UserError("--players takes 1, 2 or 3, or up to three names, as in Mia,Tom.")
    if any(len(name) > LONGEST_NAME or not name.isprintable() or not tidy(name) for name in names):
        raise UserError(f"Each name in --players needs letters, and {LONGEST_NAME} at most.")
    if len(set(map(tidy, names))) < len(names):
        raise UserError("Two names in --players are the same. Add an initial: 'Sam A,Sam B'.")
    return count, names


def _view(options: Namespace) -> View:
    if options.json:
        return JsonLines()
    if options.text and not sys.stdout.isatty():
        return PlainText()
    return Terminal(show_heard=not options.text or options.board)


def _be_the_only_copy(stack: contextlib.ExitStack) -> None:
    try:
        stack.enter_context(filelock.FileLock(data_folder() / "game.lock", blocking=False))
    except filelock.Timeout as error:
        raise UserError(
            "Tractor Ride is already running on this computer. Play there, or stop it with Ctrl-C."
        ) from error
    except OSError:
        pass  # The folder can't be written, which the skill reports when it tries to save.


def _read_keyboard(inputs: Inputs, ends_game: bool) -> None:
    # A stream of our own, because a thread that is waiting on sys.stdin makes Python abort at exit.
    with (
        contextlib.suppress(OSError),
        open(os.dup(0), encoding="utf-8-sig", errors="replace") as keys,
    ):
        for line in keys:
            inputs.put(Typed(line.strip() if len(line) <= LONGEST_LINE else "(too long)"))
    if ends_game:
        inputs.put(End.OF_INPUT)
