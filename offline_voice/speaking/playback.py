"""Playback holds what is still to be said, and hands it to the speaker a block at a time."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

import numpy as np

from offline_voice.home import COMMAND
from offline_voice.home.settings import Settings
from offline_voice.sound.audio import SPEAKING_RATE, Audio, Frame, silence
from offline_voice.sound.system import SoundSystem
from offline_voice.speaking.music import Music
from offline_voice.speaking.voice import Voice, pause_between
from skill import Line, Part, Role

# A part that is cut short fades out over a thirtieth of a second, so that it doesn't click.
FADE_OUT = np.linspace(1, 0, SPEAKING_RATE // 30, dtype=np.float32)
# `say` waits this long for the first part, so that other work doesn't hold up its rendering.
HEAD_START_SECONDS = 0.03

log = logging.getLogger(__name__)


@dataclass
class _QueuedPart:
    """This is one part of a reply on its way to the speaker."""

    part: Part
    audio: "Future[Audio]"  # It includes the pause before the part.
    taken: int = 0  # The speaker has taken this many samples.

    @property
    def remaining(self) -> Audio:
        return self.audio.result()[self.taken :]


class Playback:
    """Playback is the queue of a reply's parts.

    The game's thread fills it, a worker thread renders each part, and the speaker's thread takes
    the samples.
    """

    def __init__(self, settings: Settings) -> None:
        self.is_connected: Callable[[], bool] = lambda: True  # It tells if the speaker works.
        self._settings = settings
        self._voice = Voice(settings.voice, settings.rate)
        self._voice_has_failed = False
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._preparations: list[Future[Audio]] = []
        self._lock = threading.Lock()  # It guards the queue and the fading tail.
        self._queue: deque[_QueuedPart] = deque()
        self._fading_tail = silence(0, SPEAKING_RATE)  # This is the end of what was cut short.

    @property
    def has_more_to_say(self) -> bool:
        return self.is_connected() and bool(self._queue)

    @property
    def gives_time(self) -> bool:
        """Tells whether the tune for moving a figure is playing, or still to come."""
        return self._hands_tune() is not None

    def connect(self, deliver: Callable[[Frame], None]) -> SoundSystem:
        """Opens the speaker that is to take its sound, and the microphone beside it."""
        sound = SoundSystem(self._settings.microphone, self._settings.speaker, self.take, deliver)
        self.is_connected = lambda: sound.speaker.working
        return sound

    def adjust(self, settings: Settings) -> None:
        """Changes the volume at once, and the rate for whatever is said next."""
        self._settings = settings
        self._worker.submit(self._voice.set_rate, settings.rate)

    def say(self, parts: Sequence[Part]) -> None:
        """Fades out whatever was being said, and queues these parts if there is a speaker."""
        with self._lock:
            self._keep_first(0)
            for preparation in self._preparations:
                preparation.cancel()
            queued_parts = self._start_rendering(parts) if self.is_connected() else []
            self._queue.extend(queued_parts)
        if queued_parts:
            wait([queued_parts[0].audio], HEAD_START_SECONDS)

    def wind_up(self, *, patiently: bool = False) -> None:
        """Cuts the reply short after its last instruction, which the family must still hear.

        Patiently, it drops only the closing question, and still calls the next child's name.
        """
        with self._lock:
            count = 0
            for number, queued in enumerate(self._queue, start=1):
                if _must_be_said(queued.part, patiently=patiently):
                    count = number
            self._keep_first(count)

    def end_the_tune(self) -> None:
        """Skips the tune for moving a figure, and goes on with what follows it."""
        with self._lock:
            tune = self._hands_tune()
            if tune is not None:
                self._cut_short(tune)
                self._queue.remove(tune)

    def prepare(self, parts: Sequence[Part]) -> None:
        """Renders what may be said next, so that the voice has it in its cache."""
        if self.is_connected() and not self._voice_has_failed:
            self._preparations = [self._worker.submit(self._render, part) for part in parts]

    def take(self, count: int) -> tuple[Audio, Part | None]:
        """Returns the next `count` samples, and the last part that they reach into.

        It never waits. Whatever hasn't been rendered yet is silence.
        """
        block = np.zeros(count, np.float32)
        with self._lock:
            part = self._fill(block)
            tail = self._fading_tail[:count]
            self._fading_tail = self._fading_tail[count:]
        block[: len(tail)] += tail
        gain = (self._settings.volume / 100) ** 2  # Squared, the volume's steps sound even.
        return block * np.float32(gain), part

    def close(self) -> None:
        self.say(())
        self._worker.shutdown(cancel_futures=True)
        self._voice.close()

    def _hands_tune(self) -> _QueuedPart | None:
        queued_parts = self._queue.copy()  # The speaker's thread may be taking from them.
        return next((queued for queued in queued_parts if queued.part.cue.role is Role.HANDS), None)

    def _start_rendering(self, parts: Sequence[Part]) -> list[_QueuedPart]:
        music = Music(parts)
        queued_parts = []
        previous = None
        for part in parts:
            audio = self._worker.submit(self._render, part, previous, music)
            queued_parts.append(_QueuedPart(part, audio))
            previous = part
        return queued_parts

    def _fill(self, block: Audio) -> Part | None:
        """Moves rendered samples from the queue into the block, and returns the last one's part."""
        part = None
        filled = 0
        while filled < len(block) and self._queue and self._queue[0].audio.done():
            queued = self._queue[0]
            part = queued.part
            samples = queued.remaining[: len(block) - filled]
            block[filled : filled + len(samples)] = samples
            filled += len(samples)
            queued.taken += len(samples)
            if len(queued.remaining) == 0:
                self._queue.popleft()
        return part

    def _keep_first(self, count: int) -> None:
        while len(self._queue) > count:
            self._cut_short(self._queue.pop())

    def _cut_short(self, queued: _QueuedPart) -> None:
        """Cancels a part's rendering, or fades it out if it has begun to sound."""
        queued.audio.cancel()
        if queued.taken > 0:
            tail = queued.remaining[: len(FADE_OUT)]
            self._fading_tail = tail * FADE_OUT[: len(tail)]

    def _render(
        self, part: Part, previous: Part | None = None, music: Music | None = None
    ) -> Audio:
        """Returns a part's audio after its pause. Whatever goes wrong costs this part alone."""
        try:
            pause = pause_between(previous, part, self._settings.rate)
            audio = np.concatenate([pause, self._voice.render(part)])
            return music.mix(part, audio) if music else audio
        except Exception as error:
            if not self._voice_has_failed:
                advice = f"so please read aloud. Try `{COMMAND} doctor`."
                log.warning("The voice isn't working (%r), %s", error, advice)
            self._voice_has_failed = True
            return silence(0, SPEAKING_RATE)


def _must_be_said(part: Part, *, patiently: bool) -> bool:
    if not patiently:
        return part.cue.role is Role.INSTRUCTION
    calls_a_child = isinstance(part, Line) and bool(part.name)
    return calls_a_child or part.cue.role is not Role.QUESTION
