import contextlib
import shutil

import pytest
from hypothesis import settings

from offline_voice.hearing import models
from simulation.command import Tractor
from simulation.family import SimulatedFamily
from simulation.pulse_audio import PulseAudioServer
from simulation.speech import speak
from skill.saves.sqlite import SqliteStore

NO_NETWORK = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real user's saves, or a sound server that it didn't start."""
    monkeypatch.setenv("TRACTOR_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("TRACTOR_COMMAND", raising=False)
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/no-server")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "no-cards"))
    return tmp_path / "home"


@pytest.fixture
def saves(tmp_path):
    with contextlib.closing(SqliteStore(tmp_path / "saves.sqlite3")) as store:
        yield store


@pytest.fixture
def offline(saves):
    """Launches the offline dialogue with the given options."""

    def launch(**options):
        family = SimulatedFamily(saves, **options)
        family.launch()
        return family

    return launch


@pytest.fixture
def start():
    """Starts `tractor` with the given arguments, and stops it after the test."""
    with contextlib.ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(Tractor(*arguments, **options))


@pytest.fixture(scope="session")
def model():
    return models.load(models.BUILT_IN)


@pytest.fixture(scope="session")
def speech():
    return speak


@pytest.fixture
def room(monkeypatch):
    with PulseAudioServer() as room:
        monkeypatch.setenv("PULSE_SERVER", room.address)
        yield room


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=NO_NETWORK)
