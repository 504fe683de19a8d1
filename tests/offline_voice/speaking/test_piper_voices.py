"""These tests check that fetching a Piper voice harms none of the family's files."""

import hashlib

import pytest

from offline_voice.speaking import piper_voices
from skill import UserError

FILES = {"tiny.onnx": b"network", "tiny.onnx.json": b"configuration"}


@pytest.fixture
def voices(home, monkeypatch):
    """Returns the folder of voices, and offers one called "tiny" that can't be downloaded."""
    checksums = [hashlib.sha256(contents).hexdigest() for contents in FILES.values()]
    tiny = piper_voices.PiperDownload("en/tiny.onnx", *checksums)
    monkeypatch.setitem(piper_voices.VOICES, "tiny", tiny)
    monkeypatch.setattr(piper_voices, "_has_piper", lambda: True)
    monkeypatch.setattr("pooch.retrieve", pytest.fail)
    (home / "voices").mkdir(parents=True)
    return home / "voices"


@pytest.mark.parametrize("name", FILES)
def test_another_file_with_the_voices_name_is_left_alone(voices, name):
    for each_name, contents in FILES.items():
        (voices / each_name).write_bytes(contents)
    theirs = voices / name
    theirs.write_text("the family's own voice")
    with pytest.raises(UserError, match="is not as Tractor Ride wrote it"):
        piper_voices.install("tiny")
    assert theirs.read_text() == "the family's own voice"
    assert sorted(path.name for path in voices.iterdir()) == sorted(FILES)


def test_a_voice_that_is_here_is_not_fetched_again(voices):
    for name, contents in FILES.items():
        (voices / name).write_bytes(contents)
    piper_voices.install("tiny")
    assert piper_voices.engine_voice("tiny") == str(voices / "tiny.onnx")
