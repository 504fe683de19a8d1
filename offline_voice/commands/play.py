"""`tractor play` puts the game's parts together as its options say, and runs the game loop.

The board's server and the audio code are slow to load, so each is imported only if it is needed.
"""

import logging
import os
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, TextIO

import filelock

from offline_voice.hearing.heard import start_explaining
from offline_voice.home import COMMAND, data_folder, settings
from offline_voice.home.settings import Settings
from offline_voice.screens.board import link_file
from offline_voice.screens.terminal import GrownUpNotes, JsonLines, PlainText, Terminal, print_note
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
    from offline_voice.screens.board.service import BoardService
    from offline_voice.sound.system import SoundSystem
    from offline_voice.table.floor import Floor

LONGEST_LINE_CHARACTERS = 1000
SKIPPED_AT_ONCE_CHARACTERS = 2**20  # The rest of a longer line is read in pieces of this size.
STAND_INS = {"microphone": "keyboard", "speaker": "screen"}  # These replace a missing device.

log = logging.getLogger(__name__)


class AlreadyRunningError(UserError):
    """Another copy of the game is using the data folder."""


def run(options: Namespace) -> None:
    """Plays. With `--open` there is no terminal, so a failure is shown in the browser."""
    try:
        _play(options)
    except Exception as error:
        if not options.open:
            raise
        from offline_voice.screens.board import browser

        if isinstance(error, AlreadyRunningError) and browser.show_the_running_game():
            return
        browser.show_problem(error)
        raise


def _play(options: Namespace) -> None:
    choices = _launch_choices(options)
    if options.lan or options.open:
        options.board = True
    if options.explain:
        start_explaining()
    inputs = Inputs()

    with _as_the_only_copy(), ExitStack() as stack:
        _mention_the_shortcut_once()
        # The board is made first, so that it shows the warnings of all that follows.
        board_service = _make_the_board(options, inputs) if options.board else None
        chosen = settings.load()
        floor = None if options.text else _open_the_floor(stack, options, chosen, inputs)
        can_hear = floor is not None and floor.sound.microphone.working
        if options.command == "teach" and not can_hear:
            raise UserError(f"A lesson needs a microphone. Or run: {COMMAND} teach pig FILE...")
        if board_service:
            board_service.start(floor.sound if floor else None)

        store = stack.enter_context(closing(saves()))
        household = Household(store, _dialogue_options(options, can_hear=can_hear))
        _start_reading_the_keyboard(options, inputs, can_hear=can_hear)
        _quit_on_signals(inputs)
        views = _views(options, floor, board_service)
        host = Host(household, views, floor, chosen, _after_a_goodbye(options), choices)
        host.run(inputs)


# What the options mean


def parse_players(text: str) -> tuple[int, tuple[str, ...]]:
    """Reads `--players` as a number of children and their names. "2" and "two" give no names."""
    names = players.split(text)
    may_be_a_number = len(names) == 1 and "-" not in text
    if may_be_a_number:
        count = understand(text, questions.ROLL, (), Via.HEARD).number
        if count and count <= MAX_PLAYERS:
            return count, ()
        if count:
            names = ()  # Too large a number is no name either, so the check refuses it.
    players.check(names)
    return len(names), names


def _launch_choices(options: Namespace) -> LaunchChoices:
    choices = LaunchChoices(
        fresh=options.new,
        rules=Rules(options.rules) if options.rules else None,
        die=Die(options.die) if options.die else None,
    )
    if options.players is None:
        return choices
    count, names = parse_players(options.players)
    return replace(choices, players=count, names=names)


def _dialogue_options(options: Namespace, *, can_hear: bool) -> Options:
    dialogue_options = Options(
        wordings=offline_wordings(tapping=options.board and not can_hear),
        on_screen=options.board,
        has_microphone=can_hear,
        only_a_lesson=options.command == "teach",
        asks_who_plays=options.players is None,
    )
    if options.seed is None:
        return dialogue_options
    return replace(dialogue_options, seed=options.seed)


def _after_a_goodbye(options: Namespace) -> Afterwards:
    if options.wait:
        return Afterwards.WAIT
    if options.board:
        return Afterwards.REST
    return Afterwards.EXIT


# What may be printed. A service's output goes to the system's journal, where others may read it
# and "forget our game" can't reach it.


def _runs_unattended(options: Namespace) -> bool:
    """Says whether it was started in the way that a service or the icon starts it."""
    return bool(options.wait or options.open)


def _suits_a_script(options: Namespace) -> bool:
    return bool(options.text or options.json)


def _may_print_the_talk(options: Namespace) -> bool:
    """Says whether the children's names, and what was heard, may be printed."""
    return sys.stdout.isatty() or _suits_a_script(options) or not _runs_unattended(options)


def _may_print_the_secret(options: Namespace) -> bool:
    """Says whether the board's link may be printed. A service may well use `--json` too."""
    is_run_by_a_script = _suits_a_script(options) and not _runs_unattended(options)
    return sys.stderr.isatty() or is_run_by_a_script


# The views


def _views(
    options: Namespace, floor: "Floor | None", board_service: "BoardService | None"
) -> list[View]:
    """Lists the views in the order in which they are shown each reply."""
    rests = _after_a_goodbye(options) is not Afterwards.EXIT
    views: list[View] = [GrownUpNotes(_name_check(options, floor), rests=rests)]
    if board_service:
        # They come before the printing, so that a script that reads a reply finds them up to date.
        views += [board_service, board_service.board]
    if options.json:
        views.append(JsonLines())
    elif options.text and not sys.stdout.isatty():
        views.append(PlainText())
    elif _may_print_the_talk(options):
        views.append(Terminal(show_heard=options.board or not options.text))
    return views


def _name_check(options: Namespace, floor: "Floor | None") -> Callable[[str], bool]:
    """Returns the test of whether a name can be heard. A name that fails it gets printed."""
    if floor and _may_print_the_talk(options):
        return floor.listener.knows
    return lambda _name: True


def _make_the_board(options: Namespace, inputs: Inputs) -> "BoardService":
    from offline_voice.screens.board.service import BoardOptions, BoardService

    board_options = BoardOptions(
        port=options.port,
        lan=options.lan,
        by_icon=options.open,
        may_print_secret=_may_print_the_secret(options),
    )
    board_service = BoardService(inputs, board_options)
    board_service.follow_the_log()
    return board_service


# Sound


def _open_the_floor(
    stack: ExitStack, options: Namespace, chosen: Settings, inputs: Inputs
) -> "Floor":
    """Loads the speech model and opens the devices, which `stack` closes again."""
    from offline_voice.hearing import models
    from offline_voice.hearing.listener import Listener
    from offline_voice.hearing.taught.word_templates import on_this_computer
    from offline_voice.speaking.playback import Playback
    from offline_voice.table.floor import Floor

    listener = Listener(models.in_use(options.model, chosen), taught=on_this_computer)
    playback = stack.enter_context(closing(Playback(chosen)))
    sound = stack.enter_context(closing(playback.connect(inputs.put)))
    _warn_of_missing_devices(options, sound)
    return Floor(listener, playback, sound)


def _warn_of_missing_devices(options: Namespace, sound: "SoundSystem") -> None:
    missing = [device.kind for device in (sound.microphone, sound.speaker) if not device.opened()]
    if not missing:
        return
    kinds = " or ".join(missing)
    instead = "board" if options.board else " and ".join(STAND_INS[kind] for kind in missing)
    advice = "see Grown-ups, under Sound" if options.open else f"run `{COMMAND} doctor`"
    log.warning("No %s found, so we use the %s. Plug one in, or %s.", kinds, instead, advice)


# The data folder


@contextmanager
def _as_the_only_copy() -> Iterator[None]:
    """Holds the game's lock. Only its holder has a board, so the link file lasts no longer."""
    with ExitStack() as stack:
        try:
            stack.enter_context(filelock.FileLock(data_folder() / "game.lock", blocking=False))
        except filelock.Timeout as error:
            raise AlreadyRunningError(
                "Tractor Ride is already running on this computer. "
                "Play there, or stop it with Ctrl-C."
            ) from error
        except OSError:
            pass  # The folder can't be written, which the game reports when it tries to save.
        link_file.delete()  # A game that was killed has left its link behind.
        stack.callback(link_file.delete)
        yield


def _mention_the_shortcut_once() -> None:
    if not sys.stderr.isatty():
        return
    with suppress(OSError):  # Making the marker fails if it is there already.
        (data_folder() / "shortcut-mentioned").touch(exist_ok=False)
        print_note("shortcut", command=COMMAND)


# The keyboard and signals


def _quit_on_signals(inputs: Inputs) -> None:
    """Makes Ctrl-C and SIGTERM queue up like any other input, so neither lands in mid-move."""
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: inputs.put(End.QUIT))


def _start_reading_the_keyboard(options: Namespace, inputs: Inputs, *, can_hear: bool) -> None:
    """Queues each typed line. The end of input ends the game, unless it can go on without."""
    has_other_input = can_hear or options.board or options.wait
    ends_with_the_input = options.text or not has_other_input

    def read() -> None:
        # This is a stream of our own, as a thread that waits on sys.stdin aborts Python at exit.
        with suppress(OSError), open(os.dup(0), encoding="utf-8-sig", errors="replace") as keyboard:
            for line in _typed_lines(keyboard):
                inputs.put(Said(line))
        if ends_with_the_input:
            inputs.put(End.OF_INPUT)

    threading.Thread(target=read, daemon=True).start()


def _typed_lines(keyboard: TextIO) -> Iterator[str]:
    """Yields each line. One that is too long is never held whole, and is given as "..."."""
    while line := keyboard.readline(LONGEST_LINE_CHARACTERS + 1):
        is_too_long = len(line) > LONGEST_LINE_CHARACTERS
        piece = line
        while piece and not piece.endswith("\n"):
            piece = keyboard.readline(SKIPPED_AT_ONCE_CHARACTERS)
        yield "..." if is_too_long else line.strip()
