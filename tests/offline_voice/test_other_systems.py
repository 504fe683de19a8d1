"""These tests run the libraries' real code for systems that we don't have, over stand-ins."""

import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

import espeakng_loader
import pytest

from offline_voice.hearing import models
from offline_voice.speaking.synthesiser import Synthesiser
from simulation.command import run, wait_until

STAND_INS = Path(__file__).parents[1] / "support" / "stand_ins.py"
PI_WITH_A_USB_HEADSET = """
pcm.!default { type hw; card 7 }
pcm.hdmi { type hw; card 8; hint { show on; description "HDMI" } }
pcm.usb { type null; hint { show on; description "USB Audio" } }
"""


class StandInSynthesiser(Synthesiser):
    """This synthesiser's engine runs as if on another platform, and answers with the text."""

    def __init__(self, platform):
        self._platform = platform
        super().__init__("system", 145)

    def _start(self):
        self._command = [sys.executable, STAND_INS, self._platform, "system", "145"]
        super()._start()


@pytest.fixture
def temporary_folder(tmp_path, monkeypatch):
    """Gives the test and its child processes an empty folder for their temporary files."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture(params=["win32", "darwin"])
def synthesiser(request, temporary_folder):
    synthesiser = StandInSynthesiser(request.param)
    with synthesiser._engine:
        yield synthesiser
        synthesiser._engine.kill()


def test_the_system_voice_says_one_sentence_after_another_and_keeps_none(
    synthesiser, temporary_folder
):
    for sentence in ("One.", "Two.", "Three."):
        assert synthesiser._ask(sentence).decode() == sentence
        assert list(temporary_folder.iterdir()) == []


def test_an_engine_that_is_killed_in_mid_sentence_leaves_no_name_behind(
    synthesiser, temporary_folder
):
    synthesiser._engine.stdin.write(b'"Marigold..."\n')  # The stand-in saves this, and hangs.
    synthesiser._engine.stdin.flush()
    wait_until(lambda: any("Marigold" in path.read_text() for path in temporary_folder.iterdir()))
    synthesiser.close()
    assert list(temporary_folder.iterdir()) == []


def test_the_system_voice_works_under_a_long_path(tmp_path, monkeypatch):
    deep = tmp_path / ("long" * 40)
    shutil.copytree(Path(espeakng_loader.__file__).parent, deep / "espeakng_loader")
    monkeypatch.setenv("PYTHONPATH", str(deep), prepend=os.pathsep)
    with contextlib.closing(Synthesiser("system", 145)) as synthesiser:
        assert len(synthesiser.render("Hello.")) > 5000


def test_vosk_is_given_no_path_that_windows_could_not_open(tmp_path, monkeypatch):
    real_model = models.vosk.Model

    def ascii_only_model(path):
        assert path.isascii()
        return real_model(path)

    monkeypatch.setattr(models.vosk, "Model", ascii_only_model)
    folder = shutil.copytree(models.BUILT_IN, tmp_path / "José")
    working_folder = os.getcwd()
    assert models.load(folder).vosk_model_find_word("pig") > 0
    assert os.getcwd() == working_folder


@pytest.mark.room
def test_with_alsa_alone_a_device_that_works_is_found_behind_those_that_do_not(
    tmp_path, monkeypatch
):
    (tmp_path / "asoundrc").write_text(PI_WITH_A_USB_HEADSET)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "asoundrc"))
    assert run("devices").stdout.count("USB Audio") == 2
    assert "No microphone" not in run("play", "--players", "1", typed="stop\n").stderr
