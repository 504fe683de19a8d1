"""A private PulseAudio server gives a real `tractor` process a virtual microphone and speaker."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import Any, Self

import numpy as np

from offline_voice.sound.audio import HEARING_RATE, Audio
from simulation.command import wait_until

RAW_FORMAT = ("--raw", "--format=float32le", f"--rate={HEARING_RATE}")
SAMPLE_TYPE = np.dtype("<f4")
BLOCK_MS = 10
BLOCK_BYTES = HEARING_RATE * BLOCK_MS // 1000 * SAMPLE_TYPE.itemsize

# The game speaks into the sink "speaker". Its microphone hears whatever is played into "room".
START_UP_SCRIPT = """\
load-module module-native-protocol-unix socket={socket} auth-anonymous=1
load-module module-null-sink sink_name=speaker norewinds=1 sink_properties=device.description=Radio
load-module module-null-sink sink_name=room norewinds=1 sink_properties=device.description=Table
set-default-sink speaker
set-default-source room.monitor
"""


class PulseAudioServer:
    """The server runs in real time. A program uses it if its PULSE_SERVER is set to `address`."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self._socket = Path(self._folder.name, "socket")
        self.address = f"unix:{self._socket}"
        self._environment = {
            **os.environ,
            "PULSE_SERVER": self.address,
            "HOME": self._folder.name,
            "XDG_RUNTIME_DIR": self._folder.name,
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._folder.cleanup()

    def start(self) -> None:
        """Starts the server, and returns once it answers. It may be started again after `stop`."""
        script = Path(self._folder.name, "room.pa")
        script.write_text(START_UP_SCRIPT.format(socket=self._socket))
        options = ("-n", "--exit-idle-time=-1", "--use-pid-file=no", "-F", str(script))
        self._server = self.popen("pulseaudio", *options)
        wait_until(lambda: self._pactl_succeeds("info"))

    def stop(self) -> None:
        self._server.kill()
        self._server.wait()

    def popen(self, *command: str, **options: Any) -> subprocess.Popen[bytes]:
        """Starts a program that talks to this server, and never to the user's own."""
        options = {"env": self._environment, "stderr": subprocess.DEVNULL, **options}
        return subprocess.Popen(command, **options)

    def _pactl_succeeds(self, *arguments: str) -> bool:
        return self.popen("pactl", *arguments, stdout=subprocess.DEVNULL).wait() == 0

    def is_recorded(self) -> bool:
        """Says whether any program is recording from the server."""
        pactl = self.popen("pactl", "list", "short", "source-outputs", stdout=subprocess.PIPE)
        listing, _ = pactl.communicate()
        return bool(listing)

    def freeze(self) -> None:
        """Makes the server hang, with its connections still open."""
        self._server.send_signal(signal.SIGSTOP)

    def feed_speaker_into_microphone(self, late_ms: int = 40) -> None:
        """Gives the room an echo from now on."""
        is_loaded = self._pactl_succeeds(
            "load-module",
            "module-loopback",
            "source=speaker.monitor",
            "sink=room",
            f"latency_msec={late_ms}",
            "adjust_time=0",  # Otherwise it keeps changing its speed, which no real room does.
        )
        assert is_loaded

    def say(self, audio: Audio) -> None:
        """Plays the audio to the microphone, and returns when it ends. Stereo has two columns."""
        channels = audio.ndim
        options = ("-d", "room", "--latency-msec=100", f"--channels={channels}", *RAW_FORMAT)
        player = self.popen("pacat", *options, stdin=subprocess.PIPE)
        player.communicate(audio.astype(SAMPLE_TYPE).tobytes())

    def record(self, device: str = "speaker") -> "DeviceRecording":
        """Starts to record what is played into "speaker" or "room"."""
        source = f"{device}.monitor"
        options = ("-d", source, f"--latency-msec={BLOCK_MS}", "--channels=1", *RAW_FORMAT)
        return DeviceRecording(self.popen("parec", *options, stdout=subprocess.PIPE))


class DeviceRecording:
    """The recording grows in blocks of 10 ms, and keeps the time at which each one arrived."""

    def __init__(self, recorder: subprocess.Popen[bytes]) -> None:
        self._recorder = recorder
        self.blocks: list[tuple[float, Audio]] = []
        self._thread = threading.Thread(target=self._record, daemon=True)
        self._thread.start()
        wait_until(lambda: self.blocks)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._recorder.kill()
        self._thread.join()
        self._recorder.communicate()

    def _record(self) -> None:
        assert self._recorder.stdout
        while True:
            block = self._recorder.stdout.read(BLOCK_BYTES)
            if len(block) < BLOCK_BYTES:
                return  # The recorder has ended.
            self.blocks.append((time.monotonic(), np.frombuffer(block, SAMPLE_TYPE)))

    @property
    def audio(self) -> Audio:
        return np.concatenate([block for _, block in self.blocks])

    def times_with_sound(self, since: float, level: float = 0.005) -> list[float]:
        """Returns the time of each block, from `since` on, whose peak is above the level."""
        return [at for at, block in self.blocks if at >= since and np.abs(block).max() > level]
