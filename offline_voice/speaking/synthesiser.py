"""Sentences as audio, from an engine that is restarted when it hangs."""

import contextlib
import io
import json
import subprocess
import sys
import threading
from functools import lru_cache

import soundfile

from offline_voice.sound.audio import SPEAKING_RATE, Audio, at_speech_level, decode, trimmed

REMEMBERED_SENTENCES = 120
FIRST_SENTENCE_SECONDS, SENTENCE_SECONDS = 20, 4


class VoiceError(Exception):
    """The engine gave no sound, even after a restart."""


class Synthesiser:
    def __init__(self, engine_voice: str, rate: int) -> None:
        module = "offline_voice.speaking.engines"
        self._command = [sys.executable, "-m", module, engine_voice, str(rate)]
        self.render = lru_cache(REMEMBERED_SENTENCES)(self._render)
        self._start()

    def close(self) -> None:
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            self._engine.communicate(timeout=1)
        self._engine.kill()

    def _start(self) -> None:
        self._seconds_allowed = FIRST_SENTENCE_SECONDS
        self._engine = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Out of Ctrl-C's reach. It leaves when its input closes.
        )

    def _render(self, sentence: str) -> Audio:
        for is_last_try in (False, True):
            with contextlib.suppress(OSError, soundfile.SoundFileError):
                audio = trimmed(decode(io.BytesIO(self._ask(sentence)), SPEAKING_RATE))
                if len(audio) or is_last_try:  # On a busy computer, eSpeak may save an empty file.
                    return at_speech_level(audio)
            self.close()
            self._start()
        raise VoiceError

    def _ask(self, sentence: str) -> bytes:
        engine = self._engine
        assert engine.stdin and engine.stdout
        watchdog = threading.Timer(self._seconds_allowed, engine.kill)
        watchdog.start()
        try:
            engine.stdin.write(json.dumps(sentence).encode() + b"\n")
            engine.stdin.flush()
            sound = engine.stdout.read(int.from_bytes(engine.stdout.read(4)))
        finally:
            watchdog.cancel()
        self._seconds_allowed = SENTENCE_SECONDS
        return sound
