"""Answers one command: reads the save, lets the dialogue respond, and writes before it is heard."""

import contextlib
import hashlib
import logging
from dataclasses import dataclass, replace

from skill import Command, Intent, Options, Reply, questions
from skill.dialogue.respond import respond
from skill.dialogue.state import Family, News, State
from skill.saves import form
from skill.saves.form import Saved
from skill.saves.store import BusyError, DamagedError, OvertakenError, Store, StoreError

# An Echo closes the session whenever a child takes 16 seconds. That is no new sitting.
SAME_SITTING_SECONDS = 5 * 60
REMEMBERED_REQUESTS, ALEXA_WAITS = 50, 8  # An older request is known by its time.
BURST_SECONDS = 3
TRIES = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Session:
    saved: Saved
    mark: str | None = None  # Of the save that it last read or wrote. None if it never could.
    is_ahead: bool = False  # Its latest change could not be written.

    @property
    def state(self) -> State:
        return self.saved.state


def key_of(user: str) -> str:
    """A store never gets to see the real id."""
    return hashlib.sha256(user.encode(errors="replace")).hexdigest()


class Transaction:
    """For one command."""

    def __init__(self, store: Store, user: str, options: Options, now: int) -> None:
        self._store, self._key, self._options, self._now = store, key_of(user), options, now
        self._news: list[News] = []
        self._text: str | None = None
        self._command, self._request = Command(Intent.NOTHING), ""
        self._shown: str | None = None

    def answer(
        self,
        session: Session | None,
        command: Command,
        request_id: str | None = None,
        shown: str | None = None,
    ) -> tuple[Session, Reply]:
        """A request that comes again with the same id is not applied again. Nor is a tap, unless
        the screen has `shown` the mark of the latest save."""
        self._command, self._shown = command, shown
        if request_id:
            self._request = form.checksum(ascii((request_id, session and session.mark, command)))
        for _ in range(TRIES):
            unreadable = None
            try:
                session = self._catch_up(session)
                if self._is_a_stale_tap():
                    # A burst cuts the reply to its first tap short, so that is said again.
                    burst = self._now - session.saved.at < BURST_SECONDS
                    self._command = Command(Intent.RESENT if burst else Intent.COACHING)
                    self._news = []
            except StoreError as error:
                session, unreadable = session or Session(self._new_sitting(State())), error
            try:
                return self._respond_and_write(session, unreadable)
            except StoreError as error:
                failure = error
                if not isinstance(error, OvertakenError):
                    break
        assert session is not None
        return self._respond_unsaved(session, failure)

    def write_late(self, session: Session) -> Session:
        """Tries again, with no word said, to save a session that is ahead."""
        with contextlib.suppress(StoreError):
            caught_up = self._catch_up(session)
            if caught_up.state.play is session.state.play:
                return self._write(session, caught_up.state)
        return session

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
            return Session(Saved(state)), reply
        if unreadable:  # Only now, so that such a save can still be forgotten.
            raise unreadable
        if self._command.intent is Intent.RESENT:
            return session, reply
        return self._write(session, state), reply

    def _write(self, session: Session, state: State) -> Session:
        """A family that only opened the game leaves no save."""
        chosen = replace(state.family, next_wordings={}) != Family()
        if not (self._text or chosen or state.question is questions.GUIDE):
            return Session(Saved(state), session.mark)
        requests = tuple(filter(None, (*session.saved.requests, self._request)))
        saved = Saved(state, self._now, requests[-REMEMBERED_REQUESTS:])
        self._store.put(self._key, text := saved.text, replacing=self._text)
        return Session(saved, self._mark(text))

    def _respond_unsaved(self, session: Session, failure: StoreError) -> tuple[Session, Reply]:
        """Once more, so that the reply promises nothing that isn't true."""
        self._news.append(News.BUSY if isinstance(failure, BusyError) else News.UNWRITABLE)
        if self._news[-1] not in session.state.talk.said_once:
            log.warning("The game cannot be saved. %s", failure)
        state, reply = self._respond(session)
        return Session(replace(session.saved, state=state), session.mark, is_ahead=True), reply

    def _mark(self, text: str | None) -> str:
        return f"{self._store.identity}:{'' if text is None else form.checksum(text)}"

    def _is_a_stale_tap(self) -> bool:
        return self._text is not None and self._shown not in (None, self._mark(self._text))

    def _catch_up(self, session: Session | None) -> Session:
        """Whichever is further on, the session or the save."""
        try:
            self._text = self._store.get(self._key)
            if session and session.mark == self._mark(self._text):
                return session
            if self._text is not None:
                saved = self._merge(session, form.from_text(self._text))
                return Session(saved, self._mark(self._text))
        except (DamagedError, form.UnreadableSaveError) as error:
            if isinstance(error, form.UnreadableSaveError):
                self._store.set_aside(self._key)
            self._news = [News.DAMAGED]
        self._text = None
        return Session(self._without_a_save(session), self._mark(None))

    def _without_a_save(self, session: Session | None) -> Saved:
        # In the same store, only damage or "forget our game" makes a save vanish.
        vanished = session and (session.mark or "").startswith(self._mark(None))
        if session and (News.DAMAGED in self._news or not vanished):
            return session.saved
        fresh = self._new_sitting(State())
        if session:
            self._news, fresh.state.talk.opened = [News.FORGOTTEN], True
        return fresh

    def _merge(self, session: Session | None, saved: Saved) -> Saved:
        recent = self._options.on_echo and self._now - saved.at <= SAME_SITTING_SECONDS
        outdated = session is not None and self._now < saved.at - ALEXA_WAITS
        if recent and (outdated or self._request in saved.requests):
            self._command = Command(Intent.RESENT)
            return saved
        if recent and self._is_a_stale_tap():
            return saved
        if session is None:
            return self._take_up(saved) if recent else self._new_sitting(saved.state)
        game = session.state.play.game
        if session.mark is not None:
            self._news = [News.MOVED_ON] * (saved.state.play.game != game)
            return self._take_up(saved)
        # It began while the save was locked.
        if game and game.begun:
            old = [play for play in (saved.state.play, saved.state.shelved) if play]
            kept = next((replace(p, passed_over=True) for p in old if p.worth_keeping), None)
            return replace(session.saved, state=replace(session.state, shelved=kept))
        if session.state.family.players:
            saved.state.family = session.state.family
        if self._command.intent not in (Intent.STOP, Intent.LONG_SILENCE):
            self._command, self._news = Command(Intent.LAUNCH), [News.FOUND]
        return self._new_sitting(saved.state)

    def _new_sitting(self, state: State) -> Saved:
        return Saved(state.next_sitting(self._options.seed))

    def _take_up(self, saved: Saved) -> Saved:
        """Goes on where the talk left off, but for a goodbye or a check that nobody recalls."""
        talk = saved.state.talk
        if not talk.opened:
            return self._new_sitting(saved.state)
        if talk.over and talk.over.question in (questions.CHECK, questions.RESTING):
            talk.over = talk.over.beneath
        return saved
