"""This module turns each part of a reply into audio, and times the pauses between them."""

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
SENTENCE_PAUSE_SECONDS = 0.25
SHORT_PAUSE_SECONDS = 0.08
TUNE_FADE_SECONDS = 0.2


class Voice:
    """The voice plays a part's recording, or has a synthesiser read it.

    Only the default voice has recorded lines. Every voice plays the recorded sounds.
    """

    def __init__(self, name: str, rate: int) -> None:
        """`rate` is in words a minute."""
        chosen = engine_voice(name)
        self._has_recordings = chosen == RECORDED_VOICE
        self._engine_voice = SYSTEM_VOICE if self._has_recordings else chosen
        self._rate = rate
        self._synthesiser: Synthesiser | None = None  # Most families never need one.

    def set_rate(self, rate: int) -> None:
        if rate != self._rate:
            self._rate = rate
            self.close()  # The next synthesiser starts with the new rate.

    def render(self, part: Part) -> Audio:
        path = recording(part)
        if isinstance(part, Sound):
            sound = _load(path, speed=1)
            return _looped(sound, part.cue.seconds) if part.cue.seconds else sound
        if self._has_recordings and path.exists():
            return _load(path, speed=self._rate / USUAL_RATE)
        if self._synthesiser is None:
            self._synthesiser = Synthesiser(self._engine_voice, self._rate)
        return self._synthesiser.render(part.text)

    def close(self) -> None:
        if self._synthesiser is not None:
            self._synthesiser.close()
        self._synthesiser = None


def try_out(name: str, rate: int) -> float:
    """Renders a sample line with this voice, and returns its length in seconds.

    The line calls a child by a name that has no recording, so it tries the synthesiser too.
    """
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
    """Returns the silence between two parts, which is longest between two sentences."""
    if before is None or after.cue.role is Role.MUSIC:
        return silence(0, SPEAKING_RATE)
    ends_a_sentence = isinstance(before, Line) and before.text.endswith((".", "!", "?"))
    is_between_sentences = ends_a_sentence and isinstance(after, Line)
    seconds = SENTENCE_PAUSE_SECONDS if is_between_sentences else SHORT_PAUSE_SECONDS
    return silence(seconds * USUAL_RATE / rate, SPEAKING_RATE)


def _looped(sound: Audio, seconds: float) -> Audio:
    """Repeats or cuts a sound to last this long, and fades its end out."""
    count = round(seconds * SPEAKING_RATE)
    seconds_left = np.arange(count, dtype=np.float32)[::-1] / SPEAKING_RATE
    fade_out = np.minimum(seconds_left / TUNE_FADE_SECONDS, 1)
    return np.resize(sound, count) * fade_out


@lru_cache(REMEMBERED_RECORDINGS)
def _load(path: Path, speed: float) -> Audio:
    audio = decode(path, SPEAKING_RATE)
    if speed == 1:
        return audio
    return trimmed(at_speed(audio, speed))
