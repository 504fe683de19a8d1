"""These tests play speech to the real listener, with the real Moonshine beside Vosk."""

import numpy as np
import pytest

from offline_voice.hearing.features import Basis
from offline_voice.hearing.listener import Listener
from offline_voice.sound.audio import HEARING_RATE, decode
from offline_voice.understanding.meaning import understand
from simulation.speech import in_a_quiet_room
from skill import Via, questions
from tests.offline_voice.hearing.test_recordings import ANSWERS, NO_ANSWERS, folder_and_words

pytestmark = pytest.mark.online

GROWN_UP_VOICE = "en-us"


@pytest.fixture
def hear(model, moonshine):
    """Gives a function that returns each verdict that the listener takes from some sounds."""

    def hear(question, *sounds_and_pauses):
        listener = Listener(model, moonshine=lambda: moonshine)
        listener.expect(question, ("Mia", "Tom"))
        return list(listener.hear_all([in_a_quiet_room(*sounds_and_pauses)]))

    return hear


def meanings(question, verdicts):
    return [question.read(heard.command).means for heard in verdicts]


def test_it_transcribes_speech_and_finds_those_words_likelier_than_others(moonshine, speech):
    audio = in_a_quiet_room(speech("Can you speak a little louder?", GROWN_UP_VOICE))
    encoded = moonshine.encode(audio)
    transcript = moonshine.transcribe(encoded, len(audio) / HEARING_RATE)

    assert transcript.text == "Can you speak a little louder?"
    own_words = moonshine.log_likelihood(encoded, "Can you speak a little louder")
    assert own_words == pytest.approx(transcript.log_likelihood, abs=0.5)
    assert moonshine.log_likelihood(encoded, "Roll the dice") < own_words - 10


def test_a_transcript_of_noise_comes_to_an_end(moonshine):
    noise = np.random.default_rng(0).normal(0, 0.1, 2 * HEARING_RATE).astype(np.float32)
    assert len(moonshine.transcribe(moonshine.encode(noise), seconds=2).text.split()) <= 13


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Could you speak up a little bit for us?", "louder"),
        ("Can you tell me who is in the lead at the moment?", "winning"),
        ("I think the children need a bit more time.", "more_time"),
    ],
)
def test_a_grown_ups_own_sentence_means_what_it_does_when_typed(hear, speech, text, meaning):
    [heard] = hear(questions.ROLL, speech(text, GROWN_UP_VOICE))
    assert heard.guesses[-1].basis is Basis.TRANSCRIBED
    assert heard.means == meaning == understand(text, questions.ROLL, (), Via.TYPED).means


@pytest.mark.parametrize("text", ["Wow!", "Whoa!", "You got it!", "We need a loaf and a roll."])
def test_a_grown_ups_remark_rolls_no_die(hear, speech, text):
    assert "roll" not in meanings(
        questions.ROLL, hear(questions.ROLL, speech(text, GROWN_UP_VOICE))
    )


def test_a_misheard_sentence_is_no_veto_on_an_answer_that_vosk_is_sure_of(hear, speech):
    [heard] = hear(questions.FACE, speech("I got the pig."))  # Moonshine has "to the big".
    assert heard.means == "figure:pig"


@pytest.mark.parametrize("text", ["Seep!", "Piddy!", "Fahmuh!", "Piggy!"])
def test_it_is_never_held_against_an_answer_to_a_clue(hear, speech, text):
    [heard] = hear(questions.CLUE, speech(text))
    assert heard.command.figure is not None
    assert [guess.basis for guess in heard.guesses] == [Basis.VOSK_ALONE]


@pytest.mark.parametrize("path", ANSWERS, ids=folder_and_words)
def test_a_recorded_answer_is_still_understood(hear, path):
    question = questions.BY_NAME[path.parent.name]
    typed = question.read(understand(path.stem, question, (), Via.TYPED)).means
    assert meanings(question, hear(question, decode(path, HEARING_RATE))) == [typed]


@pytest.mark.parametrize("path", NO_ANSWERS, ids=folder_and_words)
def test_other_recorded_sounds_are_still_not_acted_on(hear, path):
    for question in (questions.ROLL, questions.FACE, questions.PAUSED):
        assert set(meanings(question, hear(question, decode(path, HEARING_RATE)))) <= {"unclear"}
