"""Who has the floor. All turn-taking is decided here, with time told by counting frames."""

import time
from collections import deque
from dataclasses import replace
from enum import Enum, auto

from offline_voice.hearing.contest import NoiseTurn
from offline_voice.hearing.detector import NoiseFloor
from offline_voice.hearing.heard import Heard, Why, explain
from offline_voice.hearing.listener import Listener
from offline_voice.hearing.taught.lesson import WordLearner
from offline_voice.sound.audio import FRAME_SECONDS, SPEAKING_RATE, Frame, in_frames
from offline_voice.sound.echo.residue import Cleaned
from offline_voice.sound.system import SoundSystem
from offline_voice.speaking.playback import Playback
from offline_voice.table import interrupting
from offline_voice.table.view import AudioStatus
from skill import Command, Intent, Part, Reply, Role

REMEMBERED_FRAMES = in_frames(12)
LAST_SOUND_SECONDS = 0.2  # For the speaker to play what it has taken.


class FloorState(Enum):
    SPEAKING = auto()  # Its own sound can't be taken out, so it doesn't listen.
    INTERRUPTIBLE = auto()  # It speaks and listens.
    FINISHING = auto()  # It has a command, which waits for the end of an instruction.
    LISTENING = auto()
    JUDGING = auto()  # A child has their go in the contest.


class Floor:
    def __init__(self, listener: Listener, playback: Playback, sound: SoundSystem) -> None:
        self.state, self.playback = FloorState.SPEAKING, playback
        self.listener, self.sound, self._limits = listener, sound, listener.limits
        self._said: deque[tuple[int, Part]] = deque(maxlen=REMEMBERED_FRAMES)  # With each's place.
        self._deep_room = NoiseFloor()  # Unlike the listener, the contest hears as low as a hum.
        self._waiting: Heard | None = None
        self._lesson: WordLearner | None = None
        self._silent_for = self._unanswered_for = 0.0

    @property
    def due(self) -> Heard | None:
        """The word, tap or silence that is to be answered now."""
        return None if self.playback.has_more_to_say else self._waiting

    @property
    def is_busy(self) -> bool:
        return self.state is FloorState.FINISHING

    @property
    def audio_status(self) -> AudioStatus:
        if self.playback.has_more_to_say:
            return AudioStatus.HANDS if self.playback.gives_time else AudioStatus.SPEAKING
        waiting = self.state in (FloorState.LISTENING, FloorState.JUDGING)
        return (
            AudioStatus.LISTENING
            if waiting and self.sound.microphone.working
            else AudioStatus.SILENT
        )

    def say(self, reply: Reply) -> None:
        self.playback.say(reply.parts)
        doubtful = self._waiting and self._waiting.command.doubtful
        self.state, self._reply, self._waiting = FloorState.SPEAKING, reply, None
        self._silent_for = 0.0
        if reply.understood.intent is not Intent.SILENCE and (self._gave_time or not doubtful):
            self._unanswered_for = 0.0
        if (pupil := reply.lesson) and not pupil.has_begun:
            self._lesson = WordLearner(pupil.word, pupil.name)
        self.listener.expect(reply.question, reply.scene.names, pupil.word if pupil else "")

    def finish_speaking(self) -> None:
        while self.playback.has_more_to_say:
            time.sleep(0.05)
        if self.sound.speaker.working:  # A late speaker drops what it holds when it is closed.
            time.sleep(LAST_SOUND_SECONDS + (self.sound.canceller.delay or 0))

    def tap(self, command: Command) -> None:
        self._take(Heard("", command))

    def hear(self, frame: Frame) -> None:
        cleaned = self.sound.clean(frame)
        self._deep_room.add(cleaned.audio)
        played = self.sound.canceller.played
        self._said.extend((played.end, part) for _, part in frame.played if part)
        if self.state in (FloorState.SPEAKING, FloorState.INTERRUPTIBLE):
            self._see_whether_it_has_finished()
        match self.state:
            case FloorState.SPEAKING:
                self.listener.overhear(frame.audio)
            case FloorState.INTERRUPTIBLE:
                self._take(self._listen(cleaned))
            case FloorState.LISTENING:
                self._take(self._listen(cleaned) or self._overdue())
            case FloorState.JUDGING:
                self._take(self._judge(cleaned) or self._overdue())

    def _take(self, heard: Heard | None) -> None:
        """It goes on listening while an answer waits for the hands, in case of a "stop"."""
        if heard and not self.is_busy:
            waits = self._gave_time and self._reply.question[heard.command.intent].waits
            command = replace(heard.command, in_the_tune=self.playback.gives_time and not waits)
            self._waiting = replace(heard, command=command)
            self.state = self.state if waits else FloorState.FINISHING
            self.playback.wind_up(patiently=waits)

    @property
    def _gave_time(self) -> bool:
        return any(part.cue.role is Role.HANDS for part in self._reply.parts)

    def _is_time_for_hands(self, heard: Heard) -> bool:
        """Whether it began before the tune ended."""
        tuneful = any(part.cue.role is Role.HANDS for part in self._said_during(heard))
        return self._gave_time and (tuneful or self.playback.gives_time)

    def _see_whether_it_has_finished(self) -> None:
        before, canceller = self.state, self.sound.canceller
        since = (canceller.played.end - canceller.played.last_sound) / SPEAKING_RATE
        on_its_way = since <= self.sound.delay and self.sound.speaker.working
        if self.playback.has_more_to_say or on_its_way:
            self.state = FloorState.INTERRUPTIBLE if canceller.works else FloorState.SPEAKING
        elif self._reply.wants_a_noise:
            self.state = FloorState.JUDGING
            self._deep_room.keep_the_pauses()
            self._noise = NoiseTurn(
                self._deep_room.level * self._limits.loud, self.listener.is_talk
            )
        else:
            self.state = FloorState.LISTENING
        if before is FloorState.SPEAKING and self.state is not before:
            self.listener.start_afresh()

    def _listen(self, cleaned: Cleaned) -> Heard | None:
        heard = self.listener.hear(*cleaned)
        if not (heard and explain(heard, self._objection(heard))):
            return None
        if self._lesson and heard.shape is not None:
            return Heard("...", replace(heard.command, outcome=self._lesson.take(heard)))
        done = self._reply.question[heard.command.intent].means is Intent.DONE
        if done and self._gave_time and (self._said_during(heard) or self.playback.has_more_to_say):
            self.playback.end_the_tune()  # It means the figure, and no ride.
            return None
        return heard

    def _objection(self, heard: Heard) -> Why | None:
        around = self._said_during(heard, self._limits.own_word_memory)
        if interrupting.is_the_games_own(heard, around, self._limits.game_word_over_echo):
            return Why.OWN_VOICE
        if self._reply.question.moves_a_figure(heard.command) and self._is_time_for_hands(heard):
            return Why.ECHO
        during = self._said_during(heard)
        if during or self.state is FloorState.INTERRUPTIBLE:  # Or its sound is on the way.
            return interrupting.objection(heard.command, self._reply, during)
        if self.state is FloorState.JUDGING and not self._noise.may_be(heard.command):
            return Why.TRACTOR_NOISE
        return None

    def _said_during(self, heard: Heard, margin: float = 0) -> list[Part]:
        """What was reaching the microphone from the speaker."""
        now = self.sound.canceller.played.end - self.sound.delay * SPEAKING_RATE
        began = now - (heard.began_ago + margin) * SPEAKING_RATE
        ended = now - (heard.ended_ago - margin) * SPEAKING_RATE
        return [part for place, part in self._said if began <= place <= ended]

    def _judge(self, cleaned: Cleaned) -> Heard | None:
        if heard := self._listen(cleaned):
            return heard
        score = self._noise.hear(cleaned.audio)
        if score is None:
            return None
        return Heard("(engine noise)" if score else "", Command(Intent.TRACTOR_NOISE, number=score))

    def _overdue(self) -> Heard | None:
        """Table talk ends a silence, but is no answer: a television must not keep us awake."""
        self._unanswered_for += FRAME_SECONDS
        self._silent_for = 0.0 if self.listener.hears_voice else self._silent_for + FRAME_SECONDS
        if self._unanswered_for > self._limits.give_up and not self._reply.is_goodbye:
            return Heard("", Command(Intent.LONG_SILENCE))
        patience = self._reply.nudge_after if self.state is FloorState.LISTENING else None
        due = patience is not None and self._silent_for > patience
        return Heard("", Command(Intent.SILENCE)) if due else None
