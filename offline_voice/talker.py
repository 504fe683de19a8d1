"""The game's side of the talk: connects the microphone and the speaker to the floor."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

from offline_voice.audio import Audio
from offline_voice.devices import Microphone, Speaker
from offline_voice.echo.canceller import Canceller
from offline_voice.events import Frame, Inputs, Played
from offline_voice.floor import Floor, State
from offline_voice.hearing import models
from offline_voice.hearing.judge import Heard
from offline_voice.hearing.listener import Listener
from offline_voice.invocation import COMMAND
from offline_voice.settings import Settings
from offline_voice.speaking.mouth import Mouth
from offline_voice.views import Sounding
from skill.reply import Reply

LAST_SOUND_SECONDS = 0.2  # For the speaker to play what it has taken.

log = logging.getLogger(__name__)


class Talker:
    def __init__(self, settings: Settings, model: Path, inputs: Inputs) -> None:
        listener = Listener(models.load(model))
        self._mouth, self._canceller, self._inputs = Mouth(settings), Canceller(), inputs
        self._new_microphone = lambda: Microphone(
            settings.microphone, lambda a: inputs.put(Frame(a))
        )
        microphone = self._new_microphone()
        self._microphone: Microphone | None = microphone
        self._speaker = Speaker(settings.speaker, self._take)
        devices = (microphone, self._speaker)
        if missing := [device.kind for device in devices if not device.opened()]:
            log.warning(
                "No %s found, so we use the %s. Plug one in, or run `%s doctor`.",
                " or ".join(missing),
                " and ".join({"microphone": "keyboard", "speaker": "screen"}[m] for m in missing),
                COMMAND,
            )
        self._floor = Floor(listener, self._mouth, self._canceller, judges_noises=self.can_hear)

    @property
    def sounding(self) -> Sounding:
        if self._speaker.working and self._mouth.has_more_to_say:
            return Sounding.SPEAKING
        if not (self.can_hear and self._floor.state in (State.LISTENING, State.JUDGING)):
            return Sounding.SILENT
        return Sounding.LISTENING

    @property
    def can_hear(self) -> bool:
        return self._microphone is not None and self._microphone.working

    def switch_microphone(self, *, on: bool) -> None:
        if self._microphone:
            self._microphone.close()
        self._microphone = self._new_microphone() if on else None

    def say(self, reply: Reply) -> None:
        self._mouth.is_connected = self._speaker.working
        self._floor.say(reply)

    def get_ready(self, likely_next: Sequence[Reply]) -> None:
        self._mouth.prepare([part for reply in likely_next for part in reply.parts])

    def adjust(self, settings: Settings) -> None:
        self._mouth.adjust(settings)

    def attend(self, event: Frame | Played) -> Heard | None:
        if isinstance(event, Played):
            self._floor.played(event.audio, event.part)
            return None
        self._mouth.is_connected = self._speaker.working
        return self._floor.hear(event.audio)

    def finish_speaking(self) -> None:
        while self._speaker.working and self._mouth.has_more_to_say:
            time.sleep(0.05)
        if self._speaker.working:  # A late speaker drops what it holds when it is closed.
            time.sleep(LAST_SOUND_SECONDS + (self._canceller.delay or 0))

    def close(self) -> None:
        self.switch_microphone(on=False)
        self._speaker.close()
        self._mouth.close()

    def _take(self, count: int) -> Audio:
        audio, part = self._mouth.take(count)
        self._inputs.put(Played(audio, part))
        return audio
