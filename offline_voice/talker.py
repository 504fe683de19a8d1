"""Takes turns with the family: speaks, and listens only once it has fallen silent."""

import logging
import time
from pathlib import Path

from offline_voice.audio import FRAME_SECONDS
from offline_voice.devices import Microphone, Speaker
from offline_voice.events import Frame, Inputs
from offline_voice.hearing import models
from offline_voice.hearing.ears import Ears
from offline_voice.hearing.judge import Heard
from offline_voice.hearing.listener import Listener
from offline_voice.settings import Settings
from offline_voice.speaking.mouth import Mouth
from skill.reply import Reply

log = logging.getLogger(__name__)


class Talker:
    def __init__(self, settings: Settings, model: Path, inputs: Inputs) -> None:
        listener = Listener(models.load(model))
        self._mouth = Mouth(Speaker(settings.speaker), settings)
        self.microphone = Microphone(
            settings.microphone, lambda audio: inputs.put(Frame(audio, time.monotonic()))
        )
        self._spoke_until = 0.0
        self.listening = False
        devices = (self.microphone, self._mouth.speaker)
        if missing := [device.kind for device in devices if not device.open()]:
            log.warning(
                "No %s found, so we use the %s. Plug one in, or run `tractor doctor`.",
                " or ".join(missing),
                " and ".join({"microphone": "keyboard", "speaker": "screen"}[m] for m in missing),
            )
        self._ears = Ears(listener, judges_noises=self.microphone.working)

    def say(self, reply: Reply) -> None:
        self._mouth.say(reply.parts)
        self._spoke_until, self.listening = time.monotonic(), False

    def get_ready(self, reply: Reply, likely_next: list[Reply]) -> None:
        """Uses the time while the reply is being spoken."""
        self._ears.expect(reply)
        for likely in likely_next:
            self._mouth.prepare(likely.parts)

    def adjust(self, settings: Settings) -> None:
        self._mouth.adjust(settings)

    def still_speaking(self) -> bool:
        return self._mouth.still_speaking()

    def attend(self, frame: Frame | None) -> Heard | None:
        """Called with every frame, and a few times a second when there are none."""
        self.microphone.keep_alive()
        if self.still_speaking():
            self._spoke_until = time.monotonic()
        if frame is None:
            self.listening &= self.microphone.working
            return None
        # A frame counts only if it was recorded after the game's last sound.
        self.listening = frame.arrived - FRAME_SECONDS / 2 > self._spoke_until
        if self.listening:
            return self._ears.hear(frame.audio)
        self._ears.overhear(frame.audio)
        return None

    def close(self) -> None:
        self.microphone.close()
        self._mouth.close()
