"""A transaction answers one command: it reads the save, lets the dialogue respond, and writes.

It writes before the reply is heard, so nothing that was announced can be lost. Two Echos may share
a save, so it writes only if the save is still as it was read, and otherwise starts again.
"""

import contextlib
import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from skill import Command, Intent, LaunchChoices, Options, Reply, questions
from skill.dialogue.news import News
from skill.dialogue.overlays import Check, Resting
from skill.dialogue.respond import respond
from skill.dialogue.state import Family, Play, State
from skill.saves import form
from skill.saves.form import Saved
from skill.saves.store import BusyError, DamagedError, OvertakenError, Store, StoreError

# An Echo closes its session whenever a child takes 16 seconds, and that is no new sitting.
SAME_SITTING_SECONDS = 5 * 60
REMEMBERED_REQUESTS = 50
ALEXA_TIMEOUT_SECONDS = 8  # A request that is older than the save by more than this is a repeat.
TAP_BURST_SECONDS = 3
MOST_TRIES = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Session:
    """A session is what a front end holds between commands: its own copy of the save."""

    saved: Saved
    revision: str | None = (
        None  # It last read or wrote this revision. None means that it never could.
    )
    is_ahead: bool = False  # Its latest change could not be written.

    @property
    def state(self) -> State:
        return self.saved.state


def key_of(user: str) -> str:
    """The key of a household's save. It is a hash, so a store never sees the real id."""
    return hashlib.sha256(user.encode(errors="replace")).hexdigest()


class Transaction:
    """A transaction is made for one command of one household, and then thrown away."""

    def __init__(self, store: Store, user: str, options: Options, now: int) -> None:
        self._store = store
        self._key = key_of(user)
        self._options = options
        self._now = now
        self._command = Command(Intent.NOTHING)  # What the save shows may replace it with another.
        self._fingerprint = ""  # A request that comes twice has the same one.
        self._revision_shown: str | None = None
        self._stored_text: str | None = None  # This is the save as it was last read.
        self._news: list[News] = []

    def answer(
        self,
        session: Session | None,
        command: Command,
        request_id: str | None = None,
        revision_shown: str | None = None,
    ) -> tuple[Session, Reply]:
        """Returns the session after the command, and the reply.

        A request that comes again with the same id is not applied again. Nor is a tap on a screen
        that was showing any revision of the save but the latest.
        """
        self._command = command
        self._revision_shown = revision_shown
        if request_id:
            revision = session.revision if session else None
            self._fingerprint = form.checksum(ascii((request_id, revision, command)))
        for _ in range(MOST_TRIES):
            session, read_error = self._read(session)
            try:
                return self._respond_and_write(session, read_error)
            except OvertakenError as error:
                failure: StoreError = error
            except StoreError as error:
                return self._respond_unsaved(session, error)
        assert session is not None
        return self._respond_unsaved(session, failure)

    def write_late(self, session: Session) -> Session:
        """Tries again, with no word said, to save a session that is ahead."""
        with contextlib.suppress(StoreError):
            caught_up = self._catch_up(session)
            # A game that turns up in the save must be offered aloud before it is written over.
            if caught_up.state.play is session.state.play:
                return self._write(session, caught_up.state)
        return session

    def rehearse(self, session: Session, command: Command) -> Reply:
        """The reply that the command would get. Nothing is changed."""
        _, reply = respond(session.state, command, self._now, self._options)
        return reply

    def _read(self, session: Session | None) -> tuple[Session, StoreError | None]:
        """The session to respond from. If the save can't be read, the error comes with it."""
        try:
            session = self._catch_up(session)
        except StoreError as error:
            return session or Session(self._new_sitting(State())), error
        if self._is_a_stale_tap():
            # A second tap cuts the reply to the first one short, so that reply is said again.
            in_a_burst = self._now - session.saved.at < TAP_BURST_SECONDS
            self._command = Command(Intent.RESENT if in_a_burst else Intent.COACHING)
            self._news = []
        return session, None

    def _respond(self, session: Session) -> tuple[State, Reply]:
        return respond(session.state, self._command, self._now, self._options, self._news)

    def _respond_and_write(
        self, session: Session, read_error: StoreError | None
    ) -> tuple[Session, Reply]:
        """Responds, and makes the save match. It raises `StoreError` if it can't."""
        state, reply = self._respond(session)
        if reply.forget:
            self._store.erase(self._key)
            return Session(Saved(state)), reply
        if read_error:  # It is raised only now, so that an unreadable save can still be forgotten.
            raise read_error
        if self._command.intent is Intent.RESENT:
            return session, reply
        return self._write(session, state), reply

    def _write(self, session: Session, state: State) -> Session:
        """Saves the state, unless the family has no save and has only opened the game."""
        if not (self._stored_text or _is_worth_saving(state)):
            return Session(Saved(state), session.revision)
        requests = session.saved.requests
        if self._fingerprint:
            requests = (*requests, self._fingerprint)
        saved = Saved(state, self._now, requests[-REMEMBERED_REQUESTS:])
        text = saved.text
        self._store.put(self._key, text, replacing=self._stored_text)
        return Session(saved, self._revision_of(text))

    def _respond_unsaved(self, session: Session, failure: StoreError) -> tuple[Session, Reply]:
        """Responds afresh, knowing that saving has failed, so that the reply promises nothing."""
        trouble = News.BUSY if isinstance(failure, BusyError) else News.UNWRITABLE
        self._news.append(trouble)
        if trouble not in session.state.sitting.said_once:
            log.warning("The game cannot be saved. %s", failure)
        state, reply = self._respond(session)
        return Session(replace(session.saved, state=state), session.revision, is_ahead=True), reply

    def _revision_of(self, text: str | None) -> str:
        """Names one version of the save in this store. With no text, it names the lack of one."""
        checksum = "" if text is None else form.checksum(text)
        return f"{self._store.identity}:{checksum}"

    def _is_a_stale_tap(self) -> bool:
        """Whether the command is a tap on a picture that a later reply has replaced."""
        if self._stored_text is None or self._revision_shown is None:
            return False
        return self._revision_shown != self._revision_of(self._stored_text)

    def _catch_up(self, session: Session | None) -> Session:
        """Reads the save, and returns whichever is further on, it or the session."""
        try:
            self._stored_text = self._store.get(self._key)
            revision = self._revision_of(self._stored_text)
            if session and session.revision == revision:
                return session
            if self._stored_text is not None:
                saved = form.from_text(self._stored_text)
                return Session(self._reconcile(session, saved), revision)
        except form.UnreadableSaveError:
            self._store.set_aside(self._key)
            self._news = [News.DAMAGED]
        except DamagedError:
            self._news = [News.DAMAGED]
        self._stored_text = None
        return Session(self._without_a_save(session), self._revision_of(None))

    def _without_a_save(self, session: Session | None) -> Saved:
        """What to go on from when there is no save: the session, unless its game was forgotten."""
        if session is None:
            return self._new_sitting(State())
        # Within one store, only damage or "forget our game" makes a save vanish.
        same_store = session.revision is not None and session.revision.startswith(
            self._revision_of(None)
        )
        if not same_store or News.DAMAGED in self._news:
            return session.saved
        self._news = [News.FORGOTTEN]
        fresh = self._new_sitting(State())
        fresh.state.sitting.opened = True
        return fresh

    def _reconcile(self, session: Session | None, saved: Saved) -> Saved:
        """What to go on from when the save is not the one that the session last saw."""
        same_sitting = self._options.on_echo and self._now - saved.at <= SAME_SITTING_SECONDS
        if same_sitting and self._was_answered_already(session, saved):
            self._command = Command(Intent.RESENT)
            return saved
        if same_sitting and self._is_a_stale_tap():
            return saved
        if same_sitting and not saved.state.sitting.opened:
            self._greet_instead()  # An upgrade has dropped the question that this would answer.
        if session is None:
            return self._resume_sitting(saved) if same_sitting else self._new_sitting(saved.state)
        if session.revision is None:
            return self._after_a_lock(session, saved)
        has_moved_on = saved.state.play.game != session.state.play.game
        self._news = [News.MOVED_ON] if has_moved_on else []
        return self._resume_sitting(saved)

    def _was_answered_already(self, session: Session | None, saved: Saved) -> bool:
        """Whether the save remembers this request, or the request is too old to be a new one."""
        is_outdated = session is not None and self._now < saved.at - ALEXA_TIMEOUT_SECONDS
        return is_outdated or self._fingerprint in saved.requests

    def _after_a_lock(self, session: Session, saved: Saved) -> Saved:
        """Joins a session that began while the save was locked with the save that is now free.

        A game that has begun meanwhile goes on, and the saved one waits on the shelf. Otherwise the
        sitting starts again from the save, with any choices that the family has made.
        """
        state = session.state
        if state.has_game and state.game.begun:
            return replace(session.saved, state=replace(state, shelved=_passed_over(saved.state)))
        if state.family.players:
            saved.state.family = state.family
        self._greet_instead(state.sitting.unused_launch, news=[News.FOUND])
        return self._new_sitting(saved.state)

    def _greet_instead(
        self, launch: LaunchChoices | None = None, news: Sequence[News] = ()
    ) -> None:
        """Replaces the command with the launch of a new sitting, unless it is a goodbye."""
        if self._command.intent not in (Intent.STOP, Intent.LONG_SILENCE):
            self._command = Command(Intent.LAUNCH, launch=launch)
            self._news = list(news)

    def _new_sitting(self, state: State) -> Saved:
        return Saved(state.next_sitting(self._options.seed))

    def _resume_sitting(self, saved: Saved) -> Saved:
        """Goes on where the saved sitting left off, but for a goodbye or a check nobody recalls."""
        sitting = saved.state.sitting
        if not sitting.opened:
            return self._new_sitting(saved.state)
        if isinstance(sitting.overlay, Check | Resting):
            sitting.close_overlay()
        return saved


def _is_worth_saving(state: State) -> bool:
    """Whether the family has chosen anything yet, or is part of the way through the guide."""
    has_chosen = replace(state.family, next_wordings={}) != Family()
    return has_chosen or state.question is questions.GUIDE


def _passed_over(state: State) -> Play | None:
    """The state's game that is worth keeping, if any, marked to outlast the one now in play."""
    for play in (state.play, state.shelved):
        if play and play.worth_keeping:
            return replace(play, passed_over=True)
    return None
