"""These fixtures are open to every test."""

import contextlib
import shutil

import pytest
from hypothesis import settings

from offline_voice.hearing import models
from simulation.command import TractorProcess
from simulation.family import SimulatedFamily
from simulation.pulse_audio import PulseAudioServer
from simulation.speech import speak
from skill.saves.sqlite import SqliteStore

CHROMIUM_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
]

# Hypothesis tries the same examples in every run, however slow the computer is.
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Gives the game a folder of the test's own, which does not exist yet, and no sound devices.

    So no test touches the real user's saves, or a sound server that it didn't start.
    """
    folder = tmp_path / "home"
    monkeypatch.setenv("TRACTOR_HOME", str(folder))
    monkeypatch.delenv("TRACTOR_COMMAND", raising=False)
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/no-server")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "no-cards"))
    return folder


@pytest.fixture
def saves(tmp_path):
    """Gives an empty store of saved games."""
    with contextlib.closing(SqliteStore(tmp_path / "saves.sqlite3")) as store:
        yield store


@pytest.fixture
def offline(saves):
    """Gives a function that launches the offline game, and returns its simulated family."""

    def launch(**options):
        family = SimulatedFamily(saves, **options)
        family.launch()
        return family

    return launch


@pytest.fixture
def start():
    """Gives a function that starts a `tractor` process. Each one is killed after the test."""
    with contextlib.ExitStack() as processes:

        def start_process(*arguments, **options):
            return processes.enter_context(TractorProcess(*arguments, **options))

        yield start_process


@pytest.fixture(scope="session")
def model():
    """Gives the built-in speech model."""
    return models.load(models.BUILT_IN)


@pytest.fixture(scope="session")
def speech():
    """Gives a function that turns text into synthetic speech for the microphone."""
    return speak


@pytest.fixture
def room(monkeypatch):
    """Gives a private PulseAudio server, which every process that the test starts will use."""
    with PulseAudioServer() as server:
        monkeypatch.setenv("PULSE_SERVER", server.address)
        yield server


@pytest.fixture(scope="session")
def browser():
    """Gives a headless Chromium. Playwright is imported here, as only the dev extra has it."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_OFFLINE)
