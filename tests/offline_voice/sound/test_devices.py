"""The real device classes over a driver of our own, and ALSA's real plugins with no device."""

import array
import contextlib
import sys
import threading

import numpy as np
import pytest

from offline_voice.sound import devices
from offline_voice.sound.audio import FRAME
from simulation.command import run, wait_until


@pytest.fixture
def microphone(monkeypatch):
    """It delivers the value of `sample`, in both channels."""

    class Driver:
        def __init__(self, **_):
            self._closed = threading.Event()

        def start(self, stream):
            def feed():
                while not self._closed.wait(0.01):
                    stream.send(array.array("f", [Fake.sample] * 2 * FRAME))

            Fake.openings += 1
            threading.Thread(target=feed, daemon=True).start()

        def close(self):
            self._closed.set()

    class Fake(devices.Microphone):
        driver, openings, sample, frames = Driver, 0, 0.1, []
        available = dict

    monkeypatch.setattr(devices, "_prepare_drivers", lambda: None)
    monkeypatch.setattr(devices, "MUTED_SECONDS", 0.3)
    with contextlib.closing(Fake(None, Fake.frames.append)) as microphone:
        assert microphone.opened()
        yield Fake


def test_a_microphone_that_turns_to_zeros_is_mentioned_once_and_reopened(microphone, caplog):
    wait_until(lambda: len(microphone.frames) > 70)
    assert (microphone.openings, caplog.messages) == (1, [])
    microphone.sample = 0
    wait_until(lambda: microphone.openings == 3)
    assert caplog.messages == [devices.MUTED]
    microphone.sample = 0.1
    wait_until(lambda: microphone.frames[-1].any())
    microphone.sample = 0
    wait_until(lambda: caplog.messages == [devices.MUTED] * 2)


@pytest.mark.parametrize("sample", [np.nan, np.inf, -3e38])
def test_a_sample_that_is_no_number_never_leaves_the_microphone(microphone, sample):
    microphone.sample, before = sample, len(microphone.frames)
    wait_until(lambda: len(microphone.frames) > before + 3)
    assert np.abs(microphone.frames[:]).max() <= 100


RETRYING = """
import itertools, os, psutil, time
from offline_voice.sound import devices
devices.RETRY_SECONDS, tries, me = 0, itertools.count(), psutil.Process()
really_open = devices.Device._open
devices.Device._open = lambda self: (next(tries), really_open(self))[1]
missing = [devices.Microphone(None, print), devices.Speaker(None, print)]
for enough in (200, 1000):
    while int(repr(tries)[6:-1]) < enough:
        time.sleep(0.01)
    print(me.memory_info().rss, me.num_fds(), flush=True)
assert not any(device.working for device in missing)
os._exit(0)
"""


@pytest.mark.room
def test_a_missing_device_can_be_looked_for_again_and_again(monkeypatch, tmp_path):
    """JACK's library crashes on being loaded for the 340th time."""
    (tmp_path / "asoundrc").write_text("pcm.!default { type jack }\npcm.more { type pulse }")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "asoundrc"))
    assert "libjack" in run("-p", command=["/sbin/ldconfig"]).stdout, "needs libasound2-plugins"
    result = run(RETRYING, command=(sys.executable, "-c"))
    assert result.returncode == 0, result.stderr
    early, late = np.array(result.stdout.split(), int).reshape(2, 2)
    assert (late - early < [10e6, 10]).all()
