"""What the grown-ups' menu can see and do beyond the game, so that nobody needs a terminal."""

import logging
import math
from typing import TYPE_CHECKING, Any

from offline_voice.hearing import heard
from offline_voice.home import pairing, settings, taught_words
from offline_voice.screens import LABELS
from offline_voice.screens.board.board import Board
from offline_voice.screens.board.door import Door, is_here
from offline_voice.table.inputs import End, Inputs
from offline_voice.table.view import Exchange, View
from skill import UserError

if TYPE_CHECKING:
    from offline_voice.sound.system import SoundSystem

FAINTEST_DB = -70
WORDS = LABELS["board"]["menu"]


class Computer(logging.Handler, View):
    """It also reads the log, for what was last heard and for any warning."""

    def __init__(self, inputs: Inputs, door: Door) -> None:
        super().__init__()
        self.board, self.door, self._inputs, self._last_heard = Board(inputs), door, inputs, ""
        self.sound: SoundSystem | None = None

    def show(self, exchange: Exchange) -> None:
        if exchange.reply.forget:
            self._last_heard = ""
            self.door.forget_the_tablets()

    def follow_the_log(self) -> None:
        assert logging.lastResort is not None
        logging.root.handlers = [self, logging.lastResort]
        heard.log.setLevel(logging.INFO)

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno < logging.WARNING:
            self._last_heard = record.getMessage()
        else:
            self.board.show_problem(record.getMessage())

    def news(self) -> dict[str, Any]:
        sound = self.sound
        hearing = sound and sound.microphone.working
        return {
            "level": 1 - 20 * math.log10(sound.level) / FAINTEST_DB if sound and hearing else 0,
            "heard": self._last_heard,
            "code": self.door.code,
            "notes": self._notes(),
            "words": [(path.name, taught_words.label(path)) for path in taught_words.paths()],
        }

    def devices(self) -> dict[str, Any]:
        both = (self.sound.microphone, self.sound.speaker) if self.sound else ()
        return {
            one.kind: {"names": one.usable(one.available()), "chosen": one.name} for one in both
        }

    def do(self, chore: object, value: object, *, here: bool) -> None:
        match chore:
            case "quit":
                self._inputs.put(End.QUIT)
            case "drop":
                for path in (path for path in taught_words.paths() if path.name == value):
                    taught_words.drop(path)
            case "tablet" if value == "on" and is_here(pairing.addresses()[0]):
                raise UserError(WORDS["no_network"])
            case "tablet" if here:
                self.door.share(value == "on")
            case "microphone" | "speaker" as kind if self.sound:
                self.sound.choose(kind, name := str(value) or None)
                settings.change(**{kind: name})
            case _:
                raise UserError(WORDS["not_here"])

    def _notes(self) -> str:
        if self.sound is None:
            return str(WORDS["no_sound"])
        if self.sound.microphone.is_closed:
            return str(WORDS["microphone_off"])
        both, canceller = (self.sound.microphone, self.sound.speaker), self.sound.canceller
        missing = [WORDS["missing"].format(kind=one.kind) for one in both if not one.working]
        measured = canceller.no_echo or canceller.delay is not None
        how = self.sound.how_interrupting_works if measured else WORDS["unmeasured"]
        return " ".join(missing) or WORDS["interrupting"].format(how=how)
