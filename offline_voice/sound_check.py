"""The speaker and the microphone, for the two commands that check things. Nothing is stored."""

import contextlib
import queue
import time
from collections.abc import Iterator

import numpy as np

from offline_voice import UserError
from offline_voice.audio import FRAME_SECONDS, Audio
from offline_voice.devices import STALLED_SECONDS, Microphone, Speaker
from offline_voice.echo.canceller import Canceller
from offline_voice.events import Frame, Played
from offline_voice.invocation import COMMAND
from offline_voice.settings import Settings
from offline_voice.speaking.mouth import Mouth
from offline_voice.thresholds import UNKNOWN_DELAY
from skill.words import Cue, local_words

NO_MICROPHONE = f"No microphone found. Plug one in, or choose one that `{COMMAND} devices` lists."


class SoundCheck:
    def __init__(self, settings: Settings) -> None:
        self._events: queue.SimpleQueue[Frame | Played] = queue.SimpleQueue()
        self._mouth, self.canceller = Mouth(settings), Canceller()
        self.microphone = Microphone(
            settings.microphone, lambda audio: self._events.put(Frame(audio))
        )
        self.speaker = Speaker(settings.speaker, self._take)

    def say(self, cue: Cue) -> None:
        """Returns once it has been heard."""
        self._mouth.is_connected = self.speaker.opened()
        self._mouth.say(local_words().render([cue]))
        while self._mouth.has_more_to_say and self.speaker.working:
            time.sleep(0.02)
        self._catch_up()
        if self.speaker.working and not self.canceller.no_echo:
            time.sleep(self.canceller.delay or UNKNOWN_DELAY)
        self._catch_up()

    def record(self, seconds: float) -> Audio:
        self._catch_up()
        count, frames = round(seconds / FRAME_SECONDS), list[Audio]()
        while len(frames) < count and self.microphone.opened():
            frames += self._next_frames(STALLED_SECONDS)
        if len(frames) < count:
            raise UserError(NO_MICROPHONE)
        return np.concatenate(frames)

    def close(self) -> None:
        self.microphone.close()
        self.speaker.close()
        self._mouth.close()

    def _catch_up(self) -> None:
        while not self._events.empty():
            list(self._next_frames(0))

    def _next_frames(self, timeout: float) -> Iterator[Audio]:
        """One or none."""
        with contextlib.suppress(queue.Empty):
            event = self._events.get(timeout=timeout)
            if isinstance(event, Played):
                self.canceller.played.add(event.audio)
            else:
                self.canceller.clean(event.audio)
                yield event.audio

    def _take(self, count: int) -> Audio:
        audio, part = self._mouth.take(count)
        self._events.put(Played(audio, part))
        return audio
