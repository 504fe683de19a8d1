"""These tests play real voices and sounds that the model never learnt from.

Each recording is named by its words, and its folder by the question that it answers. The folder
"nothing" holds what must never be taken for an answer.
"""

from pathlib import Path

import pytest

from offline_voice.hearing.listener import answers
from offline_voice.sound.audio import HEARING_RATE, decode
from offline_voice.understanding.meaning import understand
from simulation.speech import in_a_quiet_room
from skill import Via, questions

FOLDER = Path(__file__).parents[2] / "recordings"
RECORDINGS = sorted(FOLDER.glob("*/*.opus"))
ANSWERS = [path for path in RECORDINGS if path.parent.name != "nothing"]
NO_ANSWERS = [path for path in RECORDINGS if path.parent.name == "nothing"]


def folder_and_words(path):
    return f"{path.parent.name}/{path.stem}"


def meanings_heard(model, question, path):
    audio = in_a_quiet_room(decode(path, HEARING_RATE))
    return [question.read(heard.command).means for heard in answers(model, question, [audio])]


@pytest.mark.parametrize("path", ANSWERS, ids=folder_and_words)
def test_a_recorded_answer_means_what_its_words_do_when_typed(model, path):
    question = questions.BY_NAME[path.parent.name]
    typed = understand(path.stem, question, (), Via.TYPED)
    meaning = question.read(typed).means
    assert meaning != "nothing"
    assert meanings_heard(model, question, path) == [meaning]


@pytest.mark.parametrize("path", NO_ANSWERS, ids=folder_and_words)
def test_other_recorded_sounds_are_not_acted_on(model, path):
    for question in (questions.ROLL, questions.FACE, questions.PAUSED):
        assert meanings_heard(model, question, path) == []


def test_there_are_recordings_of_both_kinds():
    folders = {path.parent.name for path in RECORDINGS}
    assert {"nothing", "face", "roll"} <= folders
