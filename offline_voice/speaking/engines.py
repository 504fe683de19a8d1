"""This module is the speech engine's own process, which the game can kill if it hangs.

It reads one sentence a line, as a JSON string. It answers each with a length, and then that many
bytes of a sound file. `synthesiser` is the other end.
"""

import ctypes
import io
import json
import os
import sys
import threading
import wave
from pathlib import Path
from typing import Any

from offline_voice.home.settings import SYSTEM_VOICE
from offline_voice.speaking import speech_file

LENGTH_BYTES = 4
PIPER_WORDS_A_MINUTE = 165
DEFAULT_ESPEAK_VOICE = "en-us"


class SystemEngine:
    """This engine speaks through pyttsx3: with eSpeak on Linux, and the system's own elsewhere."""

    def __init__(self, voice: str, rate: int) -> None:
        self._voice = voice
        self._rate = rate
        self._engine: Any = None
        self._finished = threading.Event()
        self._errors: list[Exception] = []
        if sys.platform == "linux":
            _load_bundled_espeak()
            if voice == SYSTEM_VOICE:
                self._voice = DEFAULT_ESPEAK_VOICE

    def render(self, text: str) -> bytes:
        """Returns the text as a sound file."""
        # On Windows and macOS an engine speaks only once. With eSpeak, a second disturbs the first.
        if self._engine is None or sys.platform != "linux":
            self._engine = self._new_engine()
        self._finished.clear()
        with speech_file.temporary_path() as path:
            self._engine.save_to_file(text, str(path))
            self._engine.runAndWait()
            if sys.platform == "linux":  # There it returns early. Windows never says "finished".
                self._finished.wait()
            if self._errors:  # pyttsx3 would carry on in another voice.
                raise self._errors[0]
            return path.read_bytes()

    def _new_engine(self) -> Any:
        import pyttsx3

        engine = pyttsx3.Engine()
        engine.connect("finished-utterance", lambda **_: self._finished.set())
        engine.connect("error", lambda exception, **_: self._errors.append(exception))
        engine.setProperty("rate", self._rate)
        if self._voice != SYSTEM_VOICE:
            engine.setProperty("voice", self._voice)
        return engine


def _load_bundled_espeak() -> None:
    """Loads the eSpeak that was installed with the game, so that pyttsx3 finds that one."""
    import espeakng_loader

    os.chdir(Path(espeakng_loader.get_data_path()).parent)  # eSpeak fails on a long path.
    os.environ["ESPEAK_DATA_PATH"] = "."
    ctypes.CDLL(espeakng_loader.get_library_path())


class PiperEngine:
    """This engine speaks with one of Piper's neural voices."""

    def __init__(self, model_path: str, rate: int) -> None:
        from piper import PiperVoice, SynthesisConfig

        self._voice = PiperVoice.load(model_path)
        self._config = SynthesisConfig(length_scale=PIPER_WORDS_A_MINUTE / rate)

    def render(self, text: str) -> bytes:
        """Returns the text as a sound file."""
        file = io.BytesIO()
        with wave.open(file, "wb") as wav:
            self._voice.synthesize_wav(text, wav, self._config)
        return file.getvalue()


def main(voice: str, rate: int) -> None:
    """Answers sentences until the input closes. The rate is in words a minute."""
    # pyttsx3 prints, so the answers move to a copy of standard output.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    engine = PiperEngine(voice, rate) if voice.endswith(".onnx") else SystemEngine(voice, rate)
    for line in sys.stdin:
        sound = engine.render(json.loads(line))
        answers.write(len(sound).to_bytes(LENGTH_BYTES) + sound)
        answers.flush()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
