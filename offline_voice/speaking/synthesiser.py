"""The synthesiser says the sentences that have no recording."""

import contextlib
import io
import json
import os
import subprocess
import sys
import threading
from functools import lru_cache

import soundfile

from offline_voice.sound.audio import SPEAKING_RATE, Audio, at_speech_level, decode, trimmed
from offline_voice.speaking import engines, speech_file

REMEMBERED_SENTENCES = 120
# An engine that takes longer than this has hung. For its first sentence it also has to load.
SENTENCE_SECONDS = 4
FIRST_SENTENCE_SECONDS = 20
EXIT_SECONDS = 1


class VoiceError(Exception):
    """The engine gave no sound, even after a restart."""


class Synthesiser:
    """The synthesiser runs a speech engine in another process, and restarts it when it hangs."""

    def __init__(self, engine_voice: str, rate: int) -> None:
        self._command = [sys.executable, "-m", engines.__name__, engine_voice, str(rate)]
        self.render = lru_cache(REMEMBERED_SENTENCES)(self._render)
        self._start()

    def close(self) -> None:
        """Asks the engine to exit, kills it if it doesn't, and removes what it may have left."""
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            self._engine.communicate(timeout=EXIT_SECONDS)
        self._engine.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._engine.wait(EXIT_SECONDS)  # Windows can't remove a file that is still open.
        speech_file.remove(self._speech_file_name)

    def _start(self) -> None:
        self._seconds_allowed = FIRST_SENTENCE_SECONDS
        self._speech_file_name = speech_file.new_name()
        self._engine = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, speech_file.NAME_VARIABLE: self._speech_file_name},
            start_new_session=True,  # Ctrl-C can't reach it. It exits when its input closes.
        )

    def _render(self, sentence: str) -> Audio:
        """Returns the sentence as audio. If the engine fails, a new one gets a second try."""
        for is_last_try in (False, True):
            with contextlib.suppress(OSError, soundfile.SoundFileError):
                sound_file = io.BytesIO(self._ask(sentence))
                audio = trimmed(decode(sound_file, SPEAKING_RATE))
                # On a busy computer, eSpeak may save an empty file.
                if len(audio) > 0 or is_last_try:
                    return at_speech_level(audio)
            self.close()
            self._start()
        raise VoiceError

    def _ask(self, sentence: str) -> bytes:
        """Returns the engine's sound file. It is empty or cut short if the engine dies or hangs."""
        engine = self._engine
        assert engine.stdin and engine.stdout
        watchdog = threading.Timer(self._seconds_allowed, engine.kill)
        watchdog.start()
        try:
            engine.stdin.write(json.dumps(sentence).encode() + b"\n")
            engine.stdin.flush()
            length = int.from_bytes(engine.stdout.read(engines.LENGTH_BYTES))
            sound = engine.stdout.read(length)
        finally:
            watchdog.cancel()
        self._seconds_allowed = SENTENCE_SECONDS
        return sound
