"""tractor play"""

import logging
import os
import signal
import sys
import threading
from argparse import Namespace
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import filelock

from offline_voice.hearing.heard import start_explaining
from offline_voice.home import COMMAND, LINK_FILE, data_folder, settings
from offline_voice.home.settings import Settings
from offline_voice.screens import LABELS
from offline_voice.screens.terminal import JsonLines, Notes, PlainText, Terminal
from offline_voice.table.host import Afterwards, Host
from offline_voice.table.household import Household, saves
from offline_voice.table.inputs import End, Inputs, Said
from offline_voice.table.view import View
from offline_voice.understanding import players
from offline_voice.understanding.meaning import understand
from skill import (
    MAX_PLAYERS,
    Die,
    LaunchChoices,
    Options,
    Rules,
    UserError,
    Via,
    offline_wordings,
    questions,
)

if TYPE_CHECKING:
    from offline_voice.table.floor import Floor

LONGEST_LINE = 1000
STAND_INS = {"microphone": "keyboard", "speaker": "screen"}

log = logging.getLogger(__name__)


class AlreadyRunningError(UserError):
    pass


def run(options: Namespace) -> None:
    try:
        _play(options)
    except Exception as error:
        if not options.open:
            raise
        from offline_voice.screens.board import opening

        if not (isinstance(error, AlreadyRunningError) and opening.show_the_running_game()):
            opening.show_problem(str(error))
            raise


def _play(options: Namespace) -> None:
    count, names = (None, ()) if options.players is None else parse_players(options.players)
    options.board |= options.lan or options.open
    if options.explain:
        start_explaining()
    inputs, views = Inputs(), _views(options)
    afterwards = Afterwards.REST if options.board else Afterwards.EXIT
    afterwards = Afterwards.WAIT if options.wait else afterwards
    with ExitStack() as stack:
        _be_the_only_copy(stack)
        _mention_the_shortcut_once()
        if options.board:  # Early, so that it gets every warning.
            from offline_voice.screens.board import opening

            computer = opening.prepare_the_board(inputs, options.port, lan=options.lan)
            views += [computer, computer.board]
        chosen = settings.load()
        floor = None if options.text else _open_the_floor(stack, options, chosen, inputs)
        can_hear = floor is not None and floor.sound.microphone.working
        if options.command == "teach" and not can_hear:
            raise UserError(f"A lesson needs a microphone. Or run: {COMMAND} teach pig FILE...")
        if options.board:
            computer.sound = floor.sound if floor else None
            opening.open_the_board(computer, by_icon=options.open)
        skill_options = Options(
            wordings=offline_wordings(tapping=options.board and not can_hear),
            on_screen=options.board,
            has_microphone=can_hear,
            only_a_lesson=options.command == "teach",
            asks_who_plays=count is None,
        )
        choices = LaunchChoices(
            fresh=options.new,
            players=count,
            names=names,
            rules=options.rules and Rules(options.rules),
            die=options.die and Die(options.die),
        )
        if options.seed is not None:
            skill_options = replace(skill_options, seed=options.seed)
        store = stack.enter_context(closing(saves()))
        keyboard_only = options.text or not (can_hear or options.board or options.wait)
        threading.Thread(target=_read_keyboard, args=(inputs, keyboard_only), daemon=True).start()
        for ending in (signal.SIGINT, signal.SIGTERM):  # It waits, and never lands in mid-move.
            signal.signal(ending, lambda *_: inputs.put(End.QUIT))
        knows = floor.listener.knows if floor and not _is_a_service(options) else lambda _: True
        notes = Notes(knows, rests=afterwards is not Afterwards.EXIT)
        household = Household(store, skill_options)
        Host(household, [notes, *views], floor, chosen, afterwards, choices).run(inputs)


def parse_players(text: str) -> tuple[int, tuple[str, ...]]:
    names = players.split(text)
    if len(names) == 1 and "-" not in text:
        count = understand(text, questions.ROLL, (), Via.HEARD).number
        if count and count <= MAX_PLAYERS:
            return count, ()
        names = () if count else names
    players.check(names)
    return len(names), names


def _is_a_service(options: Namespace) -> bool:
    """Then all that is printed goes to the system's journal, where "forget" can't reach it."""
    unattended = options.wait or options.open
    return unattended and not (options.text or options.json or sys.stdout.isatty())


def _views(options: Namespace) -> list[View]:
    if options.json:
        return [JsonLines()]
    if options.text and not sys.stdout.isatty():
        return [PlainText()]
    terminal = Terminal(show_heard=not options.text or options.board)
    return [] if _is_a_service(options) else [terminal]


def _open_the_floor(
    stack: ExitStack, options: Namespace, chosen: Settings, inputs: Inputs
) -> "Floor":
    from offline_voice.hearing import models
    from offline_voice.hearing.listener import Listener
    from offline_voice.hearing.taught.known import on_this_computer
    from offline_voice.speaking.playback import Playback
    from offline_voice.table.floor import Floor

    listener = Listener(models.in_use(options.model, chosen), taught=on_this_computer)
    playback = stack.enter_context(closing(Playback(chosen)))
    sound = stack.enter_context(closing(playback.connect(inputs.put)))
    if missing := [each.kind for each in (sound.microphone, sound.speaker) if not each.opened()]:
        instead = "board" if options.board else " and ".join(STAND_INS[one] for one in missing)
        advice = "see Grown-ups, under Sound" if options.open else f"run `{COMMAND} doctor`"
        kinds = " or ".join(missing)
        log.warning("No %s found, so we use the %s. Plug one in, or %s.", kinds, instead, advice)
    return Floor(listener, playback, sound)


def _mention_the_shortcut_once() -> None:
    with suppress(OSError):
        if sys.stderr.isatty():
            (data_folder() / "shortcut-mentioned").touch(exist_ok=False)
            print(LABELS["terminal"]["shortcut"].format(command=COMMAND), file=sys.stderr)


def _be_the_only_copy(stack: ExitStack) -> None:
    try:
        stack.enter_context(filelock.FileLock(data_folder() / "game.lock", blocking=False))
        (data_folder() / LINK_FILE).unlink(missing_ok=True)  # From a game that was killed.
    except filelock.Timeout as error:
        raise AlreadyRunningError(
            "Tractor Ride is already running on this computer. Play there, or stop it with Ctrl-C."
        ) from error
    except OSError:
        pass  # The folder can't be written, which the game reports when it tries to save.


def _read_keyboard(inputs: Inputs, ends_game: bool) -> None:
    # A stream of our own, because a thread that is waiting on sys.stdin makes Python abort at exit.
    with suppress(OSError), open(os.dup(0), encoding="utf-8-sig", errors="replace") as keys:
        while line := keys.readline(LONGEST_LINE + 1):
            text = line.strip() if len(line) <= LONGEST_LINE else "..."
            while line and not line.endswith("\n"):
                line = keys.readline(2**20)
            inputs.put(Said(text))
    if ends_game:
        inputs.put(End.OF_INPUT)
