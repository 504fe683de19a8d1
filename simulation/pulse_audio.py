"""A private PulseAudio server with a virtual microphone and speaker."""

import os
import signal
import subprocess
import tempfile
import threading
import time

import numpy as np

from offline_voice.sound.audio import HEARING_RATE
from simulation.command import wait_until

RAW = ("--raw", "--format=float32le", f"--rate={HEARING_RATE}")


class PulseAudioServer:
    def __init__(self):
        self._folder = tempfile.TemporaryDirectory()
        self.address = f"unix:{self._folder.name}/socket"
        self._environment = {
            **os.environ,
            "PULSE_SERVER": self.address,
            "HOME": self._folder.name,
            "XDG_RUNTIME_DIR": self._folder.name,
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._folder.cleanup()

    def start(self):
        modules = [
            f"native-protocol-unix socket={self._folder.name}/socket auth-anonymous=1",
            "null-sink sink_name=speaker norewinds=1 sink_properties=device.description=Radio",
            "null-sink sink_name=room norewinds=1 sink_properties=device.description=Table",
        ]
        script = [f"load-module module-{module}" for module in modules]
        script += ["set-default-sink speaker", "set-default-source room.monitor"]
        with open(f"{self._folder.name}/room.pa", "w") as file:
            file.write("\n".join(script) + "\n")
        command = ("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "-F", file.name)
        self._server = self.popen(*command)
        wait_until(lambda: self.popen("pactl", "info", stdout=subprocess.DEVNULL).wait() == 0)

    def stop(self):
        self._server.kill()
        self._server.wait()

    def popen(self, *command, **options):
        options = {"env": self._environment, "stderr": subprocess.DEVNULL, **options}
        return subprocess.Popen(command, **options)

    def is_recorded(self):
        listing = self.popen("pactl", "list", "short", "source-outputs", stdout=subprocess.PIPE)
        return bool(listing.communicate()[0])

    def freeze(self):
        self._server.send_signal(signal.SIGSTOP)

    def feed_speaker_into_microphone(self, late_ms=40):
        loop = ("module-loopback", "source=speaker.monitor", "sink=room", f"latency_msec={late_ms}")
        loop += ("adjust_time=0",)  # Or it keeps changing its speed, which no real room does.
        assert self.popen("pactl", "load-module", *loop, stdout=subprocess.DEVNULL).wait() == 0

    def say(self, audio):
        """Mono, or in two columns."""
        command = ("pacat", "-d", "room", "--latency-msec=100", f"--channels={audio.ndim}", *RAW)
        player = self.popen(*command, stdin=subprocess.PIPE)
        player.communicate(audio.astype("<f4").tobytes())

    def tape(self, device="speaker"):
        command = ("parec", "-d", f"{device}.monitor", "--latency-msec=10", "--channels=1", *RAW)
        return DeviceRecording(self.popen(*command, stdout=subprocess.PIPE))


class DeviceRecording:
    """Records in blocks of 10 ms, each with the time of its arrival."""

    def __init__(self, recorder):
        self._recorder, self.blocks = recorder, []
        self._thread = threading.Thread(target=self._record, daemon=True)
        self._thread.start()
        wait_until(lambda: self.blocks)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._recorder.kill()
        self._thread.join()
        self._recorder.communicate()

    def _record(self):
        while len(block := self._recorder.stdout.read(640)) == 640:
            self.blocks.append((time.monotonic(), np.frombuffer(block, "<f4")))

    @property
    def audio(self):
        return np.concatenate([block for _, block in self.blocks])

    def sounding(self, since, level=0.005):
        """The times of the blocks that hold a sound."""
        return [at for at, block in self.blocks if at >= since and np.abs(block).max() > level]
