"""The household joins this computer's one family to the dialogue and to its save."""

import logging
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from offline_voice.home import data_folder, pairing, taught_words
from skill import Command, Cue, Options, Reply, questions
from skill.saves.sqlite import SingleHouseholdStore
from skill.saves.store import Store
from skill.saves.transaction import Session, Transaction

USER_ID = "this computer"  # The save's key is made from this, as from an Alexa user's id.

log = logging.getLogger(__name__)


def save_file() -> Path:
    return data_folder() / "game.sqlite3"


def saves() -> SingleHouseholdStore:
    """Returns the store of the offline game."""
    return SingleHouseholdStore(save_file(), _private_files)


def _private_files() -> list[Path]:
    """Returns what "forget our game" deletes besides the save: taught words, and the pairing."""
    paths = list(taught_words.paths())
    if pairing.is_saved():
        paths.append(pairing.path())
    return paths


class Household:
    """The household holds the family's session, and answers each command in a transaction."""

    def __init__(
        self, store: Store, options: Options, clock: Callable[[], float] = time.time
    ) -> None:
        self._store = store
        self._options = options
        self._clock = clock
        self.session: Session | None = None  # There is none before the first command.
        self._latest_reply = Reply((), questions.PLAYERS)

    def send(self, command: Command) -> Reply:
        """Answers a command and saves. After a fault it apologises, and nothing has changed."""
        try:
            self.session, self._latest_reply = self._transaction().answer(self.session, command)
        except Exception as error:
            # The error's message could hold a child's name, so only its type and place are logged.
            place = traceback.extract_tb(error.__traceback__)[-1]
            log.error("Tractor Ride hit a fault worth reporting: %s in %s", type(error), place)
            apology = self._options.wordings.render([Cue("mishap")])
            return replace(self._latest_reply, parts=apology, understood=command, nudge_after=None)
        return self._latest_reply

    def rehearse(self, command: Command) -> Reply | None:
        """Returns the reply that a command would get, if that can be told. Nothing changes."""
        if self.session is None:
            return None
        try:
            return self._transaction().rehearse(self.session, command)
        except Exception:  # If the command really comes, `send` reports the fault.
            return None

    def save_what_is_unsaved(self) -> None:
        """Tries again to write a change that could not be saved when it was made."""
        if self.session and self.session.is_ahead:
            self.session = self._transaction().write_late(self.session)

    def _transaction(self) -> Transaction:
        return Transaction(self._store, USER_ID, self._options, int(self._clock()))
