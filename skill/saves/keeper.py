"""Answers one command: reads the save, lets the dialogue respond, and writes before it is heard."""

import hashlib
import logging
from dataclasses import dataclass, replace

from skill.command import Command, Intent
from skill.dialogue.respond import respond
from skill.dialogue.state import News, Setup, State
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
    save: str | None = None  # Marks the save that it last read or wrote. None if it never could.
    requests: tuple[str, ...] = ()  # Fingerprints of the latest that were answered.


def key_of(user: str) -> str:
    """A store never gets to see the real id."""
    return hashlib.sha256(user.encode(errors="replace")).hexdigest()


class Keeper:
    """For one command."""

    def __init__(self, store: Store, user: str, options: Options, now: int) -> None:
        self._store, self._key, self._options, self._now = store, key_of(user), options, now
        self._news: list[News] = []
        self._text: str | None = None

    def answer(
        self, session: Session | None, command: Command, request_id: str | None = None
    ) -> tuple[Session, Reply]:
        """A request that comes again with the same id is not applied again."""
        self._command = command
        seen = session and session.save
        self._request = request_id and form.checksum(ascii((request_id, seen, command)))
        for _ in range(TRIES):
            unreadable = None
            try:
                session = self._catch_up(session)
            except StoreError as error:
                session, unreadable = session or Session(self._new_sitting(None)), error
            try:
                return self._respond_and_write(session, unreadable)
            except DamagedError as error:
                failure: StoreError = error
                self._news = [News.DAMAGED]
            except OvertakenError as error:
                failure = error
            except StoreError as error:
                failure = error
                break
        assert session is not None
        return self._respond_unsaved(session, failure)

    def rehearse(self, session: Session, command: Command) -> Reply:
        """What would be said. Nothing happens."""
        return respond(session.state, command, self._now, self._options)[1]

    def _respond(self, session: Session) -> tuple[State, Reply]:
        return respond(session.state, self._command, self._now, self._options, self._news)

    def _respond_and_write(
        self, session: Session, unreadable: StoreError | None
    ) -> tuple[Session, Reply]:
        state, reply = self._respond(session)
        if reply.forget:
            self._store.erase(self._key)
            return Session(state), reply
        if unreadable:
            raise unreadable
        if self._command.intent is Intent.RESENT or not (self._text or self._has_begun(state)):
            return replace(session, state=state), reply
        requests = tuple(filter(None, (*session.requests, self._request)))[-REMEMBERED_REQUESTS:]
        text = form.encode(moments.to_save(state, self._now, requests))
        self._store.put(self._key, text, replacing=self._text)
        return Session(state, self._mark(text), requests), reply

    def _has_begun(self, state: State) -> bool:
        """Whether there is anything to lose. A family that only opened the game leaves no save."""
        chosen = state.setup != replace(Setup.given(self._options), seed=state.setup.seed)
        in_guide = state.talk.guide_step is not None
        return bool(chosen or in_guide or state.setup.players or state.shelved)

    def _respond_unsaved(self, session: Session, failure: StoreError) -> tuple[Session, Reply]:
        """Once more, so that the reply promises nothing that isn't true."""
        self._news.append(News.BUSY if isinstance(failure, BusyError) else News.UNWRITABLE)
        if self._news[-1] not in session.state.said_once:
            log.warning("The game cannot be saved. %s", failure)
        state, reply = self._respond(session)
        return replace(session, state=state), reply

    def _mark(self, text: str | None) -> str:
        return f"{self._store.identity}:{'' if text is None else form.checksum(text)}"

    def _catch_up(self, session: Session | None) -> Session:
        """Whichever is further on, the session or the save."""
        try:
            try:
                self._text = self._store.get(self._key)
                if session and session.save == self._mark(self._text):
                    return session
                if self._text is not None:
                    saved = form.decode(self._text)
                    return Session(
                        self._merge(session, saved), self._mark(self._text), saved.requests
                    )
            except form.UnreadableSaveError:
                self._store.set_aside(self._key)
                self._news = [News.DAMAGED]
        except DamagedError:
            self._news = [News.DAMAGED]
        self._text = None
        return Session(self._without_a_save(session), self._mark(None))

    def _without_a_save(self, session: Session | None) -> State:
        # In the same store, only damage or "forget our game" makes a save vanish.
        vanished = session and (session.save or "").startswith(self._mark(None))
        if vanished and News.DAMAGED not in self._news:
            self._news = [News.FORGOTTEN]
            return replace(self._new_sitting(None), opened=True)
        return session.state if session else self._new_sitting(None)

    def _merge(self, session: Session | None, saved: Saved) -> State:
        recent = self._options.on_echo and self._now - saved.at <= SAME_SITTING_SECONDS
        if recent and self._request in saved.requests:
            self._command = Command(Intent.RESENT)
            return moments.same_sitting(saved, self._options)
        if session is None:
            return self._take_up(saved) if recent else self._new_sitting(saved)
        game = session.state.game
        if session.save is not None:
            state = self._take_up(saved)
            self._news = [News.MOVED_ON] * (state.game != game)
            return state
        # It began while the save was locked. A new game replaces the old from its first roll.
        if game and game.begun:
            return session.state
        if self._command.intent not in (Intent.STOP, Intent.LONG_SILENCE):
            self._command, self._news = Command(Intent.LAUNCH), [News.FOUND]
        return self._new_sitting(saved)

    def _new_sitting(self, saved: Saved | None) -> State:
        return moments.new_sitting(saved, self._options)

    def _take_up(self, saved: Saved) -> State:
        state = moments.same_sitting(saved, self._options)
        check = state.talk.check
        if check and check.command.intent is not Intent.RESUME:
            state.talk.check = None  # A yes to a question that nobody recalls could cost the game.
        return state
