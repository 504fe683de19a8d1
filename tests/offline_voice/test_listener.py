import numpy as np
import psutil
import pytest

from offline_voice.audio import FRAME_SECONDS, HEARING_RATE, frames
from offline_voice.echo import Echo
from offline_voice.hearing.listener import Listener, first_answer
from offline_voice.matcher import matcher
from skill.options import Options
from skill.state import Question
from tests.support.command import next_words
from tests.support.speech import in_a_quiet_room


def means(model, question, *parts):
    heard = first_answer(model, Question(question), in_a_quiet_room(*parts))
    return heard and heard.meaning.means


def spoken_game(listener, speech, saves, seed):
    echo = Echo(saves, Options(local=True, fresh=True, seed=seed))
    reply = echo.launch()
    while reply.asking:
        words = next_words({"asking": reply.asking, "game": reply.game, "say": reply.text})
        listener.expect(reply.asking)
        [heard] = listener.hear_all(in_a_quiet_room(speech(words)))
        assert heard.meaning.means == matcher().match(words).means
        reply = echo.send(heard.request)
    return reply.game


def test_a_whole_basic_game_from_audio_buffers(model, speech, saves):
    game = spoken_game(Listener(model), speech, saves, seed=1)
    assert (game["rules"], game["over"]) == ("basic", True)


def test_ten_games_leave_memory_flat(model, speech, saves):
    listener, megabytes = Listener(model), []
    for seed in range(10):
        spoken_game(listener, speech, saves, seed)
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
    assert megabytes[-1] - megabytes[1] < 5


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("figure", "Don't put the pig in your mouth."),
        ("figure", "I think the sheep fell off the table."),
        ("roll", "Would you like a bread roll?"),
        ("roll", "Stop kicking your brother."),
        ("roll", "Pig!"),
        ("ride", "Sheep!"),
        ("ride", "Vroom vroom!"),
        ("paused", "Roll the die."),
        ("paused", "Stop the game."),
    ],
)
def test_what_is_not_for_the_game_is_not_acted_on(model, speech, question, text):
    assert means(model, question, speech(text)) is None


def test_a_paused_game_hears_lets_play(model, speech):
    assert means(model, "paused", speech("Let's play!")) == "resume"


@pytest.mark.parametrize("question", ["roll", "figure", "ride", "yes_no"])
def test_noise_alone_is_not_acted_on(model, question):
    rng = np.random.default_rng(0)
    time = np.arange(HEARING_RATE // 2) / HEARING_RATE
    clinks = [np.sin(rng.uniform(2e3, 2e4) * time) * np.exp(-20 * time) / 2 for _ in range(12)]
    bursts = [rng.normal(0, 0.1, len(time)) * np.hanning(len(time)) for _ in range(12)]
    assert means(model, question, *rng.permutation(clinks + bursts)) is None


def test_a_pause_inside_a_phrase_is_waited_out_and_a_whole_answer_is_not(model, speech):
    audio = in_a_quiet_room(speech("where is the"), 0.7, speech("sheep"))
    listener = Listener(model)
    listener.expect(Question.FIGURE)
    heard = [listener.hear(frame) for frame in frames(in_a_quiet_room(audio, 2))]
    [(when, answer)] = [(n * FRAME_SECONDS, answer) for n, answer in enumerate(heard) if answer]
    assert answer.meaning.means == "where"
    speech_ends = 0.5 + len(audio) / HEARING_RATE - 0.2
    assert 0 < when - speech_ends < 0.45


def test_an_answer_after_table_talk_counts(model, speech):
    talk = speech("Has anyone seen my keys this morning?", "en-us")
    assert means(model, "figure", talk, 1.2, speech("Sheep!")) == "figure:sheep"


def test_a_word_that_was_under_way_when_the_game_fell_silent_does_not_count(model, speech):
    listener, oink = Listener(model), speech("Oink oink!")
    for audio, answers in ((oink[400:], 0), (in_a_quiet_room(oink)[6400:], 1)):
        listener.expect(Question.FIGURE, after_speaking=True)
        assert len(list(listener.hear_all(audio))) == answers


def test_a_name_that_the_model_knows_can_be_said(model, speech):
    listener = Listener(model)
    listener.expect(Question.STARTER, ("Xqzzy", "Tom"))
    [heard] = listener.hear_all(in_a_quiet_room(speech("Tom!")))
    assert heard.meaning.means == "number:2"
