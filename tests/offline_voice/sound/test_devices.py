"""These tests run the real device classes over a fake driver, and over ALSA with no device."""

import array
import contextlib
import json
import sys
import threading

import numpy as np
import pytest

from offline_voice.sound import devices
from offline_voice.sound.audio import FRAME
from simulation.command import run, wait_until


class FakeSoundCard:
    """This sound card records the value of `sample` in both channels, unless it is paused."""

    def __init__(self):
        self.sample = 0.1
        self.is_paused = False
        self.openings = 0
        self._closed = threading.Event()

    def start(self, stream):
        self.openings += 1
        self._closed = threading.Event()
        threading.Thread(target=self._record, args=(stream, self._closed), daemon=True).start()

    def close(self):
        self._closed.set()

    def _record(self, stream, closed):
        while not closed.wait(0.01):
            if not self.is_paused:
                stream.send(array.array("f", [self.sample] * 2 * FRAME))


@pytest.fixture
def card():
    return FakeSoundCard()


@pytest.fixture
def delivered():
    return []


@pytest.fixture
def microphone(monkeypatch, card, delivered):
    """Opens a microphone on `card`, which puts its frames into `delivered`."""
    monkeypatch.setattr(devices, "_prepare_drivers", lambda: None)
    monkeypatch.setattr(devices, "MUTED_SECONDS", 0.3)
    monkeypatch.setattr(devices.Microphone, "driver", lambda **_: card)
    monkeypatch.setattr(devices.Microphone, "available", dict)
    with contextlib.closing(devices.Microphone(None, delivered.append)) as microphone:
        assert microphone.opened()
        yield microphone


@pytest.mark.usefixtures("microphone")
def test_a_microphone_that_turns_to_zeros_is_mentioned_once_and_reopened(card, delivered, caplog):
    wait_until(lambda: len(delivered) > 70)
    assert card.openings == 1
    assert caplog.messages == []

    card.sample = 0
    wait_until(lambda: card.openings == 3)
    assert caplog.messages == [devices.MUTED]

    card.sample = 0.1
    wait_until(lambda: delivered[-1].any())
    card.sample = 0
    wait_until(lambda: caplog.messages == [devices.MUTED, devices.MUTED])


@pytest.mark.usefixtures("microphone")
@pytest.mark.parametrize("sample", [np.nan, np.inf, -3e38])
def test_a_sample_that_is_no_number_never_leaves_the_microphone(card, delivered, sample):
    card.sample = sample
    count_before = len(delivered)
    wait_until(lambda: len(delivered) > count_before + 3)
    assert np.abs(delivered.copy()).max() <= 100


def test_a_stalled_device_reports_a_gap_and_is_reopened(microphone, card):
    gap = threading.Event()
    microphone.on_gap = gap.set
    card.is_paused = True
    wait_until(lambda: card.openings == 2)
    assert gap.is_set()


def test_a_frozen_process_reports_a_gap_but_its_device_keeps_working(
    microphone, card, delivered, monkeypatch
):
    gap = threading.Event()
    microphone.on_gap = gap.set
    wait_until(lambda: len(delivered) > 3)
    card.is_paused = True
    real_clock = devices.time.monotonic
    monkeypatch.setattr(devices.time, "monotonic", lambda: real_clock() + 8)
    assert microphone.working

    card.is_paused = False
    wait_until(gap.is_set)
    wait_until(lambda: len(delivered) > 100)
    assert card.openings == 1


# This prints the memory and the open files in use after 200 tries at opening, and after 1,000.
KEEP_RETRYING = """
import json, os, time
import psutil
from offline_voice.sound import devices

tries = 0
really_open = devices.Device._open

def count_and_open(device):
    global tries
    tries += 1
    return really_open(device)

devices.Device._open = count_and_open
devices.RETRY_SECONDS = 0
missing = [devices.Microphone(None, print), devices.Speaker(None, print)]
process = psutil.Process()
for enough in (200, 1000):
    while tries < enough:
        time.sleep(0.01)
    print(json.dumps({"bytes": process.memory_info().rss, "files": process.num_fds()}), flush=True)
assert not any(device.working for device in missing)
os._exit(0)
"""


@pytest.mark.room
def test_a_missing_device_can_be_looked_for_again_and_again(monkeypatch, tmp_path):
    """JACK's library crashes on being loaded for the 340th time."""
    (tmp_path / "asoundrc").write_text("pcm.!default { type jack }\npcm.more { type pulse }")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "asoundrc"))
    assert "libjack" in run("-p", command=["/sbin/ldconfig"]).stdout, "needs libasound2-plugins"

    result = run(KEEP_RETRYING, command=(sys.executable, "-c"))

    assert result.returncode == 0, result.stderr
    early, late = map(json.loads, result.stdout.splitlines())
    assert late["bytes"] - early["bytes"] < 10e6
    assert late["files"] - early["files"] < 10
