import numpy as np
import pytest

from offline_voice.hearing.heard import Why
from offline_voice.hearing.judge import Evidence, Judge
from offline_voice.hearing.recogniser import Guess, Word
from skill import questions
from skill.questions import BY_NAME

FRAMES_A_WORD = 16


def verdict(shares, levels=(30,) * 5, voice=(1,) * 5, question=questions.FACE, spill=0):
    """Each word has its own level and chance of being a voice. Every guess is as long."""
    count = max(len(text.split()) for text in shares)

    def timed(words):
        each = 0.512 * count / len(words)
        return [Word(word, n * each, (n + 1) * each - 0.16) for n, word in enumerate(words)]

    guesses = [Guess(timed(text.split()), share) for text, share in shares.items()]
    rows = (levels[:count], [spill] * count, voice[:count])
    frames = (np.repeat(row, FRAMES_A_WORD) for row in rows)
    result = Judge(question, ()).verdict(guesses, Evidence(*frames))
    return result.dropped or result.command.means


def test_guesses_with_one_meaning_add_up():
    assert verdict({"big": 0.22, "pig": 0.26, "piggy": 0.26, "the pig": 0.26}) == "figure:pig"


def test_what_was_not_asked_for_needs_more_certainty():
    assert verdict({"help": 0.55, "hello": 0.45}) != "help"
    assert verdict({"two": 0.3, "do": 0.7}, question=questions.PLAYERS) == "number:2"
    assert verdict({"race": 1}) != "rules:race"
    assert verdict({"let's race": 1}) == "rules:race"


def test_what_moves_a_figure_must_really_be_heard():
    assert verdict({"pig": 0.8, "big": 0.2}) == "figure:pig"
    assert verdict({"pig": 0.7, "big": 0.3}) == "unclear"
    assert verdict({"roll": 0.7, "ball": 0.3}, question=questions.ROLL) == "unclear"
    assert verdict({"pig": 0.7, "big": 0.3}, question=questions.CHOOSE) == "figure:pig"


def test_some_other_word_weighs_more_than_a_jumble_of_ours():
    assert verdict({"piggy": 0.85, "[unk]": 0.15}) == "unclear"
    assert verdict({"pig game": 0.7, "piggy": 0.3}) == "figure:pig"
    assert verdict({"pig game": 0.97, "piggy": 0.03}) == "unclear"


def test_only_a_short_loud_near_miss_is_asked_about():
    near = {"big": 0.92, "pig": 0.08}
    assert verdict(near) == "unclear"
    assert verdict(near, levels=(3.5,) * 5) is Why.DOUBTFUL
    assert verdict({"that is very big now": 0.92, "that is the pig": 0.08}) is Why.DOUBTFUL


def test_words_made_out_of_noise_do_not_count():
    assert verdict({"pig": 1}, voice=(0.1,) * 5) is Why.NO_WORDS
    assert verdict({"pig": 1}, spill=20) is Why.NO_WORDS
    assert verdict({"pig plate": 1}) is Why.TABLE_TALK
    assert verdict({"pig plate": 1}, levels=(30, 1)) == "figure:pig"
    assert verdict({"pig plate": 1}, voice=(1, 0.1)) == "figure:pig"


def test_a_word_made_of_a_cry_s_beginning_does_not_count():
    cry = Evidence(np.full(60, 30.0), np.zeros(60), np.ones(60))
    for end, counts in ((0.4, False), (1.6, True)):
        result = Judge(questions.ROLL, ()).verdict([Guess([Word("roll", 0, end)], 1)], cry)
        assert (not result.dropped) == counts


def test_at_a_clue_any_short_loud_try_is_an_attempt():
    assert verdict({"big": 0.65, "pig": 0.35}, question=questions.CLUE) == "figure:pig"
    assert verdict({"cow": 1}, question=questions.CLUE) == "attempt"
    assert verdict({"cow": 1}, levels=(3.5,) * 5, question=questions.CLUE) is Why.TABLE_TALK
    assert verdict({"don't do that": 1}, question=questions.CLUE) is Why.TABLE_TALK


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("i got the pig", "face"),
        ("i rolled a pig", "driving"),
        ("roll", "drive"),
        ("roll", "paused"),
    ],
)
def test_every_wording_that_moves_a_figure_has_the_same_limit(words, question):
    def is_taken(share):
        guesses = {words: share, "big": 1 - share}
        fate = verdict(guesses, question=BY_NAME[question])
        return not isinstance(fate, Why) and fate not in ("attempt", "drive")  # A try is harmless.

    assert (is_taken(0.7), is_taken(0.8)) == (False, True)


@pytest.mark.parametrize("words", ["i got the pig", "i rolled the pig"])
def test_no_report_is_listened_for_while_the_game_holds_its_die(words):
    assert verdict({words: 1}, question=questions.ROLL) is Why.UNFINISHED
