"""The game at a simulated table: all of it but the devices, as fast as the processor allows."""

from offline_voice.hearing.listener import Listener
from offline_voice.home.settings import Settings
from offline_voice.sound.audio import FRAME_SECONDS
from offline_voice.sound.echo.canceller import Canceller
from offline_voice.speaking.mouth import Mouth
from offline_voice.table.events import Frame
from offline_voice.table.floor import Floor, State
from tests.support.simulated_room import BLOCK


class Table:
    def __init__(self, model, family, room, canceller=None, judges_noises=False):
        self.family, self.room, self.canceller = family, room, canceller or Canceller()
        self.mouth = Mouth(Settings(volume=100))
        self.floor = Floor(Listener(model), self.mouth, self.canceller, judges_noises=judges_noises)
        self.now = 0.0
        self.sounded = []  # The part in each block that was played.
        self.reply()

    def reply(self):
        """Has the game speak the family's latest reply."""
        self.floor.say(self.family.reply)
        self.mouth.wait_until_rendered()
        self.sounded.clear()

    def type(self, *utterances):
        self.family.type(*utterances)
        self.reply()

    def step(self):
        audio, part = self.mouth.take(BLOCK)
        self.sounded += [part] if part else []
        self.now += FRAME_SECONDS
        return self.floor.hear(Frame(self.room.frame(audio), [(audio, part)]))

    def run(self, seconds, until=lambda: False):
        """Returns what the game heard, if that ended the wait. It has not replied yet."""
        for _ in range(round(seconds / FRAME_SECONDS)):
            if (heard := self.step()) or until():
                return heard
        return None

    def run_until_silent(self):
        return self.run(60, lambda: self.floor.state in (State.LISTENING, State.JUDGING))

    def close(self):
        self.mouth.close()
