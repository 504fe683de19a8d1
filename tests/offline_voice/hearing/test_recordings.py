"""Voices and sounds that the model never learnt from. Each file is named by its words."""

from pathlib import Path

import pytest

from offline_voice.hearing.listener import answers
from offline_voice.sound.audio import HEARING_RATE, decode
from offline_voice.understanding.meaning import understand
from simulation.speech import in_a_quiet_room
from skill import Via, questions

FOLDER = Path(__file__).parents[2] / "recordings"
RECORDINGS = sorted(FOLDER.glob("*/*.opus"))


def heard_at(model, question, path):
    audio = in_a_quiet_room(decode(path, HEARING_RATE))
    return [question.read(heard.command).means for heard in answers(model, question, [audio])]


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_recording_means_what_its_words_do(model, path):
    if path.parent.name == "nothing":
        for question in (questions.ROLL, questions.FACE, questions.PAUSED):
            assert heard_at(model, question, path) == []
    else:
        question = questions.BY_NAME[path.parent.name]
        meant = question.read(understand(path.stem, question, (), Via.TYPED)).means
        assert meant != "nothing" and heard_at(model, question, path) == [meant]


def test_there_are_recordings_of_both_kinds():
    assert {"nothing", "face", "roll"} <= {path.parent.name for path in RECORDINGS}
