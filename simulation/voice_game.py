"""A voice game runs the real loop in a simulated room, on fake devices, as fast as it will go."""

from collections.abc import Callable
from concurrent.futures import wait
from typing import Any
from unittest.mock import patch

import vosk

from offline_voice.hearing.listener import Listener
from offline_voice.hearing.taught.word_templates import on_this_computer
from offline_voice.home.settings import Settings
from offline_voice.sound import system
from offline_voice.sound.audio import FRAME_SECONDS, Frame
from offline_voice.speaking.playback import Playback
from offline_voice.table.floor import Floor, FloorState
from offline_voice.table.view import Exchange
from simulation.family import SimulatedFamily
from simulation.room import SPEAKER_BLOCK, SimulatedRoom
from skill import Command
from skill.wordings import Part

LONGEST_REPLY_SECONDS = 60


def wait_until_rendered(playback: Playback) -> None:
    """Waits until all that is to be said has its audio, so that a busy computer adds no gaps."""
    wait([queued.audio for queued in playback._queue])


class FakeDevice:
    """A fake device stands in for the microphone or the speaker, and has no thread of its own.

    `call` is the game's callback. `VoiceGame.step` calls it, where a driver's thread would.
    """

    def __init__(self, name: str | None, call: Callable[..., Any]) -> None:
        self.name = name
        self.call = call
        self.working = True
        self.is_closed = False

    def close(self) -> None:
        self.working = False
        self.is_closed = True


class VoiceGame:
    """A family plays by voice, through the real playback, echo canceller, listener and floor.

    Time moves only by `step`, one microphone frame at a time.
    """

    def __init__(
        self,
        model: vosk.Model,
        family: SimulatedFamily,
        room: SimulatedRoom,
        canceller: Any = None,
        listener: Any = None,
    ) -> None:
        """Launches the family's game. A canceller or listener, if given, replaces the real one."""
        self.family = family
        self.room = room
        self.playback = Playback(Settings(volume=100))
        with patch.multiple(system, Microphone=FakeDevice, Speaker=FakeDevice):
            self.sound: Any = self.playback.connect(self._deliver)
        if canceller:
            self.sound.canceller = canceller
        listener = listener or Listener(model, taught=on_this_computer)
        self.floor = Floor(listener, self.playback, self.sound)
        self.now = 0.0  # This many seconds have been simulated.
        # For each block that has been played of the latest reply to sound, this holds its part.
        self.sounded: list[Part] = []
        self._sounding_reply_number = 0
        family.launch(self.floor)

    @property
    def canceller(self) -> Any:
        return self.sound.canceller

    def _deliver(self, frame: Frame) -> None:
        """Passes a microphone frame on to the loop, and notes what the speaker played meanwhile."""
        parts = [part for _, part in frame.played if part]
        reply_number = len(self.family.exchanges)
        if parts and reply_number != self._sounding_reply_number:
            self._sounding_reply_number = reply_number
            self.sounded = []
        self.sounded += parts
        self.family.inputs.put(frame)

    def type(self, *utterances: str) -> None:
        self.family.type(*utterances)

    def step(self) -> Exchange | None:
        """Runs one frame. If the game replied during it, this returns the exchange."""
        family = self.family
        replies_before = len(family.exchanges)
        wait_until_rendered(self.playback)
        self.now += FRAME_SECONDS
        family.now += FRAME_SECONDS

        played = self.sound.speaker.call(SPEAKER_BLOCK)
        heard = self.room.frame(played)
        if self.sound.microphone.working:
            self.sound.microphone.call(heard)
            family.host.step(family.inputs)
        else:
            family.do(None)

        has_replied = len(family.exchanges) > replies_before
        return family.exchanges[-1] if has_replied else None

    def run(self, seconds: float, until: Callable[[], object] = lambda: False) -> Command | None:
        """Runs until the game replies, the condition holds or the time is up.

        If the game replied, this returns what it understood.
        """
        for _ in range(round(seconds / FRAME_SECONDS)):
            exchange = self.step()
            if exchange:
                return exchange.reply.understood
            if until():
                break
        return None

    def run_until_silent(self) -> Command | None:
        """Runs until the game has finished speaking, or has been interrupted and has replied."""
        silent_states = (FloorState.LISTENING, FloorState.JUDGING)
        return self.run(LONGEST_REPLY_SECONDS, until=lambda: self.floor.state in silent_states)

    def close(self) -> None:
        self.playback.close()
