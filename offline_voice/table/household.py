"""The dialogue and its save, as this computer's one household."""

import logging
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from offline_voice.home import data_folder, pairing, taught_words
from skill import Command, Cue, Options, Reply, questions
from skill.saves.sqlite import FamilyFile
from skill.saves.store import Store
from skill.saves.transaction import Session, Transaction

HOUSEHOLD = "this computer"

log = logging.getLogger(__name__)


def save_file() -> Path:
    return data_folder() / "game.sqlite3"


def saves() -> FamilyFile:
    return FamilyFile(save_file(), belongings=(pairing.FILE, taught_words.PATTERN))


class Household:
    def __init__(
        self, store: Store, options: Options, clock: Callable[[], float] = time.time
    ) -> None:
        self._store, self._options, self._clock = store, options, clock
        self.session: Session | None = None
        self._reply = Reply((), questions.PLAYERS)

    def send(self, command: Command) -> Reply:
        """After a fault it apologises, and the game stays as it was."""
        try:
            self.session, self._reply = self._transaction().answer(self.session, command)
        except Exception as error:  # Its message could hold a name.
            place = traceback.extract_tb(error.__traceback__)[-1]
            log.error("Tractor Ride hit a fault worth reporting: %s in %s", type(error), place)
            apology = self._options.wordings.render([Cue("mishap")])
            return replace(self._reply, parts=apology, understood=command, nudge_after=None)
        return self._reply

    def rehearse(self, command: Command) -> Reply | None:
        try:
            return self._transaction().rehearse(self.session, command) if self.session else None
        except Exception:  # `send` apologises, if it comes to that.
            return None

    def save_what_is_unsaved(self) -> None:
        if self.session and self.session.is_ahead:
            self.session = self._transaction().write_late(self.session)

    def _transaction(self) -> Transaction:
        return Transaction(self._store, HOUSEHOLD, self._options, int(self._clock()))
