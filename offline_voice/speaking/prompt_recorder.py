"""The commands that check the sound use this module to say a line and record what follows."""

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
POLL_SECONDS = 0.02


class PromptRecorder:
    """The prompt recorder speaks and records by turns. It stores nothing.

    It passes every frame through the echo canceller, which so measures the speaker's delay.
    """

    def __init__(self, settings: Settings) -> None:
        self._frames: queue.SimpleQueue[Frame] = queue.SimpleQueue()
        self._playback = Playback(settings)
        self.sound = self._playback.connect(self._frames.put)

    def say(self, cue: Cue) -> None:
        """Says the cue if there is a speaker, and returns once its sound has reached the room."""
        if not self.sound.speaker.opened():
            return
        self._playback.say(offline_wordings().render([cue]))
        while self._playback.has_more_to_say:
            time.sleep(POLL_SECONDS)
            self._skip_waiting_frames()
        time.sleep(self.sound.delay)

    def record(self, seconds: float) -> Audio:
        """Returns the microphone's next seconds, unfiltered."""
        self._skip_waiting_frames()
        if not self.sound.microphone.opened():
            raise UserError(NO_MICROPHONE)
        try:
            frames = [self._frames.get(timeout=STALLED_SECONDS) for _ in range(in_frames(seconds))]
        except queue.Empty as error:
            raise UserError(NO_MICROPHONE) from error
        for frame in frames:
            self.sound.clean(frame)
        return np.concatenate([frame.audio for frame in frames])

    def close(self) -> None:
        self.sound.close()
        self._playback.close()

    def _skip_waiting_frames(self) -> None:
        while not self._frames.empty():
            self.sound.clean(self._frames.get())
