"""A lesson through the real listener, with the game's own voice in the room."""

import contextlib

import numpy as np
import pytest

from offline_voice.hearing.taught import embedder
from offline_voice.home import taught_words
from simulation.family import SimulatedFamily
from simulation.room import Acoustics, SimulatedRoom
from simulation.voice_game import VoiceGame
from skill import Die, Intent


@pytest.fixture
def table(model, saves):
    family = SimulatedFamily(saves, names=("Mia",), die=Die.REAL, has_microphone=True)
    with contextlib.closing(
        VoiceGame(model, family, SimulatedRoom(Acoustics(), np.ones(1)))
    ) as table:
        yield table


@pytest.fixture
def say(table, speech):
    def say(text, rate=150, voice="en-us+f2"):
        """What came of it, if anything."""
        assert table.run_until_silent() is None
        table.run(0.6)
        table.room.speak(speech(text, voice, rate))
        understood = table.run(5)
        return understood and (understood.outcome or understood.means)

    return say


def test_it_learns_the_childs_word_and_not_the_parents_prompt(table, say):
    table.type("let's teach you some words")
    for prompt in ("What do you call it, darling?", "It's the pig.", "I got the sheep."):
        assert say(prompt, voice="en-us") is None
    assert [say("Kuku", 130), say("Lamp"), say("Kuku")] == ["good", "unlike", "good"]
    assert taught_words.paths() == ()
    assert [say("Kuku", 170), say("Kuku", 140)] == ["learnt", "works"]
    assert table.family.text.startswith("The pig!")
    assert [*map(taught_words.label, taught_words.paths())] == ["Mia's word for pig"]

    assert [say("Kuku", rate) for rate in (135, 145, 160)] == ["good", "good", "refused"]
    assert [say("Skip this one."), say("We're finished.")] == ["skip", "done"]
    assert say("Kuku", 155) == "figure:pig"
    assert "Move the pig" in table.family.text and len(taught_words.paths()) == 1


def test_it_gives_up_on_a_word_that_is_never_the_same(table, say):
    table.type("let's teach you some words")
    outcomes = [say(word) for word in ("Kuku", "Lamp", "Mango", "Schwein", "Cucumber", "Moose")]
    assert (outcomes[:2], outcomes[-1]) == (["good", "unlike"], "given_up")
    assert (table.family.reply.pupil[:2], taught_words.paths()) == (("sheep", "Mia"), ())


def test_it_learns_nothing_from_its_own_voice(table):
    table.type("let's teach you some words")
    while table.family.reply.pupil:
        assert table.run(60).intent is Intent.SILENCE
    assert taught_words.paths() == ()


def test_a_family_that_teaches_nothing_never_loads_the_ear(table, say):
    embedder.layers.cache_clear()
    assert [say("Kuku"), say("The pig!")][1] == "figure:pig"
    assert embedder.layers.cache_info().currsize == 0
