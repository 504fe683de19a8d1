"""The microphone and the speaker, which may be missing, vanish in mid-game, and come back."""

import array
import contextlib
import logging
import os
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterator
from typing import Any, ClassVar

import miniaudio
import numpy as np

from offline_voice.audio import FRAME, HEARING_RATE, SPEAKING_RATE, Audio

STALLED_SECONDS, RETRY_SECONDS = 2.5, 2.0
# Left to itself, miniaudio falls back on a device that plays and records nothing.
_BACKENDS = [backend for backend in miniaudio.Backend if backend.name not in ("NULL", "CUSTOM")]

log = logging.getLogger(__name__)


@contextlib.contextmanager
def _without_driver_chatter() -> Iterator[None]:
    """ALSA writes dozens of lines straight to standard error while it looks for a card."""
    stderr = os.dup(2)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


class Device(ABC):
    kind: ClassVar[str]
    listing: ClassVar[str]

    def __init__(self, name: str | None) -> None:
        self._name = name
        self._device: Any = None
        self._active_at = self._tried_at = 0.0

    @classmethod
    def available(cls) -> dict[str, Any]:
        """Each device's name and id."""
        with _without_driver_chatter(), contextlib.suppress(miniaudio.MiniaudioError):
            found = getattr(miniaudio.Devices(_BACKENDS), cls.listing)()
            return {device["name"]: device["id"] for device in found}
        return {}

    @property
    def working(self) -> bool:
        return self._device is not None

    def open(self) -> bool:
        """Uses the system's default when the chosen device is not there."""
        self._tried_at = time.monotonic()
        chosen = self.available().get(self._name) if self._name else None
        with _without_driver_chatter(), contextlib.suppress(miniaudio.MiniaudioError):
            device, stream = self._create(chosen), self._stream()
            next(stream)
            device.start(stream)
            self._device, self._active_at = device, time.monotonic()
        if self.working and self._name and chosen is None:
            log.warning(
                "The %s %r is not there, so I use the default. See `tractor devices`.",
                *(self.kind, self._name),
            )
        return self.working

    def close(self) -> None:
        device, self._device = self._device, None
        if device:  # Closing can hang when the sound server is gone.
            closing = threading.Thread(target=device.close, daemon=True)
            closing.start()
            closing.join(timeout=0.5)

    def keep_alive(self) -> None:
        now = time.monotonic()
        if self.working and now - self._active_at > STALLED_SECONDS:
            self.close()
            if not self.open():
                log.warning("The %s has gone. Check its plug: I keep looking for it.", self.kind)
        elif not self.working and now - self._tried_at > RETRY_SECONDS and self.open():
            log.warning("The %s works now.", self.kind)

    @abstractmethod
    def _create(self, device_id: Any) -> Any: ...

    @abstractmethod
    def _stream(self) -> Generator[Any, Any, None]: ...


class Microphone(Device):
    kind, listing = "microphone", "get_captures"

    def __init__(self, name: str | None, deliver: Callable[[Audio], None]) -> None:
        """`deliver` gets each frame, on the driver's thread."""
        super().__init__(name)
        self._deliver = deliver

    def _create(self, device_id: Any) -> Any:
        return miniaudio.CaptureDevice(
            miniaudio.SampleFormat.FLOAT32,
            nchannels=1,
            sample_rate=HEARING_RATE,
            buffersize_msec=1000 * FRAME // HEARING_RATE,
            device_id=device_id,
            backends=_BACKENDS,
            app_name="Tractor Ride",
        )

    def _stream(self) -> Generator[None, "array.array[float]", None]:
        waiting = array.array("f")
        while True:
            waiting += yield
            self._active_at = time.monotonic()
            while len(waiting) >= FRAME:
                self._deliver(np.frombuffer(waiting[:FRAME], np.float32))
                del waiting[:FRAME]


class Speaker(Device):
    """Stays open and plays silence between replies, because opening it takes too long."""

    kind, listing = "speaker", "get_playbacks"
    PERIOD_MS, PERIODS = 32, 2

    def __init__(self, name: str | None) -> None:
        super().__init__(name)
        self._lock = threading.Lock()
        self._waiting: deque[Audio] = deque()
        self._sounds_until = 0.0

    @property
    def busy(self) -> bool:
        return self.working and (bool(self._waiting) or time.monotonic() < self._sounds_until)

    def play(self, audio: Audio) -> None:
        if self.working:
            self._waiting.append(audio)

    def hush(self) -> None:
        with self._lock:
            self._waiting.clear()

    def close(self) -> None:
        super().close()
        self.hush()

    def _create(self, device_id: Any) -> Any:
        return miniaudio.PlaybackDevice(
            miniaudio.SampleFormat.FLOAT32,
            nchannels=1,
            sample_rate=SPEAKING_RATE,
            buffersize_msec=self.PERIOD_MS,
            callback_periods=self.PERIODS,
            device_id=device_id,
            backends=_BACKENDS,
            app_name="Tractor Ride",
        )

    def _stream(self) -> Generator[bytes, int, None]:
        wanted = yield b""
        while True:
            self._active_at = time.monotonic()
            wanted = yield self._take(wanted)

    def _take(self, wanted: int) -> bytes:
        taken = b""
        with self._lock:
            while wanted and self._waiting:
                self._sounds_until = self._active_at + self.PERIOD_MS * self.PERIODS / 1000
                part, rest = self._waiting[0][:wanted], self._waiting[0][wanted:]
                taken, wanted = taken + part.tobytes(), wanted - len(part)
                if len(rest):
                    self._waiting[0] = rest
                else:
                    self._waiting.popleft()
        return taken
