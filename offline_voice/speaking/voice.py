"""Each part of a reply as audio: its recording, or else a synthesiser's reading."""

import contextlib
from functools import lru_cache
from pathlib import Path

import numpy as np

from offline_voice.home import COMMAND
from offline_voice.home.settings import RECORDED_VOICE, SYSTEM_VOICE, USUAL_RATE
from offline_voice.sound.audio import SPEAKING_RATE, Audio, at_speed, decode, silence, trimmed
from offline_voice.speaking.piper_voices import engine_voice
from offline_voice.speaking.recordings import recording
from offline_voice.speaking.synthesiser import Synthesiser, VoiceError
from skill import Cue, Line, Part, Role, Sound, UserError, offline_wordings

REMEMBERED_RECORDINGS = 40
BREATH_SECONDS, COMMA_SECONDS, FADE_SECONDS = 0.25, 0.08, 0.2


class Voice:
    def __init__(self, name: str, rate: int) -> None:
        engine = engine_voice(name)
        self._recorded = engine == RECORDED_VOICE
        self._engine = SYSTEM_VOICE if self._recorded else engine
        self._rate = rate
        self._synthesiser: Synthesiser | None = None  # Most families never need one.

    def set_rate(self, rate: int) -> None:
        if rate != self._rate:
            self._rate = rate
            self.close()

    def render(self, part: Part) -> Audio:
        path = recording(part)
        if isinstance(part, Sound):
            return _lasting(_played(path, 1), part.cue.seconds)
        if self._recorded and path.exists():
            return _played(path, self._rate / USUAL_RATE)
        self._synthesiser = self._synthesiser or Synthesiser(self._engine, self._rate)
        return self._synthesiser.render(part.text)

    def close(self) -> None:
        if self._synthesiser:
            self._synthesiser.close()
        self._synthesiser = None


def try_out(name: str, rate: int) -> float:
    """The seconds of speech that it made. An unusual name in it tries the synthesiser too."""
    parts = offline_wordings().render([Cue("turn_given", child=0)], ["Tractor Ride"])
    try:
        with contextlib.closing(Voice(name, rate)) as voice:
            return sum(len(voice.render(part)) for part in parts) / SPEAKING_RATE
    except VoiceError as error:
        raise UserError(
            f"The voice {name!r} does not speak here. Install Tractor Ride again, or give "
            f"`{COMMAND} settings --voice` one of default, system, ljspeech, cori or en-us+f3."
        ) from error


def pause_between(before: Part | None, after: Part, rate: int) -> Audio:
    if before is None or after.cue.role is Role.MUSIC:
        return silence(0, SPEAKING_RATE)
    ends_a_sentence = isinstance(before, Line) and before.text.endswith((".", "!", "?"))
    seconds = BREATH_SECONDS if ends_a_sentence and isinstance(after, Line) else COMMA_SECONDS
    return silence(seconds * USUAL_RATE / rate, SPEAKING_RATE)


def _lasting(sound: Audio, seconds: float) -> Audio:
    if not seconds:
        return sound
    left = np.arange(round(seconds * SPEAKING_RATE), dtype=np.float32)[::-1] / SPEAKING_RATE
    return np.resize(sound, len(left)) * np.minimum(left / FADE_SECONDS, 1)


@lru_cache(REMEMBERED_RECORDINGS)
def _played(path: Path, speed: float) -> Audio:
    audio = decode(path, SPEAKING_RATE)
    if speed == 1:
        return audio
    return trimmed(at_speed(audio, speed))
