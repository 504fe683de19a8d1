"""The board service puts the board's parts together, starts them, and says where the board is."""

import contextlib
import logging
import sys
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

import segno

from offline_voice.hearing import heard
from offline_voice.home import COMMAND
from offline_voice.screens import LABELS
from offline_voice.screens.board import browser, link_file
from offline_voice.screens.board.access import BoardAccess
from offline_voice.screens.board.app import create_app
from offline_voice.screens.board.board import Board
from offline_voice.screens.board.server import BoardServer
from offline_voice.screens.board.system_menu import SystemMenu
from offline_voice.screens.terminal import print_note
from offline_voice.table.inputs import Inputs
from offline_voice.table.view import Exchange, View
from skill import UserError

if TYPE_CHECKING:
    from offline_voice.sound.system import SoundSystem

ANY_FREE_PORT = 0


@dataclass(frozen=True)
class BoardOptions:
    """These options say how the board was asked for."""

    port: int
    lan: bool = False  # The board is shared with the home network from the start.
    by_icon: bool = False  # There is no terminal, so everything must happen in the browser.
    may_print_secret: bool = False  # A person or a script reads standard error, and no log does.


class BoardService(View):
    """The board service runs the picture board for one run of the game.

    It is a view only so that it learns when the game has been forgotten. It must be shown each
    reply before its `board` is, so that an unpaired page never sees what follows.
    """

    def __init__(self, inputs: Inputs, options: BoardOptions) -> None:
        self._options = options
        self.board = Board(inputs)
        self.server = BoardServer(options.port, BoardAccess())
        self.menu = SystemMenu(inputs, self.server)

    def follow_the_log(self) -> None:
        """Sends the log to the page from now on. Warnings still reach standard error too."""
        assert logging.lastResort is not None
        logging.root.handlers = [_BoardLogHandler(self.board, self.menu), logging.lastResort]
        heard.log.setLevel(logging.INFO)

    def start(self, sound: "SoundSystem | None") -> None:
        """Serves the board, says where it is, and opens it in the browser if that is wanted."""
        self.menu.sound = sound
        self._start_the_server()
        self._announce_the_link()
        threading.Thread(target=self._open_the_browser, daemon=True).start()

    def show(self, exchange: Exchange) -> None:
        """Unpairs every browser and clears what was last heard, if the game has been forgotten."""
        if exchange.reply.forget:
            self.menu.last_heard = ""
            self.server.access.reload_secret()
            self.server.refresh_hosts()
            self._announce_the_link()

    def _start_the_server(self) -> None:
        app = create_app(self.board, self.menu, self.server, self._how_to_restart())
        try:
            self.server.start(app, shared=self._options.lan)
        except UserError:
            if not self._options.by_icon:
                raise
            self.server.port = ANY_FREE_PORT  # The port is taken, and nobody can choose another.
            self.server.start(app, shared=self._options.lan)

    def _how_to_restart(self) -> str:
        if self._options.by_icon:
            return str(LABELS["board"]["restart_by_icon"])
        flags = "--board --lan" if self._options.lan else "--board"
        command = f"{COMMAND} play {flags} --port {self._options.port}"
        return str(LABELS["board"]["restart"].format(command=command))

    def _open_the_browser(self) -> None:
        if self._options.by_icon:
            browser.show_this_game(self.server)
        else:
            browser.show_this_game_if_wanted(self.server, self.board)

    def _announce_the_link(self) -> None:
        """Writes the link file. It also prints the link, or else where to find it."""
        is_in_the_file = link_file.write(self.server.link)
        if self._options.may_print_secret:
            self._print_the_link()
        elif is_in_the_file:
            self._print_where_the_link_is()
        else:
            print_note("link_unwritten", address=self.server.address, file=link_file.path())

    def _print_the_link(self) -> None:
        if self._options.lan:
            with contextlib.suppress(OSError):  # Standard error may be a file on a full disk.
                segno.make(self.server.tablet_link).terminal(sys.stderr, compact=True, border=2)
            print_note("scan", link=self.server.tablet_link)
        else:
            print_note("board", link=self.server.link)

    def _print_where_the_link_is(self) -> None:
        print_note("link_in_file", address=self.server.address, file=link_file.path())
        if self._options.lan:
            print_note("link_for_tablet", host=self.server.hosts[0])


class _BoardLogHandler(logging.Handler):
    """This handler shows each warning on the page, and gives the menu what was last heard."""

    def __init__(self, board: Board, menu: SystemMenu) -> None:
        super().__init__()
        self._board = board
        self._menu = menu

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self._board.show_problem(record.getMessage())
        else:  # Only the log of what was heard lets anything through below a warning.
            self._menu.last_heard = record.getMessage()
