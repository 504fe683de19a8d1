"""Whoever has the floor may speak. All turn-taking between game and family is decided here.

Time is told by counting the microphone's frames, so a simulated game can run at any speed.
"""

import time
from dataclasses import replace
from enum import Enum, auto

from offline_voice.hearing.contest import NoiseTurn
from offline_voice.hearing.detector import NoiseFloor
from offline_voice.hearing.heard import DropReason, Heard, explain
from offline_voice.hearing.listener import Listener
from offline_voice.hearing.taught.lesson import WordLearner
from offline_voice.sound.audio import Frame
from offline_voice.sound.echo.suppressor import Cleaned
from offline_voice.sound.system import SoundSystem
from offline_voice.speaking.playback import Playback
from offline_voice.table import interrupting
from offline_voice.table.playback_log import PlaybackLog, parts_in
from offline_voice.table.silence import SilenceTimer
from offline_voice.table.view import AudioStatus
from skill import Command, Intent, Reply, Role, questions

POLL_SECONDS = 0.05
SPEAKER_BUFFER_SECONDS = 0.2  # The speaker needs this long to play what it has taken.


class FloorState(Enum):
    """This is what the game is doing about speaking and listening."""

    SPEAKING = auto()  # Its own sound can't be cancelled, so it doesn't listen.
    INTERRUPTIBLE = auto()  # It speaks and listens.
    FINISHING = auto()  # It has a command, which waits for the end of an instruction.
    LISTENING = auto()  # It has fallen silent, and waits for an answer.
    JUDGING = auto()  # It listens to a child's tractor noise.


_TALKING = (FloorState.SPEAKING, FloorState.INTERRUPTIBLE)
_WAITING = (FloorState.LISTENING, FloorState.JUDGING)


class Floor:
    """The floor plays each reply, and turns the microphone's frames into the next command."""

    def __init__(self, listener: Listener, playback: Playback, sound: SoundSystem) -> None:
        self.listener = listener
        self.playback = playback
        self.sound = sound
        self.state = FloorState.SPEAKING
        self._reply = Reply((), questions.RESTING)  # This is being said, or was said last.
        self._pending: Heard | None = None  # This is to be answered next.
        self._playback_log = PlaybackLog(sound)
        self._silence_timer = SilenceTimer(listener.thresholds.give_up_seconds)
        self._word_learner = WordLearner()
        # An engine noise can be as deep as a hum, which the listener's own noise floor leaves out.
        self._full_band_noise_floor = NoiseFloor()

    @property
    def due(self) -> Heard | None:
        """The word, tap or silence that is to be answered, once the game has finished speaking."""
        return None if self.playback.has_more_to_say else self._pending

    @property
    def is_busy(self) -> bool:
        """Whether it already has a command that no other may replace."""
        return self.state is FloorState.FINISHING

    @property
    def audio_status(self) -> AudioStatus:
        if self.playback.has_more_to_say:
            return AudioStatus.HANDS if self.playback.gives_time else AudioStatus.SPEAKING
        if self.state in _WAITING and self.sound.microphone.working:
            return AudioStatus.LISTENING
        return AudioStatus.SILENT

    def say(self, reply: Reply) -> None:
        """Starts to play the reply, and listens for the answers to its question from now on."""
        self.playback.say(reply.parts)
        self._silence_timer.restart(somebody_plays=self._shows_that_somebody_plays(reply))
        self.state = FloorState.SPEAKING
        self._reply = reply
        self._pending = None
        pupil = reply.pupil
        if pupil and not pupil.has_begun:
            self._word_learner = WordLearner()
        self.listener.expect(reply.question, reply.scene.names, pupil.word if pupil else "")

    def _shows_that_somebody_plays(self, reply: Reply) -> bool:
        """Whether the reply is to a sure command, or to a doubtful one that led to a move."""
        if reply.understood.intent is Intent.SILENCE:
            return False
        was_doubtful = self._pending is not None and self._pending.command.doubtful
        return reply.has_a_tune or not was_doubtful

    def finish_speaking(self) -> None:
        """Waits until the last words have been heard, since a closed speaker would drop them."""
        while self.playback.has_more_to_say:
            time.sleep(POLL_SECONDS)
        if self.sound.speaker.working:
            delay_seconds = self.sound.canceller.delay or 0
            time.sleep(SPEAKER_BUFFER_SECONDS + delay_seconds)

    def tap(self, command: Command) -> None:
        """Takes a tap just as it would take the same thing said aloud."""
        self._accept(Heard("", command))

    def hear(self, frame: Frame) -> None:
        """Takes one frame from the microphone. If it completes a command, that becomes pending."""
        cleaned = self.sound.clean(frame)
        self._full_band_noise_floor.add(cleaned.audio)
        self._playback_log.add(frame)
        self._update_state(frame)
        heard = None
        match self.state:
            case FloorState.SPEAKING:
                self.listener.overhear(frame.audio)
            case FloorState.INTERRUPTIBLE:
                heard = self._listen(cleaned)
            case FloorState.LISTENING:
                heard = self._listen(cleaned) or self._time_the_silence()
            case FloorState.JUDGING:
                heard = self._listen(cleaned) or self._score(cleaned) or self._time_the_silence()
        if heard:
            self._accept(heard)

    def _update_state(self, frame: Frame) -> None:
        """Follows the game's own sound: whether it is in the room, and can be cancelled."""
        # After a freeze or a lost speaker, a reply that seemed to be over can go on playing.
        if self.state in _WAITING and (self.playback.has_more_to_say or parts_in(frame)):
            self.state = FloorState.SPEAKING
        if self.state not in _TALKING:
            return
        was_deaf = self.state is FloorState.SPEAKING
        if self.playback.has_more_to_say or self._playback_log.has_sound_on_its_way:
            can_cancel = self.sound.canceller.works
            self.state = FloorState.INTERRUPTIBLE if can_cancel else FloorState.SPEAKING
        elif self._reply.wants_a_noise:
            self._begin_judging()
        else:
            self.state = FloorState.LISTENING
        if was_deaf and self.state is not FloorState.SPEAKING:
            self.listener.start_afresh()

    def _begin_judging(self) -> None:
        """Gets ready for a child's tractor noise, which must be well above the noise floor."""
        self.state = FloorState.JUDGING
        self._full_band_noise_floor.keep_the_pauses()
        least_level = self._full_band_noise_floor.level * self.listener.thresholds.loud_ratio
        self._noise_turn = NoiseTurn(least_level, self.listener.is_talk)

    def _accept(self, heard: Heard) -> None:
        """Makes a command pending, and cuts the reply as short as may be.

        The next step of play waits for a tune to end. The floor goes on listening meanwhile, so
        that a "stop" can still take its place.
        """
        if self.is_busy:
            return
        waits = self._reply.has_a_tune and self._reply.question[heard.command.intent].waits
        command = replace(heard.command, cut_tune_short=self.playback.gives_time and not waits)
        self._pending = replace(heard, command=command)
        if not waits:
            self.state = FloorState.FINISHING
        self.playback.wind_up(patiently=waits)

    def _listen(self, cleaned: Cleaned) -> Heard | None:
        """Gives the frame to the listener, and returns any utterance that ends in it and counts."""
        heard = self.listener.hear(*cleaned)
        if heard is None or not explain(heard, self._objection(heard)):
            return None
        pupil = self._reply.pupil
        if pupil and heard.embedding is not None:
            outcome = self._word_learner.take(heard, pupil)
            return Heard("...", replace(heard.command, outcome=outcome))
        if self._says_the_figure_is_moved(heard):
            self.playback.end_the_tune()
            return None
        return heard

    def _says_the_figure_is_moved(self, heard: Heard) -> bool:
        """Whether it is a "done" during a reply with a tune, which means "I have moved it"."""
        means_done = self._reply.question[heard.command.intent].means is Intent.DONE
        if not (means_done and self._reply.has_a_tune):
            return False
        return self.playback.has_more_to_say or bool(self._playback_log.parts_during(heard))

    def _objection(self, heard: Heard) -> DropReason | None:
        """Why an utterance doesn't count, given what the game was doing, or None if it does."""
        thresholds = self.listener.thresholds
        played_around = self._playback_log.parts_during(heard, thresholds.game_word_margin_seconds)
        if interrupting.may_be_the_games_own(
            heard, played_around, thresholds.game_word_to_echo_ratio
        ):
            return DropReason.OWN_VOICE
        if self._reply.question.moves_a_figure(heard.command) and self._began_in_the_tune(heard):
            return DropReason.CHILD_REPEATS
        played = self._playback_log.parts_during(heard)
        # With a late speaker, a reply may be under way although none of it has been heard yet.
        if played or self.state is FloorState.INTERRUPTIBLE:
            return interrupting.objection(heard.command, self._reply, played)
        if self.state is FloorState.JUDGING and not self._noise_turn.may_be(heard.command):
            return DropReason.TRACTOR_NOISE
        return None

    def _began_in_the_tune(self, heard: Heard) -> bool:
        """Whether the utterance began before the reply's tune had ended."""
        if not self._reply.has_a_tune:
            return False
        played = self._playback_log.parts_during(heard)
        return self.playback.gives_time or any(part.cue.role is Role.HANDS for part in played)

    def _score(self, cleaned: Cleaned) -> Heard | None:
        """Adds the frame to the child's tractor noise, and returns its score when it ends."""
        score = self._noise_turn.hear(cleaned.audio)
        if score is None:
            return None
        return Heard("(engine noise)" if score else "", Command(Intent.TRACTOR_NOISE, number=score))

    def _time_the_silence(self) -> Heard | None:
        """Counts one more frame with no answer, and returns the event once one is overdue."""
        self._silence_timer.count_a_frame(has_a_voice=self.listener.hears_voice)
        nudge_after = self._reply.nudge_after if self.state is FloorState.LISTENING else None
        event = self._silence_timer.overdue(nudge_after, may_give_up=not self._reply.is_goodbye)
        return Heard("", Command(event)) if event else None
