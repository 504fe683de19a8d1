"""Saying a line and recording what follows, for the commands that check the sound."""

import queue
import time

import numpy as np

from offline_voice.home import COMMAND
from offline_voice.home.settings import Settings
from offline_voice.sound.audio import Audio, Frame, in_frames
from offline_voice.sound.devices import STALLED_SECONDS
from offline_voice.speaking.playback import Playback
from skill import Cue, UserError, offline_wordings

NO_MICROPHONE = f"No microphone found. Plug one in, or choose one that `{COMMAND} devices` lists."


class PromptRecorder:
    """Nothing is stored."""

    def __init__(self, settings: Settings) -> None:
        self._frames: queue.SimpleQueue[Frame] = queue.SimpleQueue()
        self._mouth = Playback(settings)
        self.sound = self._mouth.connect(self._frames.put)

    def say(self, cue: Cue) -> None:
        """Returns once it has been heard."""
        if not self.sound.speaker.opened():
            return
        self._mouth.say(offline_wordings().render([cue]))
        while self._mouth.has_more_to_say:
            time.sleep(0.02)
            self._catch_up()
        time.sleep(self.sound.delay)

    def record(self, seconds: float) -> Audio:
        self._catch_up()
        if not self.sound.microphone.opened():
            raise UserError(NO_MICROPHONE)
        try:
            frames = [self._frames.get(timeout=STALLED_SECONDS) for _ in range(in_frames(seconds))]
        except queue.Empty as error:
            raise UserError(NO_MICROPHONE) from error
        for frame in frames:  # The canceller must miss none.
            self.sound.clean(frame)
        return np.concatenate([frame.audio for frame in frames])

    def close(self) -> None:
        self.sound.close()
        self._mouth.close()

    def _catch_up(self) -> None:
        while not self._frames.empty():
            self.sound.clean(self._frames.get())
