"""The speaker and the microphone together: each frame comes with what was played meanwhile."""

from collections import deque
from collections.abc import Callable

from offline_voice.home.settings import Settings
from offline_voice.sound.audio import Audio
from offline_voice.sound.devices import Microphone, Speaker
from offline_voice.speaking.mouth import Mouth
from offline_voice.table.events import Frame
from skill.words import Part

MOST_BLOCKS = 200  # While there is no microphone to collect them.


class SoundSystem:
    def __init__(self, settings: Settings, deliver: Callable[[Frame], None]) -> None:
        self._microphone_name, self._deliver = settings.microphone, deliver
        self._played: deque[tuple[Audio, Part | None]] = deque(maxlen=MOST_BLOCKS)
        self.mouth = Mouth(settings, is_connected=lambda: self.speaker.working)
        self.speaker = Speaker(settings.speaker, self._take)
        self.open_microphone()

    def open_microphone(self) -> None:
        self.microphone = Microphone(self._microphone_name, self._collect)

    def close(self) -> None:
        self.microphone.close()
        self.speaker.close()
        self.mouth.close()

    def _take(self, count: int) -> Audio:
        self._played.append(taken := self.mouth.take(count))
        return taken[0]

    def _collect(self, audio: Audio) -> None:
        self._deliver(Frame(audio, [self._played.popleft() for _ in range(len(self._played))]))
