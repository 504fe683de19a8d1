"""A word that is taught again replaces that child's old one, and nobody else's."""

import pytest

from offline_voice.hearing.heard import Heard
from offline_voice.hearing.taught import lesson
from offline_voice.home import taught_words
from simulation.speech import in_a_quiet_room
from skill import Command, Intent


@pytest.fixture
def teach(speech):
    def teach(child, own_word="Kuku"):
        sounds = [in_a_quiet_room(speech(own_word, rate=rate)) for rate in (130, 150, 170)]
        a_try = Heard("...", Command(Intent.OWN_WORD))
        tries = [lesson.as_a_try(a_try, sound, "pig") for sound in sounds]
        lesson.learn("pig", child, tries)

    return teach


def labels():
    return [taught_words.label(path) for path in taught_words.paths()]


def test_teaching_a_word_again_replaces_only_that_childs(teach):
    teach("Mia")
    teach("Tom")
    [mias_file, toms_file] = taught_words.paths()
    teach("Tom")
    assert labels() == ["Mia's word for pig", "Tom's word for pig"]
    assert mias_file.exists()
    assert not toms_file.exists()


def test_a_childs_other_word_for_the_same_thing_is_kept(teach):
    teach("Mia")
    teach("Mia", own_word="Mango")
    assert labels() == ["Mia's word for pig", "Mia's word for pig"]


def test_words_from_recordings_belong_to_nobody_and_replace_nothing(teach):
    teach("")
    teach("")
    assert labels() == ["a word for pig", "a word for pig"]
