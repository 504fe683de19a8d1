"""The speech engine's own process, which the game can kill if it hangs.

It reads one JSON string a line, and answers each with a length and that many bytes of sound file.
"""

import ctypes
import io
import json
import os
import sys
import tempfile
import threading
import wave
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from offline_voice.home.settings import SYSTEM_VOICE

PIPER_WORDS_A_MINUTE = 165
Render = Callable[[str], bytes]


def _system_voice(voice: str, rate: int, folder: Path) -> Render:
    import pyttsx3

    if sys.platform == "linux":  # Loaded first, the wheel's eSpeak is the one that pyttsx3 finds.
        import espeakng_loader

        os.chdir(Path(espeakng_loader.get_data_path()).parent)  # It fails on a long path.
        os.environ["ESPEAK_DATA_PATH"] = "."
        ctypes.CDLL(espeakng_loader.get_library_path())
        voice = "en-us" if voice == SYSTEM_VOICE else voice

    finished, path = threading.Event(), folder / "speech.wav"
    errors: list[Exception] = []  # pyttsx3 would carry on in another voice.

    def new_engine() -> Any:
        engine = pyttsx3.Engine()
        engine.connect("finished-utterance", lambda **_: finished.set())
        engine.connect("error", lambda exception, **_: errors.append(exception))
        engine.setProperty("rate", rate)
        if voice != SYSTEM_VOICE:
            engine.setProperty("voice", voice)
        return engine

    # On Windows and macOS an engine speaks only once. With eSpeak, a second disturbs the first.
    next_engine = cache(new_engine) if sys.platform == "linux" else new_engine

    def render(text: str) -> bytes:
        engine = next_engine()
        finished.clear()
        engine.save_to_file(text, str(path))
        engine.runAndWait()
        if sys.platform == "linux":  # There it returns early. Windows never says "finished".
            finished.wait()
        if errors:
            raise errors[0]
        return path.read_bytes()

    return render


def _piper_voice(model: str, rate: int) -> Render:
    from piper import PiperVoice, SynthesisConfig

    voice = PiperVoice.load(model)
    pace = SynthesisConfig(length_scale=PIPER_WORDS_A_MINUTE / rate)

    def render(text: str) -> bytes:
        file = io.BytesIO()
        with wave.open(file, "wb") as wav:
            voice.synthesize_wav(text, wav, pace)
        return file.getvalue()

    return render


def main(voice: str, rate: int) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # pyttsx3 prints.
    # So that it speaks with a full disk too.
    in_memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.TemporaryDirectory(dir=in_memory) as folder:
        piper = voice.endswith(".onnx")
        render = _piper_voice(voice, rate) if piper else _system_voice(voice, rate, Path(folder))
        for line in sys.stdin:
            sound = render(json.loads(line))
            answers.write(len(sound).to_bytes(4) + sound)
            answers.flush()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
