"""Speaking and recording, for the two commands that check things. Nothing is stored."""

import queue
import time
from dataclasses import replace

import numpy as np

from offline_voice import UserError
from offline_voice.hearing.thresholds import UNKNOWN_DELAY
from offline_voice.home.invocation import COMMAND
from offline_voice.home.settings import Settings
from offline_voice.sound.audio import FRAME_SECONDS, Audio
from offline_voice.sound.devices import STALLED_SECONDS
from offline_voice.sound.echo.canceller import Canceller
from offline_voice.sound.high_pass import HighPass
from offline_voice.sound.system import SoundSystem
from offline_voice.table.events import Frame
from skill.words import Cue, local_words

NO_MICROPHONE = f"No microphone found. Plug one in, or choose one that `{COMMAND} devices` lists."


class SoundCheck(SoundSystem):
    def __init__(self, settings: Settings) -> None:
        self._frames: queue.SimpleQueue[Frame] = queue.SimpleQueue()
        self.canceller, self._high_pass = Canceller(), HighPass()
        super().__init__(settings, self._frames.put)

    def say(self, cue: Cue) -> None:
        """Returns once it has been heard."""
        if not self.speaker.opened():
            return
        self.mouth.say(local_words().render([cue]))
        while self.mouth.has_more_to_say:
            time.sleep(0.02)
            self._catch_up()
        time.sleep(0 if self.canceller.no_echo else self.canceller.delay or UNKNOWN_DELAY)

    def record(self, seconds: float) -> Audio:
        self._catch_up()
        if not self.microphone.opened():
            raise UserError(NO_MICROPHONE)
        return np.concatenate([self._next() for _ in range(round(seconds / FRAME_SECONDS))])

    def _catch_up(self) -> None:
        while not self._frames.empty():
            self._next()

    def _next(self) -> Audio:
        try:
            frame = self._frames.get(timeout=STALLED_SECONDS)
        except queue.Empty as error:
            raise UserError(NO_MICROPHONE) from error
        self.canceller.clean(replace(frame, audio=self._high_pass(frame.audio)))
        return frame.audio
