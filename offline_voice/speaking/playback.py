"""What is still to be said. It is rendered in the background, for the speaker to take."""

import itertools
import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

import numpy as np

from offline_voice.home import COMMAND
from offline_voice.home.settings import Settings
from offline_voice.sound.audio import SPEAKING_RATE, Audio, Frame
from offline_voice.sound.system import SoundSystem
from offline_voice.speaking.music import Music
from offline_voice.speaking.voice import Voice, pause_between
from skill import Line, Part, Role

FADE = np.linspace(1, 0, SPEAKING_RATE // 30, dtype=np.float32)
HEAD_START_SECONDS = 0.03

log = logging.getLogger(__name__)


@dataclass
class _Piece:
    part: Part
    audio: "Future[Audio]"  # With the pause before it.
    taken: int = 0


class Playback:
    def __init__(self, settings: Settings) -> None:
        self.is_connected: Callable[[], bool] = lambda: True  # To a speaker that works.
        self._voice, self._settings = Voice(settings.voice, settings.rate), settings
        self._worker = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._pieces: deque[_Piece] = deque()
        self._rehearsals: list[Future[Audio]] = []
        self._fading = FADE[:0]
        self._voice_failed = False

    @property
    def has_more_to_say(self) -> bool:
        return self.is_connected() and bool(self._pieces)

    @property
    def gives_time(self) -> bool:
        """A tune for the hands is playing, or still to come."""
        return any(piece.part.cue.role is Role.HANDS for piece in self._pieces.copy())

    def connect(self, deliver: Callable[[Frame], None]) -> SoundSystem:
        """Opens the speaker that is to take its sound, and the microphone beside it."""
        sound = SoundSystem(self._settings.microphone, self._settings.speaker, self.take, deliver)
        self.is_connected = lambda: sound.speaker.working
        return sound

    def adjust(self, settings: Settings) -> None:
        self._settings = settings
        self._worker.submit(self._voice.set_rate, settings.rate)

    def say(self, parts: Sequence[Part]) -> None:
        """Fades out whatever was being said."""
        with self._lock:
            self._keep(0)
            for rehearsal in self._rehearsals:
                rehearsal.cancel()
            music = Music(parts)
            pieces = [
                _Piece(part, self._worker.submit(self._render, before, part, music))
                for before, part in itertools.pairwise((None, *parts))
                if part and self.is_connected()
            ]
            self._pieces.extend(pieces)
        wait([piece.audio for piece in pieces[:1]], HEAD_START_SECONDS)

    def wind_up(self, *, patiently: bool = False) -> None:
        """Finishes what the family must do, and drops the rest. Patiently, it drops only the
        question, after the next child's name."""

        def matters(part: Part) -> bool:
            calls = isinstance(part, Line) and bool(part.name)
            waited_for = patiently and (calls or part.cue.role is not Role.QUESTION)
            return part.cue.role is Role.INSTRUCTION or waited_for

        with self._lock:
            kept = (n + 1 for n, piece in enumerate(self._pieces) if matters(piece.part))
            self._keep(max(kept, default=0))

    def end_the_tune(self) -> None:
        with self._lock:
            if tune := next((p for p in self._pieces if p.part.cue.role is Role.HANDS), None):
                self._fade(tune)
                self._pieces.remove(tune)

    def prepare(self, parts: Sequence[Part]) -> None:
        """Renders what may be said next."""
        if self.is_connected() and not self._voice_failed:
            self._rehearsals = [self._worker.submit(self._render, None, part) for part in parts]

    def take(self, count: int) -> tuple[Audio, Part | None]:
        """The next samples, and whose they are. Silence if there are none yet."""
        taken, filled, part = np.zeros(count, np.float32), 0, None
        with self._lock:
            fading, self._fading = self._fading[:count], self._fading[count:]
            while filled < count and self._pieces and self._pieces[0].audio.done():
                piece = self._pieces[0]
                audio = piece.audio.result()[piece.taken :][: count - filled]
                taken[filled : filled + len(audio)], part = audio, piece.part
                filled, piece.taken = filled + len(audio), piece.taken + len(audio)
                if piece.taken == len(piece.audio.result()):
                    self._pieces.popleft()
        taken[: len(fading)] += fading
        return taken * np.float32((self._settings.volume / 100) ** 2), part  # Squared sounds even.

    def close(self) -> None:
        self.say(())
        self._worker.shutdown(cancel_futures=True)
        self._voice.close()

    def _keep(self, count: int) -> None:
        while len(self._pieces) > count:
            self._fade(self._pieces.pop())

    def _fade(self, piece: _Piece) -> None:
        piece.audio.cancel()
        if piece.taken:
            rest = piece.audio.result()[piece.taken :][: len(FADE)]
            self._fading = rest * FADE[: len(rest)]

    def _render(self, before: Part | None, part: Part, music: Music | None = None) -> Audio:
        """Whatever goes wrong costs this part alone."""
        try:
            pause = pause_between(before, part, self._settings.rate)
            audio = np.concatenate([pause, self._voice.render(part)])
            return music.mix(part, audio) if music else audio
        except Exception as error:
            if not self._voice_failed:
                advice = f"so please read aloud. Try `{COMMAND} doctor`."
                log.warning("The voice isn't working (%r), %s", error, advice)
            self._voice_failed = True
            return FADE[:0]
