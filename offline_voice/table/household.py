"""The dialogue and its save, as this computer's one household."""

import logging
import time
from dataclasses import replace
from pathlib import Path

from offline_voice.home.folder import data_folder
from skill.command import Command, Intent
from skill.options import Options
from skill.questions import Question
from skill.reply import Reply
from skill.saves.keeper import Keeper, Session
from skill.saves.store import Store
from skill.words import Cue

HOUSEHOLD = "this computer"

log = logging.getLogger(__name__)


def save_file() -> Path:
    return data_folder() / "game.sqlite3"


class Game:
    def __init__(self, store: Store, options: Options) -> None:
        self._store, self._options = store, options
        self._session: Session | None = None
        self._reply = Reply((), Question.PLAYERS)

    def invitation(self) -> Reply:
        return Reply(self._options.words.render([Cue("ask_paused")]), None)

    def launch(self) -> Reply:
        """Starts a sitting. `--new` and `--seed` are for the first one."""
        if self._session:
            self._options = replace(self._options, fresh=False, seed=self._options.seed + 100)
        self._session = None
        return self.send(Command(Intent.LAUNCH))

    def send(self, command: Command) -> Reply:
        """After a fault it apologises, and the game stays as it was."""
        try:
            self._session, self._reply = self._keeper().answer(self._session, command)
        except Exception as error:
            log.error("Tractor Ride hit a fault, which is worth reporting: %r", error)
            apology = self._options.words.render([Cue("mishap")])
            return replace(self._reply, parts=apology, understood=command, nudge_after=None)
        return self._reply

    def rehearse(self, command: Command) -> Reply | None:
        try:
            return self._keeper().rehearse(self._session, command) if self._session else None
        except Exception:  # `send` apologises, if it comes to that.
            return None

    def _keeper(self) -> Keeper:
        return Keeper(self._store, HOUSEHOLD, self._options, int(time.time()))
