"""These tests run the real speech engine's process, and make it fail."""

import contextlib
import os
import signal
from pathlib import Path

import pytest
import soundfile

from offline_voice.home.settings import USUAL_RATE
from offline_voice.sound.audio import SPEAKING_RATE
from offline_voice.speaking import synthesiser as synthesiser_module
from offline_voice.speaking.synthesiser import Synthesiser, VoiceError
from simulation.command import wait_until


@pytest.fixture
def synthesiser():
    with contextlib.closing(Synthesiser("system", USUAL_RATE)) as synthesiser:
        yield synthesiser


def test_a_sentence_that_comes_back_empty_is_asked_for_again(synthesiser, monkeypatch, tmp_path):
    empty_file = tmp_path / "empty.wav"
    soundfile.write(empty_file, [], SPEAKING_RATE)
    mishaps = [empty_file.read_bytes()]
    really_ask = synthesiser._ask

    def ask(sentence):
        return mishaps.pop() if mishaps else really_ask(sentence)

    monkeypatch.setattr(synthesiser, "_ask", ask)
    assert len(synthesiser.render("Once more, please!")) > SPEAKING_RATE / 2
    assert not mishaps


def test_no_sentence_is_lost_or_padded(synthesiser):
    ever_longer = [" ".join(["tractor"] * count) for count in range(1, 21)]
    lengths = [len(synthesiser.render(sentence)) for sentence in ever_longer]
    assert lengths == sorted(set(lengths))

    audio = synthesiser.render("Zoë, roll the die!")
    assert abs(audio[0]) > 0.001
    assert abs(audio[-1]) > 0.001


def test_a_hung_engine_is_replaced(monkeypatch, synthesiser):
    monkeypatch.setattr(synthesiser_module, "SENTENCE_SECONDS", 1)
    synthesiser.render("One.")
    synthesiser._engine.send_signal(signal.SIGSTOP)
    assert len(synthesiser.render("Two.")) > SPEAKING_RATE / 10


def test_an_unknown_voice_is_an_error():
    with contextlib.closing(Synthesiser("no-such-voice", 145)) as voice, pytest.raises(VoiceError):
        voice.render("Hello.")


def files_being_written(pid):
    """Returns the status of each file in memory or in a temporary folder that a process holds."""
    found = []
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            if os.readlink(descriptor).startswith(("/dev/shm/", "/tmp/")):
                found.append(descriptor.stat())
    return found


def test_the_file_that_holds_a_sentence_has_no_name_for_a_kill_to_leave_behind(synthesiser):
    synthesiser.render("Hello.")
    engine = synthesiser._engine
    sentence = "Marigold, " * 2000  # This keeps the engine busy.
    engine.stdin.write(f'"{sentence}"\n'.encode())
    engine.stdin.flush()
    files = []

    def has_opened_a_file():
        files.extend(files_being_written(engine.pid))
        return files

    wait_until(has_opened_a_file)
    engine.kill()
    assert {file.st_nlink for file in files} == {0}
