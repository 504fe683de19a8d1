"""These tests give a lesson through the real listener, with the game's own voice in the room."""

import contextlib

import numpy as np
import pytest

from offline_voice.hearing.taught import embedder
from offline_voice.home import taught_words
from simulation.family import SimulatedFamily
from simulation.room import Acoustics, SimulatedRoom
from simulation.voice_game import VoiceGame
from skill import Die, Intent

CHILDS_VOICE = "en-us+f2"
PARENTS_VOICE = "en-us"


@pytest.fixture
def voice_game(model, saves):
    """Mia plays alone with the wooden die, in a room with no reverberation."""
    family = SimulatedFamily(saves, names=("Mia",), die=Die.REAL, has_microphone=True)
    room = SimulatedRoom(Acoustics(), np.ones(1))
    with contextlib.closing(VoiceGame(model, family, room)) as voice_game:
        yield voice_game


@pytest.fixture
def say(voice_game, speech):
    """Returns a function that speaks in the room, once the game has fallen silent.

    That returns the outcome of a try, or what another command means, or None if there is no reply.
    """

    def say(text, rate=150, voice=CHILDS_VOICE):
        assert voice_game.run_until_silent() is None
        voice_game.run(0.6)
        voice_game.room.speak(speech(text, voice, rate))
        understood = voice_game.run(5)
        if understood is None:
            return None
        return understood.outcome or understood.means

    return say


def test_the_game_learns_the_childs_word_and_not_the_parents_prompt(voice_game, say):
    family = voice_game.family
    voice_game.type("let's teach you some words")
    for prompt in ("What do you call it, darling?", "It's the pig.", "I got the sheep."):
        assert say(prompt, voice=PARENTS_VOICE) is None

    assert say("Kuku", rate=130) == "good"
    assert say("Lamp") == "unlike"
    assert say("Kuku") == "good"
    assert taught_words.paths() == ()
    assert say("Kuku", rate=170) == "learnt"
    assert say("Kuku", rate=140) == "works"
    assert family.text.startswith("The pig!")
    [word_file] = taught_words.paths()
    assert taught_words.label(word_file) == "Mia's word for pig"

    # The same word can't be taught for the sheep too.
    assert say("Kuku", rate=135) == "good"
    assert say("Kuku", rate=145) == "good"
    assert say("Kuku", rate=160) == "refused"
    assert say("Skip this one.") == "skip"
    assert say("We're finished.") == "done"

    # In the game, it now means the pig.
    assert say("Kuku", rate=155) == "figure:pig"
    assert "Move the pig" in family.text
    assert len(taught_words.paths()) == 1


def test_the_game_gives_up_on_a_word_that_is_never_the_same(voice_game, say):
    voice_game.type("let's teach you some words")
    assert say("Kuku") == "good"
    assert say("Lamp") == "unlike"
    for word in ("Mango", "Schwein", "Cucumber"):
        say(word)
    assert say("Moose") == "given_up"

    pupil = voice_game.family.reply.pupil
    assert pupil.word == "sheep"
    assert pupil.name == "Mia"
    assert taught_words.paths() == ()


def test_the_game_learns_nothing_from_its_own_voice(voice_game):
    voice_game.type("let's teach you some words")
    while voice_game.family.reply.pupil:
        assert voice_game.run(60).intent is Intent.SILENCE
    assert taught_words.paths() == ()


def test_a_family_that_teaches_nothing_never_loads_the_word_embedder(say):
    embedder.layers.cache_clear()
    say("Kuku")
    assert say("The pig!") == "figure:pig"
    assert embedder.layers.cache_info().currsize == 0


def test_a_lesson_in_another_ones_pause_gives_no_word_the_wrong_meaning(voice_game, say):
    voice_game.type("let's teach you some words", "skip this one")
    assert say("Kuku") == "good"
    voice_game.type("pause")
    voice_game.run_until_silent()
    voice_game.family.tap(Intent.TEACH)
    voice_game.type("we're finished", "let's play")
    assert voice_game.family.asking == "figure"

    voice_game.type("let's teach you some words", "skip this one")
    assert say("Kuku", rate=130) == "good"
    voice_game.type("pause", "let's play")
    assert say("Kuku", rate=150) == "good"
    assert say("Kuku", rate=170) == "learnt"
    assert [taught_words.label(path) for path in taught_words.paths()] == ["Mia's word for sheep"]
