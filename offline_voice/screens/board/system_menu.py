"""Part of the grown-ups' menu is about the computer, so that nobody needs a terminal."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import segno

from offline_voice.home import pairing, settings, taught_words
from offline_voice.screens import LABELS
from offline_voice.screens.board.server import BoardServer, is_this_computer
from offline_voice.table.inputs import End, Inputs
from skill import UserError

if TYPE_CHECKING:
    from offline_voice.sound.system import SoundSystem

MENU_LABELS = LABELS["board"]["menu"]
EMPTY_METER_DB = -70  # The level meter runs from here up to full scale, which is 0 dB.


class SystemMenu:
    """The system menu shows and changes the sound, the taught words and sharing, and can quit.

    The rest of the grown-ups' menu is about the game, and sends taps to the `Board`.
    """

    def __init__(self, inputs: Inputs, server: BoardServer) -> None:
        self.sound: SoundSystem | None = None  # It stays None with `--text`.
        self.last_heard = ""  # This is the line that `--explain` would have printed last.
        self._inputs = inputs
        self._server = server

    def status(self) -> dict[str, Any]:
        """Returns what the menu shows. The page asks several times a second while it is open."""
        return {
            "level": self._meter_reading(),
            "heard": self.last_heard,
            "code": _qr_code(self._server.tablet_link) if self._server.is_shared else "",
            "notes": self._notes_on_sound(),
            "words": [(path.name, taught_words.label(path)) for path in taught_words.paths()],
        }

    def devices(self) -> dict[str, Any]:
        """Lists the microphones and the speakers, with the name of the one that is chosen."""
        if self.sound is None:
            return {}
        return {
            device.kind: {"names": device.usable(device.available()), "chosen": device.name}
            for device in (self.sound.microphone, self.sound.speaker)
        }

    def perform(self, action: object, value: object, *, from_this_computer: bool) -> None:
        """Does what a control asks. The action and its value come unchecked from the page."""
        match action:
            case "quit":
                self._inputs.put(End.QUIT)
            case "drop":
                _drop_taught_word(value)
            case "tablet":
                self._set_shared(value == "on", from_this_computer=from_this_computer)
            case "microphone" | "speaker" as kind if self.sound:
                name = str(value) or None  # An empty name means the system's default.
                self.sound.choose(kind, name)
                settings.change(**{kind: name})
            case _:
                raise UserError(MENU_LABELS["not_here"])

    def _set_shared(self, shared: bool, *, from_this_computer: bool) -> None:
        if shared and not _is_on_a_network():
            raise UserError(MENU_LABELS["no_network"])
        if not from_this_computer:
            raise UserError(MENU_LABELS["not_here"])
        self._server.set_shared(shared)

    def _meter_reading(self) -> float:
        """Returns the microphone's level on a decibel scale, where 0 is empty and 1 is full."""
        if self.sound is None or not self.sound.microphone.working:
            return 0
        level_db = 20 * math.log10(self.sound.level)
        return 1 - level_db / EMPTY_METER_DB

    def _notes_on_sound(self) -> str:
        """Says what is wrong with the sound, or else whether the game can be interrupted."""
        sound = self.sound
        if sound is None:
            return str(MENU_LABELS["no_sound"])
        if sound.microphone.is_closed:
            return str(MENU_LABELS["microphone_off"])
        missing = [device for device in (sound.microphone, sound.speaker) if not device.working]
        if missing:
            return " ".join(MENU_LABELS["missing"].format(kind=device.kind) for device in missing)
        is_measured = sound.canceller.no_echo or sound.canceller.delay is not None
        how = sound.how_interrupting_works if is_measured else MENU_LABELS["unmeasured"]
        return str(MENU_LABELS["interrupting"].format(how=how))


def _drop_taught_word(file_name: object) -> None:
    """Drops the taught word in that file. The name of any other file does nothing."""
    for path in taught_words.paths():
        if path.name == file_name:
            taught_words.drop(path)


def _is_on_a_network() -> bool:
    best_address = pairing.addresses()[0]
    return not is_this_computer(best_address)


@lru_cache(maxsize=1)
def _qr_code(link: str) -> str:
    """Draws the link as SVG."""
    return segno.make(link).svg_inline(omitsize=True, light="#fff")
