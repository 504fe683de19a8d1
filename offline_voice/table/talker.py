"""The game's side of the talk: connects the sound system to the floor."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

from offline_voice.hearing import models
from offline_voice.hearing.judge import Heard
from offline_voice.hearing.listener import Listener
from offline_voice.home.invocation import COMMAND
from offline_voice.home.settings import Settings
from offline_voice.screens.labels import LABELS
from offline_voice.screens.views import Sounding
from offline_voice.sound.echo.canceller import Canceller
from offline_voice.sound.system import SoundSystem
from offline_voice.table.events import Frame, Inputs
from offline_voice.table.floor import Floor, State
from skill.reply import Reply
from skill.words import local_words

LAST_SOUND_SECONDS = 0.2  # For the speaker to play what it has taken.
STAND_INS = {"microphone": "keyboard", "speaker": "screen"}

log = logging.getLogger(__name__)


class Talker:
    def __init__(self, settings: Settings, model: Path, inputs: Inputs) -> None:
        self._checked: set[tuple[str, str]] = set()
        self._listener = Listener(models.load(model))
        self._sound, self._canceller = SoundSystem(settings, inputs.put), Canceller()
        self._mouth = self._sound.mouth
        devices = (self._sound.microphone, self._sound.speaker)
        if missing := [device.kind for device in devices if not device.opened()]:
            log.warning(
                "No %s found, so we use the %s. Plug one in, or run `%s doctor`.",
                *(" or ".join(missing), " and ".join(map(STAND_INS.__getitem__, missing)), COMMAND),
            )
        self._floor = Floor(
            self._listener, self._mouth, self._canceller, judges_noises=self.can_hear
        )

    @property
    def sounding(self) -> Sounding:
        if self._mouth.has_more_to_say:
            return Sounding.SPEAKING
        waiting = self._floor.state in (State.LISTENING, State.JUDGING)
        return Sounding.LISTENING if waiting and self.can_hear else Sounding.SILENT

    @property
    def can_hear(self) -> bool:
        return self._sound.microphone.working

    def switch_microphone(self, *, on: bool) -> None:
        self._sound.open_microphone() if on else self._sound.microphone.close()

    def say(self, reply: Reply) -> None:
        self._point_out_unknown(reply.scene.names)
        self._floor.say(reply)

    def get_ready(self, likely_next: Sequence[Reply]) -> None:
        self._mouth.prepare([part for reply in likely_next for part in reply.parts])

    def adjust(self, settings: Settings) -> None:
        self._mouth.adjust(settings)

    def hear(self, frame: Frame) -> Heard | None:
        return self._floor.hear(frame)

    def finish_speaking(self) -> None:
        while self._mouth.has_more_to_say:
            time.sleep(0.05)
        if self._sound.speaker.working:  # A late speaker drops what it holds when it is closed.
            time.sleep(LAST_SOUND_SECONDS + (self._canceller.delay or 0))

    def close(self) -> None:
        self._sound.close()

    def _point_out_unknown(self, names: tuple[str, ...]) -> None:
        for name, colour in zip(names, local_words().children(), strict=False):
            if (name, colour) not in self._checked and not self._listener.knows(name):
                log.warning(LABELS["terminal"]["unknown_name"].format(name=name, colour=colour))
            self._checked.add((name, colour))
