import math

import numpy as np
import pytest

from offline_voice.hearing.evidence import Evidence
from offline_voice.hearing.heard import Why
from offline_voice.hearing.judge import Judge
from offline_voice.hearing.limits import LIMITS, Limits
from offline_voice.hearing.recogniser import Guess, Word
from skill import questions
from skill.questions import BY_NAME

FRAMES_A_WORD = 16


def judged(
    first, second=None, levels=(30,) * 9, voice=(1,) * 9, residual_echo=0, limits=LIMITS, **around
):
    """Each word has its own level and chance of being a voice. Every guess is as long."""
    question = around.pop("question", questions.FACE)
    count = max(len(text.split()) for text in (*first, *(second or ())))

    def timed(words):
        each = 0.512 * count / len(words)
        return [Word(word, n * each, (n + 1) * each - 0.16) for n, word in enumerate(words)]

    def guesses(shares, lead=0):
        ranked = sorted(shares.items(), key=lambda guess: -guess[1])
        return [Guess(timed(text.split()), p, math.log(p) + lead) for text, p in ranked]

    rows = (levels[:count], [residual_echo] * count, voice[:count])
    evidence = Evidence(*(np.repeat(row, FRAMES_A_WORD) for row in rows), limits, **around)
    again = guesses(second, lead=4) if second else guesses(first)  # Other words fit it better.
    return Judge(question, (), limits).verdict(guesses(first), again, evidence)


def verdict(*hearings, **more):
    result = judged(*hearings, **more)
    return result.dropped or result.command.means


def chance(*hearings, **more):
    return judged(*hearings, **more).chance


def test_guesses_with_one_meaning_add_up():
    assert verdict({"big": 0.02, "pig": 0.33, "piggy": 0.33, "the pig": 0.32}) == "figure:pig"


def test_the_second_hearing_gives_another_word_somewhere_to_go():
    roll = {"question": questions.ROLL}
    assert verdict({"roll": 1}, {"roll": 1}, **roll) == "roll"
    assert verdict({"roll": 1}, {"royal": 1}, **roll) != "roll"
    assert verdict({"sheep": 1}, {"stamp": 1}) != "figure:sheep"


def test_only_the_second_hearing_may_stray_from_the_phrases():
    request = {"could you leave a bit more time": 1}
    assert verdict({"[unk]": 1}, request) == "more_time"
    assert isinstance(verdict(request, {"[unk]": 1}), Why)


def test_what_was_not_asked_for_needs_more_certainty():
    players = {"question": questions.PLAYERS}
    assert chance({"one": 0.5, "on": 0.5}, **players) > chance(
        {"help": 0.5, "held": 0.5}, **players
    )
    assert verdict({"race": 1}) != "rules:race"
    assert verdict({"let's race": 1}) == "rules:race"


def test_a_rare_wording_much_talk_and_a_far_voice_all_count_against_it():
    pig = {"pig": 0.8, "big": 0.2}
    assert chance({"tim": 0.8, "time": 0.2}) < chance(pig)
    assert chance(pig, talk=10) < chance(pig)
    assert chance(pig, talk=3, quietest_player=300) < chance(pig, talk=3, quietest_player=30)


def test_what_moves_a_figure_must_really_be_heard():
    assert verdict({"pig": 1}) == "figure:pig"
    assert verdict({"pig": 0.3, "big": 0.7}) == "unclear"
    assert verdict({"pig": 0.3, "big": 0.7}, question=questions.CLUE) == "figure:pig"


def test_only_a_near_miss_is_asked_about():
    assert verdict({"plate": 1}) is Why.TABLE_TALK
    assert verdict({"pig": 0.3, "dig": 0.7}, talk=15, quietest_player=300) is Why.TABLE_TALK


def test_amid_much_talk_a_move_must_be_beyond_doubt():
    needed = [judged({"pig": 1}, talk=talk).needed for talk in (3, 20)]
    assert needed == [LIMITS.move, LIMITS.beyond_doubt]


def test_words_made_out_of_noise_or_a_fainter_voice_do_not_count():
    assert verdict({"pig": 1}, voice=(0.1,) * 5) is Why.NO_WORDS
    assert verdict({"pig": 1}, residual_echo=20) is Why.NO_WORDS
    assert isinstance(verdict({"pig plate": 1}), Why)
    assert verdict({"pig plate": 1}, levels=(30, 1)) == "figure:pig"
    assert verdict({"pig plate": 1}, voice=(1, 0.1)) == "figure:pig"
    assert isinstance(verdict({"pig plate": 1}, levels=(30, 10)), Why)
    assert verdict({"pig plate": 1}, levels=(30, 10), behind=6) == "figure:pig"


def test_a_word_made_of_a_cry_s_beginning_is_less_likely():
    cry = Evidence(np.full(60, 30.0), np.zeros(60), np.ones(60), LIMITS)
    word = Evidence(np.repeat([30.0, 1], [14, 46]), np.zeros(60), np.ones(60), LIMITS)
    roll, judge = [Guess([Word("roll", 0, 0.4)], 1, 0)], Judge(questions.ROLL, (), LIMITS)
    assert judge.verdict(roll, roll, cry).chance < judge.verdict(roll, roll, word).chance


def test_at_a_clue_any_short_loud_try_is_an_attempt():
    clue = {"question": questions.CLUE}
    assert verdict({"cow": 1}, **clue) == "attempt"
    assert isinstance(verdict({"cow": 1}, levels=(3.5,) * 5, **clue), Why)
    assert isinstance(verdict({"cow": 1}, quietest_player=300, talk=10, **clue), Why)
    assert verdict({"cow": 1}, quietest_player=300, **clue) == "attempt"
    assert verdict({"don't do that": 1}, **clue) is Why.COACHING


def test_only_a_try_in_a_quiet_room_shows_that_somebody_is_playing():
    tries = (judged({"cow": 1}, question=questions.CLUE, talk=talk) for talk in (0, 10))
    assert [heard.command.doubtful for heard in tries] == [False, True]


@pytest.mark.parametrize(
    ("words", "question"),
    [("i got the pig", "face"), ("i rolled a pig", "driving"), ("roll", "drive"), ("go", "roll")],
)
def test_every_wording_that_moves_a_figure_has_the_same_limit(words, question):
    assert judged({words: 1}, question=BY_NAME[question], limits=Limits(move=0.77)).needed == 0.77


@pytest.mark.parametrize("question", [questions.PAUSED, questions.RESTING])
def test_waking_needs_the_whole_phrase_beyond_doubt(question):
    assert verdict({"let's play": 1}, question=question) == "resume"
    assert isinstance(verdict({"let's play": 1}, {"that's plain": 1}, question=question), Why)
    for word in ("continue", "roll", "play"):
        assert isinstance(verdict({word: 1}, question=question), Why)


@pytest.mark.parametrize("words", ["i got the pig", "i rolled the pig"])
def test_no_report_is_listened_for_while_the_game_holds_its_die(words):
    assert verdict({words: 1}, question=questions.ROLL) is Why.UNFINISHED
