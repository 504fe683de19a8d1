import pytest

from offline_voice.hearing.heard import Heard
from offline_voice.hearing.wariness import Wariness
from offline_voice.sound.audio import FRAME_SECONDS
from offline_voice.understanding.meaning import understand
from skill import Command, Intent, Via, questions

ROLL, FACE = questions.ROLL, questions.FACE


class Table:
    def __init__(self, talk):
        self.wariness = Wariness()
        self.wait(talk, voiced=True)

    def wait(self, seconds, voiced=False):
        for _ in range(round(seconds / FRAME_SECONDS)):
            self.wariness.count(voiced=voiced)

    def takes(self, question, text, share):
        command = understand(text, question, (), Via.HEARD) if share else Command(Intent.UNCLEAR)
        self.wariness.begin_utterance()
        self.wait(0.6, voiced=True)
        return self.wariness.admits(Heard(text, command, share=share), question)


@pytest.mark.parametrize(
    ("question", "text", "share", "amid_talk"),
    [
        (FACE, "piggy", 1, True),
        (FACE, "i got the lamb", 1, True),
        (FACE, "undo", 1, True),
        (ROLL, "roll", 1, True),
        (ROLL, "me do it", 1, True),
        (questions.CLUE, "tim", 0.4, True),
        (questions.DRIVING, "done", 0.7, True),
        (FACE, "piggy", 0.8, False),
        (FACE, "tim", 1, False),
        (FACE, "oink oink", 1, False),
        (FACE, "[unk]", 0, False),
        (ROLL, "go", 1, False),
    ],
)
def test_amid_talk_only_plain_and_certain_words_start_a_turn(question, text, share, amid_talk):
    assert Table(talk=3).takes(question, text, share)
    assert Table(talk=10).takes(question, text, share) == amid_talk


@pytest.mark.parametrize(
    ("pause", "second", "taken"), [(2, "piggy", True), (2, "sheep", False), (9, "pig", False)]
)
def test_a_child_who_says_it_again_is_heard(pause, second, taken):
    table = Table(talk=20)
    assert not table.takes(FACE, "pig", 0.7)
    table.wait(pause)
    assert table.takes(FACE, second, 0.7) == taken


def test_a_command_or_a_quiet_minute_ends_the_wariness():
    played, rested = Table(talk=20), Table(talk=20)
    assert played.takes(ROLL, "roll", 1)
    rested.wait(60)
    assert [table.takes(ROLL, "go", 0.7) for table in (played, rested)] == [True, True]
