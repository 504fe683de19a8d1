"""What the microphone's frames amount to: an answer, a tractor noise, or a silence."""

import logging

from offline_voice.audio import FRAME_SECONDS, Audio
from offline_voice.hearing.contest import NoiseTurn
from offline_voice.hearing.judge import UNCLEAR, Heard
from offline_voice.hearing.listener import Listener
from skill.command import Command, Intent
from skill.questions import Question
from skill.reply import Reply

MUTED_SECONDS, GIVE_UP_SECONDS = 5, 10 * 60
LONGEST_WORDS_SECONDS = 2  # In the contest, anything longer is a tractor, whatever it sounds like.
MUTED = (
    "The microphone delivers only silence. "
    "Unmute it, or let this terminal use it in the system's privacy settings."
)

log = logging.getLogger(__name__)


class Ears:
    """Tells time by counting frames, so it only runs while the microphone counts."""

    def __init__(self, listener: Listener, *, judges_noises: bool = True) -> None:
        self._listener, self._judges_noises = listener, judges_noises
        self._noise_turn: NoiseTurn | None = None
        self._has_listened = False
        self._silent_for = self._unanswered_for = 0.0
        self._muted_for: float | None = 0.0  # None once there has been a sound, or a warning.

    def expect(self, reply: Reply) -> None:
        assert reply.question is not None
        self._reply, self._noise_turn, self._silent_for = reply, None, 0.0
        if reply.understood.intent is not Intent.SILENCE:
            self._unanswered_for = 0.0
        self._listener.expect(reply.question, reply.scene.names, after_speaking=True)

    def overhear(self, frame: Audio) -> None:
        """A frame from while the game speaks. Its own voice must not pass for the room's level,
        but until it has listened, the pauses in the greeting are all there is to go by."""
        if not self._has_listened:
            self._listener.room.add(frame)
        self._check_muted(frame)

    def hear(self, frame: Audio) -> Heard | None:
        self._has_listened = True
        self._check_muted(frame)
        contest = self._judges_noises and self._reply.question is Question.STARTER
        if contest and self._noise_turn is None:
            self._noise_turn = NoiseTurn(self._listener.room.level, self._listener.is_talk)
        heard = self._listener.hear(frame)
        if self._noise_turn:
            return self._contest(self._noise_turn, frame, heard)
        self._unanswered_for += FRAME_SECONDS
        self._silent_for = 0.0 if self._listener.hears_voice else self._silent_for + FRAME_SECONDS
        return heard or self._overdue()

    def _overdue(self) -> Heard | None:
        """Table talk ends a silence, but is no answer: a television must not keep us awake."""
        if self._unanswered_for > GIVE_UP_SECONDS:
            return Heard("", Command(Intent.LONG_SILENCE))
        nudge = self._silent_for > (self._reply.nudge_after or GIVE_UP_SECONDS)
        return Heard("", Command(Intent.SILENCE)) if nudge else None

    def _contest(self, turn: NoiseTurn, frame: Audio, heard: Heard | None) -> Heard | None:
        if (
            heard
            and heard.command.intent not in (Intent.UNCLEAR, Intent.ENGINE_NOISE)
            and turn.seconds < LONGEST_WORDS_SECONDS
        ):
            return heard
        score = turn.hear(frame)
        if score is None:
            return None
        return Heard("(engine noise)" if score else "", Command(Intent.TRACTOR_NOISE, number=score))

    def _check_muted(self, frame: Audio) -> None:
        if self._muted_for is not None:
            self._muted_for = None if frame.any() else self._muted_for + FRAME_SECONDS
        if self._muted_for and self._muted_for > MUTED_SECONDS:
            log.warning(MUTED)
            self._muted_for = None
