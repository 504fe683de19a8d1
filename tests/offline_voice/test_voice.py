import contextlib
import signal

import numpy as np
import pytest

from offline_voice.audio import SPEAKING_RATE
from offline_voice.speaking import voice as voice_module
from offline_voice.speaking.sounds import RECIPES, loudness, sound
from offline_voice.speaking.voice import Voice, VoiceError


@pytest.fixture
def voice():
    with contextlib.closing(Voice("default", 145)) as voice:
        yield voice


def test_no_sentence_is_lost_or_padded(voice):
    lengths = [len(voice.render(" ".join(["tractor"] * count))) for count in range(1, 21)]
    assert lengths == sorted(set(lengths))
    audio = voice.render("Zoë, roll the die!")
    assert min(abs(audio[0]), abs(audio[-1])) > 0.001


def test_a_hung_engine_is_replaced(monkeypatch, voice):
    monkeypatch.setattr(voice_module, "SENTENCE_SECONDS", 1)
    voice.render("One.")
    voice._engine.send_signal(signal.SIGSTOP)
    assert len(voice.render("Two.")) > SPEAKING_RATE / 10


def test_an_unknown_voice_is_an_error():
    with contextlib.closing(Voice("no-such-voice", 145)) as voice, pytest.raises(VoiceError):
        voice.render("Hello.")


@pytest.mark.parametrize("name", RECIPES)
def test_each_sound_is_as_loud_as_the_voice(voice, name):
    decibels = 20 * np.log10(loudness(sound(name)) / loudness(voice.render("Roll the die!")))
    assert abs(decibels) < 1.5
    assert np.abs(sound(name)).max() < 1
