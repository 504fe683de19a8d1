"""Answers one command: reads the save, lets the dialogue respond, and writes before it is heard."""

import hashlib
import logging
from dataclasses import dataclass, replace

from skill.command import Command, Intent
from skill.dialogue.respond import respond
from skill.dialogue.state import News, State
from skill.options import Options
from skill.reply import Reply
from skill.saves import form, moments
from skill.saves.form import Saved
from skill.saves.store import BusyError, DamagedError, OvertakenError, Store, StoreError

# An Echo closes the session whenever a child takes 16 seconds. That is no new sitting.
SAME_SITTING_SECONDS = 5 * 60
REMEMBERED_REQUESTS = 4
TRIES = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Session:
    state: State
    save: str | None = None  # The save that it last read or wrote. None if it has seen no store.


def key_of(user: str) -> str:
    """A store never gets to see the real id."""
    return hashlib.sha256(user.encode(errors="replace")).hexdigest()


class Keeper:
    """For one command."""

    def __init__(self, store: Store, user: str, options: Options, now: int) -> None:
        self._store, self._key, self._options, self._now = store, key_of(user), options, now
        self._news: list[News] = []
        self._text: str | None = None
        self._saved: Saved | None = None

    def answer(
        self, session: Session | None, command: Command, request_id: str | None = None
    ) -> tuple[Session, Reply]:
        """A request that comes again with the same id is not applied again."""
        request = request_id and form.checksum(
            ascii((request_id, session and session.save, command))
        )
        for tries_left in reversed(range(TRIES)):
            failure = self._read()
            current, meant, news = self._catch_up(session, command, request, readable=not failure)
            state, reply = self._respond(current.state, meant, news)
            try:
                if reply.forget:
                    self._store.erase(self._key)
                    return Session(state), reply
                if failure:
                    raise failure
                if meant.intent is Intent.RESENT:
                    return current, reply
                return self._write(state, request), reply
            except StoreError as error:
                failure = error
                if isinstance(error, DamagedError):
                    self._news = [News.DAMAGED]
                if not (tries_left and isinstance(error, DamagedError | OvertakenError)):
                    break
        trouble = News.BUSY if isinstance(failure, BusyError) else News.UNWRITABLE
        if trouble not in current.state.said_once:
            log.warning("The game cannot be saved. %s", failure)
        state, reply = self._respond(current.state, meant, [*news, trouble])
        return replace(current, state=state), reply

    def rehearse(self, session: Session, command: Command) -> Reply:
        """What would be said. Nothing happens."""
        return self._respond(session.state, command, [])[1]

    def _respond(self, state: State, command: Command, news: list[News]) -> tuple[State, Reply]:
        return respond(state, command, self._now, self._options, [*self._news, *news])

    def _read(self) -> StoreError | None:
        self._text = self._saved = None
        try:
            try:
                text = self._store.get(self._key)
                self._text, self._saved = text, None if text is None else form.decode(text)
            except form.UnreadableSaveError:
                self._store.set_aside(self._key)
                self._news = [News.DAMAGED]
        except DamagedError:
            self._news = [News.DAMAGED]
        except StoreError as error:
            return error
        return None

    def _write(self, state: State, request: str | None) -> Session:
        untouched = not (state.setup.players or state.shelved or state.talk.guide_step is not None)
        if not untouched or self._text is not None:
            earlier = self._saved.requests if self._saved else ()
            requests = (*earlier, request)[-REMEMBERED_REQUESTS:] if request else ()
            text = form.encode(moments.to_save(state, self._now, requests))
            self._store.put(self._key, text, replacing=self._text)
            self._text = text
        return Session(state, self._mark())

    def _mark(self) -> str:
        return f"{self._store.identity}:{form.checksum(self._text) if self._text else ''}"

    def _catch_up(
        self, session: Session | None, command: Command, request: str | None, *, readable: bool
    ) -> tuple[Session, Command, list[News]]:
        """Whichever is further on, the session or the save."""
        saved, options = self._saved, self._options
        if not readable:
            return session or Session(moments.new_sitting(None, options)), command, []
        mark = self._mark()
        if saved is None:
            # In the same store, only "forget our game" or damage makes a save vanish.
            vanished = session and session.save != mark and (session.save or "").startswith(mark)
            if vanished and not self._news:
                empty = replace(moments.new_sitting(None, options), opened=True)
                return Session(empty, mark), command, [News.FORGOTTEN]
            return Session(session.state if session else self._new_sitting(), mark), command, []

        recent = options.on_echo and self._now - saved.at <= SAME_SITTING_SECONDS
        if recent and request in saved.requests:
            return Session(moments.same_sitting(saved, options), mark), Command(Intent.RESENT), []
        if session is None:
            return (
                Session(self._take_up(saved) if recent else self._new_sitting(), mark),
                command,
                [],
            )
        game = session.state.game
        if session.save == mark or (session.save is None and game and game.begun):
            return Session(session.state, mark), command, []
        if session.save is None:  # It began while the save was locked, and has not rolled yet.
            if command.intent not in (Intent.STOP, Intent.LONG_SILENCE):
                command = Command(Intent.LAUNCH)
            return Session(self._new_sitting(), mark), command, [News.FOUND]
        state = self._take_up(saved)
        return Session(state, mark), command, [News.MOVED_ON] * (state.game != game)

    def _new_sitting(self) -> State:
        return moments.new_sitting(self._saved, self._options)

    def _take_up(self, saved: Saved) -> State:
        state = moments.same_sitting(saved, self._options)
        check = state.talk.check
        if check and check.command.intent is not Intent.RESUME:
            state.talk.check = None  # A yes to a question that nobody recalls could cost the game.
        return state
