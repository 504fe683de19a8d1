"""tractor settings"""

import contextlib
from argparse import Namespace
from collections.abc import Collection
from dataclasses import asdict, replace

from offline_voice import UserError, settings
from offline_voice.devices import Microphone, Speaker
from offline_voice.hearing import models
from offline_voice.speaking import piper_voices
from offline_voice.speaking.voice import Voice, VoiceError


def run(options: Namespace) -> int:
    chosen = before = settings.load()
    if options.rate is not None:
        chosen = replace(chosen, rate=options.rate)
    if options.volume is not None:
        chosen = replace(chosen, volume=options.volume)
    if options.model is not None:
        chosen = replace(chosen, model=_one_of(options.model, models.installed(), "model"))
    if options.microphone is not None:
        name = _one_of(options.microphone, Microphone.available(), "microphone")
        chosen = replace(chosen, microphone=name)
    if options.speaker is not None:
        chosen = replace(chosen, speaker=_one_of(options.speaker, Speaker.available(), "speaker"))
    if options.voice is not None:
        chosen = replace(chosen, voice=_working_voice(options.voice.strip(), chosen.rate))
    if chosen != before:
        settings.save(chosen)
    for key, value in asdict(chosen).items():
        print(f"{key}: {value or 'default'}")
    return 0


def _one_of(wanted: str, names: Collection[str], kind: str) -> str | None:
    """The name that `wanted` is part of, or None for the default."""
    part = wanted.strip().casefold()
    if part == "default":
        return None
    exact = [name for name in names if name.casefold() == part]
    matches = exact or [name for name in names if part in name.casefold()]
    if len(matches) != 1:
        choices = ", ".join(repr(name) for name in [*(matches or names), "default"])
        raise UserError(f"{wanted!r} does not name one {kind}. Choose from {choices}.")
    return matches[0]


def _working_voice(name: str, rate: int) -> str:
    if name.lower() in (*piper_voices.VOICES, settings.DEFAULT_VOICE):
        name = name.lower()
    if name in piper_voices.VOICES:
        piper_voices.install(name)
    with contextlib.closing(Voice(piper_voices.engine_voice(name), rate)) as voice:
        try:
            voice.render("Hello!")
        except VoiceError as error:
            raise UserError(
                f"The voice {name!r} does not speak here. Choose default, ljspeech or cori, "
                "or an eSpeak voice such as en-us+f3."
            ) from error
    return name
