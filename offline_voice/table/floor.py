"""Who has the floor. All turn-taking is decided here, with time told by counting frames."""

import logging
from collections import deque
from dataclasses import replace
from enum import Enum, auto

from offline_voice.hearing import thresholds
from offline_voice.hearing.contest import NoiseTurn
from offline_voice.hearing.detector import Room
from offline_voice.hearing.judge import Heard
from offline_voice.hearing.listener import Listener
from offline_voice.sound.audio import FRAME_SECONDS, SPEAKING_RATE, Audio
from offline_voice.sound.echo.canceller import Canceller
from offline_voice.sound.echo.residue import Cleaned
from offline_voice.sound.high_pass import HighPass
from offline_voice.speaking.mouth import Mouth
from offline_voice.table.events import Frame
from offline_voice.understanding.spelling import plain
from skill.command import Command, Intent
from skill.questions import Question, read
from skill.reply import Reply
from skill.words import Line, Part, Role

MUTED = (
    "The microphone delivers only silence. "
    "Unmute it, or let this terminal use it in the system's privacy settings."
)
URGENT = (Intent.STOP, Intent.PAUSE, Intent.WAIT)
# Over the game's voice, these are babble or the child's part in a story.
NEVER_INTERRUPTS = (Intent.ATTEMPT, Intent.UNCLEAR, Intent.ENGINE_NOISE, Intent.REPEAT)
# Before the question has begun, these are cheering or counting along.
NEEDS_THE_QUESTION = (
    *(Intent.YES, Intent.NO, Intent.NUMBER, Intent.DRIVER),
    *(Intent.GO, Intent.AGAIN, Intent.ENGINE_NOISE),
)
REMEMBERED_FRAMES = round(12 / FRAME_SECONDS)

log = logging.getLogger(__name__)


class State(Enum):
    SPEAKING = auto()  # Its own sound can't be taken out, so it doesn't listen.
    INTERRUPTIBLE = auto()  # It speaks and listens.
    FINISHING = auto()  # It has heard a command, which waits for the end of an instruction.
    LISTENING = auto()
    JUDGING = auto()  # A child has their go in the contest.


class Floor:
    def __init__(
        self, listener: Listener, mouth: Mouth, canceller: Canceller, *, judges_noises: bool = True
    ) -> None:
        self.state = State.SPEAKING
        self._listener, self._mouth, self._canceller = listener, mouth, canceller
        self._judges_noises = judges_noises
        self._said: deque[tuple[int, Part]] = deque(maxlen=REMEMBERED_FRAMES)  # With each's place.
        self._high_pass = HighPass()
        self._deep_room = Room()  # Unlike the listener, the contest hears as low as a hum.
        self._reply = Reply((), None)
        self._noise = NoiseTurn(self._deep_room.level, listener.is_talk)
        self._waiting: Heard | None = None
        self._silent_for = self._unanswered_for = 0.0
        self._muted_for: float | None = 0.0  # None once there has been a sound, or a warning.

    def say(self, reply: Reply) -> None:
        self._mouth.say(reply.parts)
        self.state, self._reply, self._waiting, self._silent_for = State.SPEAKING, reply, None, 0.0
        if reply.understood.intent is not Intent.SILENCE:
            self._unanswered_for = 0.0
        if reply.question:
            self._listener.expect(reply.question, reply.scene.names)

    def hear(self, frame: Frame) -> Heard | None:
        if self._reply.question is None:
            return None
        self._check_muted(frame.audio)
        frame = replace(frame, audio=self._high_pass(frame.audio))
        cleaned = self._canceller.clean(frame)
        self._deep_room.add(cleaned.audio)
        self._said.extend((self._canceller.played.end, part) for _, part in frame.played if part)
        self._change_state()
        match self.state:
            case State.SPEAKING:
                self._listener.overhear(frame.audio)
            case State.INTERRUPTIBLE:
                self._consider(self._listen(cleaned))
            case State.LISTENING:
                return self._listen(cleaned) or self._overdue()
            case State.JUDGING:
                return self._judge(cleaned) or self._overdue()
        return None if self._mouth.has_more_to_say else self._waiting

    def _change_state(self) -> None:
        before = self.state
        if before not in (State.SPEAKING, State.INTERRUPTIBLE):
            return
        if self._is_audible():
            self.state = State.INTERRUPTIBLE if self._canceller.works else State.SPEAKING
        elif self._judges_noises and self._reply.question is Question.STARTER:
            self.state = State.JUDGING
            self._deep_room.keep_the_pauses()
            self._noise = NoiseTurn(self._deep_room.level, self._listener.is_talk)
        else:
            self.state = State.LISTENING
        if before is State.SPEAKING and self.state is not before:
            self._listener.start_afresh()

    @property
    def _delay(self) -> float:
        measured = self._canceller.delay
        if self._canceller.no_echo:
            return 0
        if measured is None or not self._canceller.is_sure_of_delay:
            return max(measured or 0, thresholds.UNKNOWN_DELAY)
        return measured

    def _is_audible(self) -> bool:
        played = self._canceller.played
        on_its_way = played.end - played.last_sound <= self._delay * SPEAKING_RATE
        return self._mouth.has_more_to_say or (on_its_way and self._mouth.is_connected())

    def _listen(self, cleaned: Cleaned) -> Heard | None:
        heard = self._listener.hear(*cleaned)
        return heard if heard and self._is_the_familys(heard) else None

    def _said_during(self, heard: Heard, margin: float = 0) -> list[Part]:
        """What was reaching the microphone from the speaker."""
        now = self._canceller.played.end - self._delay * SPEAKING_RATE
        began = now - (heard.began_ago + margin) * SPEAKING_RATE
        ended = now - (heard.ended_ago - margin) * SPEAKING_RATE
        return [part for place, part in self._said if began <= place <= ended]

    def _is_the_familys(self, heard: Heard) -> bool:
        """A word that the game was itself saying, or an animal over its sound, must stand out."""
        words = set(plain(heard.text))
        own = any(
            words.intersection(plain(part.text))
            if isinstance(part, Line)
            else part.name == heard.command.figure
            for part in self._said_during(heard, thresholds.OWN_WORD_MEMORY)
        )
        if own and heard.over_spill < thresholds.OWN_WORD_OVER_SPILL:
            return False
        during = self._said_during(heard)
        over_the_game = during or self.state is State.INTERRUPTIBLE  # Or its sound is on the way.
        return not over_the_game or self._may_interrupt(heard.command, during)

    def _may_interrupt(self, command: Command, during: list[Part]) -> bool:
        question = self._reply.question
        assert question is not None
        if command.intent in URGENT:
            return True
        intent = read(command, question).intent
        named = {
            part.cue.figure for part in self._reply.parts if part.cue.role is not Role.QUESTION
        }
        echoes_the_game = intent in (Intent.FIGURE, Intent.MOVE) and command.figure in named
        if (echoes_the_game and question is not Question.CLUE) or intent in NEVER_INTERRUPTS:
            return False
        if question is Question.DRIVING and intent is Intent.DRIVE:
            return False
        asked = any(part.cue.role is Role.QUESTION and part in self._reply.parts for part in during)
        return asked or command.intent not in NEEDS_THE_QUESTION

    def _consider(self, heard: Heard | None) -> None:
        if heard:
            self.state, self._waiting = State.FINISHING, heard
            self._mouth.wind_up()

    def _judge(self, cleaned: Cleaned) -> Heard | None:
        heard = self._listen(cleaned)
        brief = self._noise.seconds < thresholds.LONGEST_WORDS_IN_A_NOISE
        if heard and brief and heard.command.intent not in (Intent.UNCLEAR, Intent.ENGINE_NOISE):
            return heard
        score = self._noise.hear(cleaned.audio)
        if score is None:
            return None
        return Heard("(engine noise)" if score else "", Command(Intent.TRACTOR_NOISE, number=score))

    def _overdue(self) -> Heard | None:
        """Table talk ends a silence, but is no answer: a television must not keep us awake."""
        self._unanswered_for += FRAME_SECONDS
        self._silent_for = 0.0 if self._listener.hears_voice else self._silent_for + FRAME_SECONDS
        if self._unanswered_for > thresholds.GIVE_UP:
            return Heard("", Command(Intent.LONG_SILENCE))
        patience = self._reply.nudge_after if self.state is State.LISTENING else None
        due = patience is not None and self._silent_for > patience
        return Heard("", Command(Intent.SILENCE)) if due else None

    def _check_muted(self, frame: Audio) -> None:
        if self._muted_for is not None:
            self._muted_for = None if frame.any() else self._muted_for + FRAME_SECONDS
        if self._muted_for and self._muted_for > thresholds.MUTED:
            log.warning(MUTED)
            self._muted_for = None
