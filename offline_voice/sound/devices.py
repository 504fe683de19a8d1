"""This module keeps the microphone and the speaker open.

Either may be missing at the start, vanish in mid-game, and come back.
"""

import array
import contextlib
import ctypes
import logging
import os
import re
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from functools import cache, partial
from typing import Any, ClassVar

import miniaudio
import numpy as np

from offline_voice.home import COMMAND
from offline_voice.sound.audio import FRAME, FRAME_SECONDS, HEARING_RATE, SPEAKING_RATE, Audio
from offline_voice.sound.mixer import Mixer

OPENING_SECONDS = 3.0  # The game waits this long for the first try at opening a device.
RETRY_SECONDS = 2.0
CHECK_SECONDS = 0.5  # An open device is checked this often.
CLOSING_SECONDS = 0.5
GAP_SECONDS = 0.5  # A driver that hasn't called for this long has left a gap in the sound.
STALLED_SECONDS = 2.5  # A driver that hasn't called for this long has stopped working.

# A microphone that gives exact zeros is opened again: ever more rarely, as it may be a noise gate.
MUTED_SECONDS = 5.0
LONGEST_MUTED_SECONDS = 60.0
MUTED = (
    "The microphone delivers only silence. "
    "Unmute it, or let this terminal use it in the system's privacy settings."
)
# Some speakers sleep on digital silence, and swallow the next word. A hiss of this size, which is
# 77 dB below full scale, keeps them awake.
KEEP_AWAKE_HISS = 5e-4

# ALSA and PulseAudio use these words for what opens, but is connected to nothing in the room.
_VIRTUAL_DEVICE = re.compile("^Monitor of |^Discard all samples|[Pp]lugin|Loopback")
# Left to itself, miniaudio falls back on a device that plays and records nothing.
_BACKENDS = [backend for backend in miniaudio.Backend if backend.name not in ("NULL", "CUSTOM")]
_DRIVER_OPTIONS = {"buffersize_msec": 32, "backends": _BACKENDS, "app_name": "Tractor Ride"}
_FLOATS = miniaudio.SampleFormat.FLOAT32
_DRIVER_LOCK = threading.RLock()  # Closing one device frees what opening another is reading.

log = logging.getLogger(__name__)
_warn_once = cache(log.warning)


@cache
def _prepare_drivers() -> None:
    """Works around two faults of Linux's sound libraries, once."""
    # ALSA writes dozens of lines to standard error, so Python's own messages move to a copy of it.
    # Under pythonw there is no standard error to copy.
    with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:
        sys.stderr = os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace")
        os.dup2(nowhere.fileno(), 2)
    # Each try loads and unloads JACK, which leaks thread keys and crashes when they run out.
    with contextlib.suppress(OSError):
        ctypes.CDLL("libjack.so.0")  # Now it stays loaded.


class _DeviceList(miniaudio.Devices):  # type: ignore[misc]
    """This list of the system's devices leaves out their formats.

    miniaudio would open each device to ask for them, and one that won't open would hide them all.
    """

    def _get_info(self, *_: object) -> dict[str, Any]:
        return {}


class Device(ABC):
    """A device is a microphone or a speaker that opens itself, and opens again when it fails.

    A supervisor thread does the opening and closing, since a frozen sound server can block both.
    """

    kind: ClassVar[str]  # Messages and settings call it this.
    list_method: ClassVar[str]  # This method of miniaudio's lists the devices of this kind.
    driver: ClassVar["partial[Any]"]  # This opens one.

    def __init__(self, name: str | None) -> None:
        """Starts to open the device with this name, or the system's default for None."""
        _prepare_drivers()
        self.name = name  # Assigning another name switches to that device.
        # This is called, from another thread, when the device has stalled or is to be reopened.
        self.on_gap: Callable[[], None] = lambda: None
        self._active_at = -STALLED_SECONDS  # This is when the driver last called.
        self._is_running = False
        self._has_tried = threading.Event()
        self._closing = threading.Event()
        self._supervisor = threading.Thread(target=self._supervise, daemon=True)
        self._supervisor.start()
        self._opening_deadline = time.monotonic() + OPENING_SECONDS

    @classmethod
    def available(cls) -> dict[str, Any]:
        """Returns the id of each device of this kind, by its name."""
        _prepare_drivers()
        with _DRIVER_LOCK, contextlib.suppress(miniaudio.MiniaudioError):
            found = getattr(_DeviceList(_BACKENDS), cls.list_method)()
            return {device["name"]: device["id"] for device in found}
        return {}

    def usable(self, names: Iterable[str]) -> list[str]:
        """Leaves out the virtual devices, unless one of them is the chosen one."""
        return [name for name in names if name == self.name or not _VIRTUAL_DEVICE.search(name)]

    @property
    def working(self) -> bool:
        """Tells whether sound is flowing. It stays true while the device is quickly reopened."""
        was_active_lately = time.monotonic() - self._active_at < STALLED_SECONDS
        return not self.is_closed and (self._is_running or was_active_lately)

    @property
    def is_closed(self) -> bool:
        return self._closing.is_set()

    def opened(self) -> bool:
        """Waits for the first try at opening, and tells whether the device works."""
        self._has_tried.wait(self._opening_deadline - time.monotonic())
        return self.working

    def close(self) -> None:
        self._closing.set()
        self._supervisor.join(CLOSING_SECONDS)

    def _supervise(self) -> None:
        """Keeps a device open until `close` is called, and says when it goes or comes back."""
        was_open = True
        while not self.is_closed:
            with _DRIVER_LOCK:
                wanted_name = self.name
                device = self._open()
            is_open = device is not None
            if self._has_tried.is_set() and is_open != was_open:
                news = "works now" if is_open else "has gone. Check its plug: I keep looking for it"
                log.warning("The %s %s.", self.kind, news)
            was_open = is_open
            self._has_tried.set()
            if is_open:
                self._run(device, wanted_name)
            else:
                self._closing.wait(RETRY_SECONDS)

    def _run(self, device: Any, wanted_name: str | None) -> None:
        """Lets an open device run for as long as it should, and then closes it."""
        self._is_running = True
        self._wait_for_a_reason_to_close(wanted_name)
        self._is_running = False
        if not self.is_closed:
            self.on_gap()
        with _DRIVER_LOCK:
            device.close()

    def _wait_for_a_reason_to_close(self, wanted_name: str | None) -> None:
        """Returns when the device stalls, is muted or closed, or another one is chosen.

        It counts its own checks, and not the clock's seconds. If the whole process is frozen, that
        takes only one check, and so a healthy device isn't blamed for it.
        """
        idle_checks = 0
        while idle_checks * CHECK_SECONDS < STALLED_SECONDS:
            if self.is_closed or self.name != wanted_name or self._check_for_muting():
                return
            active_at = self._active_at
            self._closing.wait(CHECK_SECONDS)
            idle_checks = idle_checks + 1 if self._active_at == active_at else 0

    def _check_for_muting(self) -> bool:
        """Tells whether the device should be reopened because it seems to be muted."""
        return False

    def _open(self) -> Any:
        """Opens the chosen device, or else the default, or else any other. None means none did."""
        ids = self.available()
        chosen = self.name if self.name in ids else None
        candidates = dict.fromkeys([chosen, None, *self.usable(ids)])  # None is the default.
        for name in candidates:
            with contextlib.suppress(miniaudio.MiniaudioError):
                device = self._start(None if name is None else ids[name])
                if self.name not in (None, name):
                    advice = f"so I use {name or 'the default'}. See `{COMMAND} devices`."
                    _warn_once("The %s %r is not there, %s", self.kind, self.name, advice)
                self._active_at = time.monotonic()
                return device
        return None

    def _start(self, device_id: Any) -> Any:
        device = type(self).driver(device_id=device_id, **_DRIVER_OPTIONS)
        stream = self._stream()
        next(stream)  # miniaudio needs a generator that has been started.
        device.start(stream)
        return device

    def _note_driver_call(self) -> None:
        now = time.monotonic()
        if now - self._active_at > GAP_SECONDS and self._has_tried.is_set():
            self.on_gap()
        self._active_at = now

    @abstractmethod
    def _stream(self) -> Generator[Any, Any, None]:
        """Returns the generator that the driver calls, on its own thread, for each block."""


class Microphone(Device):
    """The microphone delivers mono frames for as long as it is open."""

    CHANNELS = 2  # The system would mix them down to nothing if one were inverted.

    kind = "microphone"
    list_method = "get_captures"
    driver = partial(miniaudio.CaptureDevice, _FLOATS, CHANNELS, HEARING_RATE)

    def __init__(self, name: str | None, deliver: Callable[[Audio], None]) -> None:
        """`deliver` is called with each frame, on the driver's thread."""
        self._deliver = deliver
        self._silent_frames = 0
        self._allowed_silent_seconds = MUTED_SECONDS
        self._has_warned_of_muting = False
        super().__init__(name)

    def _check_for_muting(self) -> bool:
        """Also warns once for each silence, and allows twice as long a silence next time."""
        if self._silent_frames * FRAME_SECONDS <= self._allowed_silent_seconds:
            return False
        if not self._has_warned_of_muting:
            log.warning(MUTED)
        self._has_warned_of_muting = True
        self._allowed_silent_seconds = min(2 * self._allowed_silent_seconds, LONGEST_MUTED_SECONDS)
        return True

    def _stream(self) -> Generator[None, "array.array[float]", None]:
        mix = Mixer(self.CHANNELS, FRAME)
        samples_per_frame = FRAME * self.CHANNELS
        pending = array.array("f")  # The channels' samples alternate.
        self._silent_frames = 0
        while True:
            pending += yield
            self._note_driver_call()
            while len(pending) >= samples_per_frame:
                samples = np.frombuffer(pending[:samples_per_frame], np.float32)
                del pending[:samples_per_frame]
                frame = mix(samples.reshape(FRAME, self.CHANNELS))
                self._count_silence(frame)
                self._deliver(frame)

    def _count_silence(self, frame: Audio) -> None:
        if frame.any():
            self._silent_frames = 0
            self._has_warned_of_muting = False
        else:
            self._silent_frames += 1


class Speaker(Device):
    """The speaker keeps asking for samples to play.

    It stays open between replies: opening takes too long, and its clock must keep running.
    """

    kind = "speaker"
    list_method = "get_playbacks"
    driver = partial(miniaudio.PlaybackDevice, _FLOATS, 1, SPEAKING_RATE, callback_periods=2)

    def __init__(self, name: str | None, take: Callable[[int], Audio]) -> None:
        """`take` is called on the driver's thread, and returns as many samples as it is told."""
        self._take = take
        super().__init__(name)

    def _stream(self) -> Generator[bytes, int, None]:
        count = yield b""
        random = np.random.default_rng()
        while True:
            self._note_driver_call()
            hiss = (random.random(count, np.float32) - 0.5) * KEEP_AWAKE_HISS
            count = yield (self._take(count) + hiss).tobytes()
