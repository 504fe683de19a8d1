"""Speaks replies sentence by sentence, and renders the likely next ones meanwhile."""

import logging
import re
import threading
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from offline_voice.audio import SPEAKING_RATE, Audio, silence
from offline_voice.devices import Speaker
from offline_voice.echo import Sound
from offline_voice.settings import Settings
from offline_voice.speaking.piper_voices import engine_voice
from offline_voice.speaking.sounds import sound
from offline_voice.speaking.voice import Voice, VoiceError

BREATH = silence(0.22, SPEAKING_RATE)

log = logging.getLogger(__name__)


def sentences(parts: Iterable[str | Sound]) -> list[str | Sound]:
    return [
        piece
        for part in parts
        for piece in (re.split(r"(?<=[.!?]) ", part) if isinstance(part, str) else [part])
    ]


class Mouth:
    def __init__(self, speaker: Speaker, settings: Settings) -> None:
        self.speaker = speaker
        self._voice = Voice(engine_voice(settings.voice), settings.rate)
        self._gain = np.float32((settings.volume / 100) ** 2)  # Squared steps sound even.
        self._worker = ThreadPoolExecutor(1)
        self._speaking: Future[None] | None = None
        self._lock = threading.Lock()
        self._reply = 0  # Work for any earlier reply is dropped.
        self._voice_failed = False

    def still_speaking(self) -> bool:
        self.speaker.keep_alive()
        rendering = self._speaking is not None and not self._speaking.done()
        return rendering or self.speaker.busy

    def say(self, parts: list[str | Sound]) -> None:
        """Returns at once, and cuts short whatever was being said."""
        self._interrupt()
        if self.speaker.working:
            self._speaking = self._worker.submit(self._render, parts, self._reply, aloud=True)

    def prepare(self, parts: list[str | Sound]) -> None:
        if self.speaker.working and not self._voice_failed:
            self._worker.submit(self._render, parts, self._reply, aloud=False)

    def close(self) -> None:
        self._interrupt()
        self._worker.shutdown(cancel_futures=True)
        self._voice.close()
        self.speaker.close()

    def _interrupt(self) -> None:
        with self._lock:
            self._reply += 1
            self.speaker.hush()

    def _render(self, parts: list[str | Sound], reply: int, *, aloud: bool) -> None:
        for number, part in enumerate(sentences(parts)):
            audio = self._audio(part) if reply == self._reply else None
            with self._lock:
                if audio is None or reply != self._reply:
                    return
                if aloud and number:
                    self.speaker.play(BREATH)
                if aloud:
                    self.speaker.play(audio * self._gain)

    def _audio(self, part: str | Sound) -> Audio | None:
        if isinstance(part, Sound):
            return sound(part.name)
        try:
            return self._voice.render(part)
        except VoiceError:
            if not self._voice_failed:
                log.warning("The voice isn't working, so please read aloud. Try `tractor doctor`.")
            self._voice_failed = True
            return None
