"""Speaks replies part by part, and renders the likely next ones meanwhile."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from offline_voice.audio import Audio
from offline_voice.devices import Speaker
from offline_voice.settings import Settings
from offline_voice.speaking.voice import Voice, pause_between
from skill.words import Part

log = logging.getLogger(__name__)


class Mouth:
    def __init__(self, speaker: Speaker, settings: Settings) -> None:
        self.speaker = speaker
        self._voice = Voice(settings.voice, settings.rate)
        self._settings = settings
        self._worker = ThreadPoolExecutor(1)
        self._speaking: Future[None] | None = None
        self._lock = threading.Lock()
        self._reply = 0  # Work for any earlier reply is dropped.
        self._voice_failed = False

    def adjust(self, settings: Settings) -> None:
        self._settings = settings
        self._worker.submit(self._voice.set_rate, settings.rate)

    def still_speaking(self) -> bool:
        self.speaker.keep_alive()
        rendering = self._speaking is not None and not self._speaking.done()
        return rendering or self.speaker.busy

    def say(self, parts: Sequence[Part]) -> None:
        """Returns at once, and cuts short whatever was being said."""
        self._interrupt()
        if self.speaker.working:
            self._speaking = self._worker.submit(self._speak, parts, self._reply)

    def prepare(self, parts: Sequence[Part]) -> None:
        if self.speaker.working and not self._voice_failed:
            for part in parts:
                self._worker.submit(self._audio, part, self._reply)

    def close(self) -> None:
        self._interrupt()
        self._worker.shutdown(cancel_futures=True)
        self._voice.close()
        self.speaker.close()

    def _interrupt(self) -> None:
        with self._lock:
            self._reply += 1
            self.speaker.hush()

    def _speak(self, parts: Sequence[Part], reply: int) -> None:
        gain = np.float32((self._settings.volume / 100) ** 2)  # Squared steps sound even.
        for before, part in zip((None, *parts), parts, strict=False):
            audio = self._audio(part, reply)
            with self._lock:
                if audio is not None and reply == self._reply:
                    if before:
                        self.speaker.play(pause_between(before, part, self._settings.rate))
                    self.speaker.play(audio * gain)

    def _audio(self, part: Part, reply: int) -> Audio | None:
        """Whatever goes wrong costs this part alone."""
        try:
            return self._voice.render(part) if reply == self._reply else None
        except Exception as error:
            if not self._voice_failed:
                log.warning(
                    "The voice isn't working (%r), so please read aloud. Try `tractor doctor`.",
                    error,
                )
            self._voice_failed = True
            return None
