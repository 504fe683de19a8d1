"""`tractor devices` lists the microphones and the speakers."""

from argparse import Namespace
from collections.abc import Collection

from offline_voice.home import COMMAND, settings
from offline_voice.sound.devices import Microphone, Speaker


def run(options: Namespace) -> None:
    chosen = settings.load()
    _list("Microphones", Microphone.available(), chosen.microphone)
    _list("Speakers", Speaker.available(), chosen.speaker)
    print(f"To choose: {COMMAND} settings --microphone NAME --speaker NAME")


def _list(heading: str, names: Collection[str], chosen: str | None) -> None:
    print(f"{heading}:")
    for name in names or ["(none found)"]:
        note = " (chosen)" if name == chosen else ""
        print(f"  {name}{note}")
