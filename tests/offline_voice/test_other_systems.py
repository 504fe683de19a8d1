"""The libraries' real code for systems that we don't have, over stand-ins for those systems."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import espeakng_loader
import pytest

from offline_voice.hearing import models
from offline_voice.speaking.synthesiser import Synthesiser
from simulation.command import run

STAND_INS = Path(__file__).parents[1] / "support" / "stand_ins.py"


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_the_system_voice_says_one_sentence_after_another(tmp_path, platform):
    command = [sys.executable, STAND_INS, platform, tmp_path, "One.", "Two.", "Three."]
    result = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert result.stdout.split() == ["One.", "Two.", "Three."], result.stderr


def test_the_system_voice_works_under_a_long_path(tmp_path, monkeypatch):
    deep = tmp_path / ("long" * 40)
    shutil.copytree(Path(espeakng_loader.__file__).parent, deep / "espeakng_loader")
    monkeypatch.setenv("PYTHONPATH", str(deep))
    voice = Synthesiser("system", 145)
    assert len(voice.render("Hello.")) > 5000
    voice.close()


def test_vosk_is_given_no_path_that_windows_could_not_open(tmp_path, monkeypatch):
    real = models.vosk.Model
    monkeypatch.setattr(models.vosk, "Model", lambda path: real(path.encode("ascii").decode()))
    folder, before = shutil.copytree(models.BUILT_IN, tmp_path / "José"), os.getcwd()
    assert models.load(folder).vosk_model_find_word("pig") > 0
    assert os.getcwd() == before


PI_WITH_A_USB_HEADSET = """
pcm.!default { type hw; card 7 }
pcm.hdmi { type hw; card 8; hint { show on; description "HDMI" } }
pcm.usb { type null; hint { show on; description "USB Audio" } }
"""


@pytest.mark.room
def test_with_alsa_alone_a_device_that_works_is_found_behind_those_that_do_not(
    tmp_path, monkeypatch
):
    (tmp_path / "asoundrc").write_text(PI_WITH_A_USB_HEADSET)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "asoundrc"))
    assert run("devices").stdout.count("USB Audio") == 2
    assert "No microphone" not in run("play", "--players", "1", typed="stop\n").stderr
