"""`tractor settings` shows or changes what is remembered. One bad value cancels every change."""

from argparse import Namespace
from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any

from offline_voice.hearing import models
from offline_voice.home import settings
from offline_voice.sound.devices import Microphone, Speaker
from offline_voice.speaking import piper_voices
from offline_voice.speaking.voice import try_out
from skill import UserError


def run(options: Namespace) -> None:
    changes: dict[str, Any] = {}
    if options.rate is not None:
        changes["rate"] = options.rate
    if options.volume is not None:
        changes["volume"] = options.volume
    chosen = replace(settings.load(), **changes)  # This checks the numbers.

    if options.model is not None:
        changes["model"] = _full_name(options.model, models.installed(), "model")
    if options.microphone is not None:
        changes["microphone"] = _full_name(options.microphone, Microphone.available(), "microphone")
    if options.speaker is not None:
        changes["speaker"] = _full_name(options.speaker, Speaker.available(), "speaker")
    if options.voice is not None:
        changes["voice"] = _prepare_voice(options.voice.strip(), chosen.rate)

    if changes:
        settings.change(**changes)
    for name, value in asdict(replace(chosen, **changes)).items():
        print(f"{name}: {value or 'default'}")


def _full_name(wanted: str, names: Collection[str], kind: str) -> str | None:
    """Returns the one name that `wanted` is, or is a part of. For "default" it returns None."""
    part = wanted.strip().casefold()
    if part == "default":
        return None
    matches = [name for name in names if name.casefold() == part]
    if not matches:
        matches = [name for name in names if part in name.casefold()]
    if len(matches) == 1:
        return matches[0]
    candidates = matches or list(names)
    choices = ", ".join(repr(name) for name in [*candidates, "default"])
    raise UserError(f"{wanted!r} does not name one {kind}. Choose from {choices}.")


def _prepare_voice(name: str, rate: int) -> str:
    """Fetches the voice if need be, checks that it speaks, and returns the name to remember."""
    our_names = [*piper_voices.VOICES, settings.RECORDED_VOICE, settings.SYSTEM_VOICE]
    if name.lower() in our_names:
        name = name.lower()  # Any other name is a pyttsx3 id, in which the case matters.
    if name in piper_voices.VOICES:
        piper_voices.install(name)
    try_out(name, rate)
    return name
