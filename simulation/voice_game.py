"""The game's real loop in a simulated room, through fake devices and as fast as it will go."""

from concurrent.futures import wait
from unittest.mock import patch

from offline_voice.hearing.listener import Listener
from offline_voice.hearing.taught.known import on_this_computer
from offline_voice.home.settings import Settings
from offline_voice.sound import system
from offline_voice.sound.audio import FRAME_SECONDS
from offline_voice.speaking.playback import Playback
from offline_voice.table.floor import Floor, FloorState
from simulation.room import BLOCK


def wait_until_rendered(playback):
    wait([piece.audio for piece in playback._pieces])


class FakeDevice:
    """The table calls it, where a driver's thread would."""

    def __init__(self, name, call):
        self.name, self.call, self.working, self.is_closed = name, call, True, False

    def close(self):
        self.working, self.is_closed = False, True


class VoiceGame:
    def __init__(self, model, family, room, canceller=None, listener=None):
        """The family has not launched the game yet."""
        self.family, self.room, self.playback = family, room, Playback(Settings(volume=100))
        with patch.multiple(system, Microphone=FakeDevice, Speaker=FakeDevice):
            self.sound = self.playback.connect(self._deliver)
        self.sound.canceller = canceller or self.sound.canceller
        listener = listener or Listener(model, taught=on_this_computer)
        self.floor = Floor(listener, self.playback, self.sound)
        self.now = 0.0
        self.sounded = []  # The part in each block of the latest reply that has begun to sound.
        self._sounding_reply = 0
        family.launch(self.floor)

    @property
    def canceller(self):
        return self.sound.canceller

    def _deliver(self, frame):
        if parts := [part for _, part in frame.played if part]:
            if self._sounding_reply != len(self.family.exchanges):
                self._sounding_reply, self.sounded = len(self.family.exchanges), []
            self.sounded += parts
        self.family.inputs.put(frame)

    def type(self, *utterances):
        self.family.type(*utterances)

    def step(self):
        """One frame. Returns the exchange, if the game has replied."""
        family, replies = self.family, len(self.family.exchanges)
        wait_until_rendered(self.playback)
        self.now += FRAME_SECONDS
        family.now += FRAME_SECONDS
        frame = self.room.frame(self.sound.speaker.call(BLOCK))
        if self.sound.microphone.working:
            self.sound.microphone.call(frame)
        else:
            family.inputs.put(None)
        family.host.step(family.inputs)
        return family.exchanges[-1] if len(family.exchanges) > replies else None

    def run(self, seconds, until=lambda: False):
        """Returns what the game understood, if its reply ended the wait."""
        for _ in range(round(seconds / FRAME_SECONDS)):
            if (exchange := self.step()) or until():
                return exchange and exchange.reply.understood
        return None

    def run_until_silent(self):
        return self.run(60, lambda: self.floor.state in (FloorState.LISTENING, FloorState.JUDGING))

    def close(self):
        self.playback.close()
