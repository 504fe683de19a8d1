"""tractor play"""

import contextlib
import os
import signal
import sys
import threading
from argparse import Namespace
from dataclasses import replace

import filelock

from offline_voice import UserError
from offline_voice.home import settings
from offline_voice.home.folder import data_folder
from offline_voice.screens.views import JsonLines, PlainText, Terminal, View
from offline_voice.table.events import End, Inputs, Typed
from offline_voice.table.host import Afterwards, Host
from offline_voice.table.household import Game, save_file
from offline_voice.understanding import players
from offline_voice.understanding.meaning import understand
from skill.command import MAX_PLAYERS, Rules, Via
from skill.options import Die, Options
from skill.questions import Question
from skill.saves.sqlite import FamilyFile
from skill.words import local_words

LONGEST_LINE = 1000


def run(options: Namespace) -> int:
    count, names = (None, ()) if options.players is None else parse_players(options.players)
    options.board |= options.lan
    inputs, views, chosen = Inputs(), [_view(options)], settings.load()
    with contextlib.ExitStack() as stack:
        _be_the_only_copy(stack)
        talker = None
        if not options.text:
            from offline_voice.hearing import models
            from offline_voice.table.talker import Talker

            model = options.model or models.chosen(chosen.model)
            talker = stack.enter_context(contextlib.closing(Talker(chosen, model, inputs)))
        if options.board:
            from offline_voice.screens.board.server import serving

            views.append(stack.enter_context(serving(inputs, options.port, lan=options.lan)))
        can_hear = talker is not None and talker.can_hear
        skill_options = Options(
            words=local_words(tapping=options.board and not can_hear),
            can_hear_noises=can_hear,
            fresh=options.new,
            players=count,
            names=names,
            rules=options.rules and Rules(options.rules),
            die=options.die and Die(options.die),
        )
        if options.seed is not None:
            skill_options = replace(skill_options, seed=options.seed)
        saves = stack.enter_context(contextlib.closing(FamilyFile(save_file())))
        keyboard_only = options.text or not (can_hear or options.board or options.wait)
        threading.Thread(target=_read_keyboard, args=(inputs, keyboard_only), daemon=True).start()
        # Ctrl-C waits its turn, so that it never lands in the middle of a move.
        signal.signal(signal.SIGINT, lambda *_: inputs.put(End.BY_CTRL_C))
        Host(Game(saves, skill_options), views, talker, chosen, _afterwards(options)).run(inputs)
    return 0


def parse_players(text: str) -> tuple[int, tuple[str, ...]]:
    names = players.split(text)
    if len(names) == 1 and "-" not in text:
        count = understand(text, Question.ROLL, (), Via.HEARD).number
        if count and count <= MAX_PLAYERS:
            return count, ()
        names = () if count else names
    players.check(names)
    return len(names), names


def _afterwards(options: Namespace) -> Afterwards:
    if options.wait:
        return Afterwards.WAIT
    return Afterwards.REST if options.board else Afterwards.EXIT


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
        pass  # The folder can't be written, which the game reports when it tries to save.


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
