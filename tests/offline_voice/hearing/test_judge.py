"""These tests give the judge made-up hypotheses and measurements, with no sound or recogniser.

An N-best list is written as a dict of each text's posterior. Unless a test says otherwise, the
question is what the wooden die shows, both decodings agree, and the voice is loud and clear.
"""

import math

import numpy as np
import pytest

from offline_voice.hearing.evidence import Evidence
from offline_voice.hearing.heard import DropReason
from offline_voice.hearing.judge import Judge
from offline_voice.hearing.recogniser import Hypothesis, Word
from offline_voice.hearing.thresholds import THRESHOLDS, Thresholds
from offline_voice.sound.audio import FRAME_SECONDS
from skill import questions

FRAMES_PER_WORD = 16
GAP_SECONDS = 0.16  # Each word ends this long before the next begins.
NOISE_FLOOR = 1
LOUD = 30
PLAYER_MUCH_LOUDER = 10 * LOUD
OPEN_VOCABULARY_BONUS = 4  # Where that decoding has other words, they fit the sound better.


def timed_words(text, duration_seconds):
    """Spreads the words of a text evenly over the utterance."""
    words = text.split()
    seconds_each = duration_seconds / len(words)
    return [
        Word(word, index * seconds_each, (index + 1) * seconds_each - GAP_SECONDS)
        for index, word in enumerate(words)
    ]


def n_best(posteriors, duration_seconds, score_bonus=0):
    likeliest_first = sorted(posteriors.items(), key=lambda item: -item[1])
    return [
        Hypothesis(
            timed_words(text, duration_seconds), posterior, math.log(posterior) + score_bonus
        )
        for text, posterior in likeliest_first
    ]


def verdict_on(
    constrained,
    open_vocabulary=None,
    *,
    question=questions.FACE,
    word_levels=None,
    word_voice_probabilities=None,
    residual_echo=0,
    thresholds=THRESHOLDS,
    **room,
):
    """Judges an utterance as long as the longest hypothesis. `room` holds fields of `Evidence`."""
    texts = [*constrained, *(open_vocabulary or ())]
    word_count = max(len(text.split()) for text in texts)
    duration_seconds = FRAMES_PER_WORD * FRAME_SECONDS * word_count
    evidence = Evidence(
        levels=np.repeat(word_levels or [LOUD] * word_count, FRAMES_PER_WORD),
        residual_echoes=np.repeat([residual_echo] * word_count, FRAMES_PER_WORD),
        voice_probabilities=np.repeat(
            word_voice_probabilities or [1] * word_count, FRAMES_PER_WORD
        ),
        thresholds=thresholds,
        noise_floor=NOISE_FLOOR,
        **room,
    )
    constrained_n_best = n_best(constrained, duration_seconds)
    open_n_best = constrained_n_best
    if open_vocabulary:
        open_n_best = n_best(open_vocabulary, duration_seconds, OPEN_VOCABULARY_BONUS)
    return Judge(question, (), thresholds).verdict(constrained_n_best, open_n_best, evidence)


def outcome(*n_best_lists, **circumstances):
    """Returns the reason for which the utterance is dropped, or else what its command means."""
    verdict = verdict_on(*n_best_lists, **circumstances)
    return verdict.dropped or verdict.command.means


def is_dropped(*n_best_lists, **circumstances):
    return verdict_on(*n_best_lists, **circumstances).dropped is not None


def probability_of(*n_best_lists, **circumstances):
    return verdict_on(*n_best_lists, **circumstances).probability


def test_hypotheses_with_one_meaning_add_up():
    assert outcome({"big": 0.02, "pig": 0.33, "piggy": 0.33, "the pig": 0.32}) == "figure:pig"


def test_open_vocabulary_decoding_gives_another_word_somewhere_to_go():
    assert outcome({"roll": 1}, {"roll": 1}, question=questions.ROLL) == "roll"
    assert outcome({"roll": 1}, {"royal": 1}, question=questions.ROLL) != "roll"
    assert outcome({"sheep": 1}, {"stamp": 1}) != "figure:sheep"


def test_only_open_vocabulary_decoding_may_stray_from_the_phrases():
    unlisted_request = {"could you leave a bit more time": 1}
    no_words = {"[unk]": 1}
    assert outcome(no_words, unlisted_request) == "more_time"
    assert is_dropped(unlisted_request, no_words)


def test_what_was_not_asked_for_is_less_likely():
    answer = probability_of({"one": 0.5, "on": 0.5}, question=questions.PLAYERS)
    request = probability_of({"help": 0.5, "held": 0.5}, question=questions.PLAYERS)
    assert answer > request


def test_a_rare_request_needs_two_words():
    assert outcome({"race": 1}) != "rules:race"
    assert outcome({"let's race": 1}) == "rules:race"


def test_a_rare_wording_is_less_likely():
    assert probability_of({"tim": 0.8, "time": 0.2}) < probability_of({"pig": 0.8, "big": 0.2})


def test_an_answer_after_much_talk_is_less_likely():
    pig = {"pig": 0.8, "big": 0.2}
    assert probability_of(pig, talk_seconds=10) < probability_of(pig)


def test_amid_talk_a_voice_far_fainter_than_the_players_is_less_likely():
    pig = {"pig": 0.8, "big": 0.2}
    far = probability_of(pig, talk_seconds=3, quietest_player_level=PLAYER_MUCH_LOUDER)
    near = probability_of(pig, talk_seconds=3, quietest_player_level=LOUD)
    assert far < near


def test_what_moves_a_figure_must_really_be_heard():
    unsure_pig = {"pig": 0.3, "big": 0.7}
    assert outcome({"pig": 1}) == "figure:pig"
    assert outcome(unsure_pig) == "unclear"
    assert outcome(unsure_pig, question=questions.CLUE) == "figure:pig"


def test_only_a_near_miss_is_asked_about():
    assert outcome({"plate": 1}) is DropReason.TABLE_TALK
    distant_talk = {"talk_seconds": 15, "quietest_player_level": PLAYER_MUCH_LOUDER}
    assert outcome({"pig": 0.3, "dig": 0.7}, **distant_talk) is DropReason.TABLE_TALK


def test_amid_much_talk_a_move_must_be_beyond_doubt():
    after_little_talk = verdict_on({"pig": 1}, talk_seconds=3)
    after_much_talk = verdict_on({"pig": 1}, talk_seconds=20)
    assert after_little_talk.threshold == THRESHOLDS.move_probability
    assert after_much_talk.threshold == THRESHOLDS.beyond_doubt_probability


def test_a_word_made_out_of_noise_or_echo_does_not_count():
    assert outcome({"pig": 1}, word_voice_probabilities=[0.1]) is DropReason.NO_WORDS
    assert outcome({"pig": 1}, residual_echo=20) is DropReason.NO_WORDS


def test_an_extra_word_spoils_an_answer_unless_it_is_faint_or_unvoiced():
    answer_and_more = {"pig plate": 1}
    assert is_dropped(answer_and_more)
    assert outcome(answer_and_more, word_levels=[LOUD, NOISE_FLOOR]) == "figure:pig"
    assert outcome(answer_and_more, word_voice_probabilities=[1, 0.1]) == "figure:pig"


def test_an_extra_word_near_the_level_of_background_speech_does_not_count():
    answer_and_more = {"pig plate": 1}
    assert is_dropped(answer_and_more, word_levels=[LOUD, 10])
    assert outcome(answer_and_more, word_levels=[LOUD, 10], background_level=6) == "figure:pig"


def test_a_word_made_out_of_the_beginning_of_a_cry_is_less_likely():
    def probability_of_roll(levels):
        no_echo = np.zeros(len(levels))
        all_voiced = np.ones(len(levels))
        evidence = Evidence(np.array(levels, float), no_echo, all_voiced, THRESHOLDS)
        roll = [Hypothesis([Word("roll", 0, 0.4)], posterior=1, score=0)]
        return Judge(questions.ROLL, (), THRESHOLDS).verdict(roll, roll, evidence).probability

    long_cry = [LOUD] * 60
    short_word = [LOUD] * 14 + [NOISE_FLOOR] * 46
    assert probability_of_roll(long_cry) < probability_of_roll(short_word)


def test_at_a_clue_any_short_loud_word_is_a_try():
    assert outcome({"cow": 1}, question=questions.CLUE) == "attempt"
    assert is_dropped({"cow": 1}, question=questions.CLUE, word_levels=[3.5 * NOISE_FLOOR])
    assert outcome({"don't do that": 1}, question=questions.CLUE) is DropReason.COACHING


def test_a_distant_voice_is_a_try_only_in_a_quiet_room():
    distant = {"question": questions.CLUE, "quietest_player_level": PLAYER_MUCH_LOUDER}
    assert outcome({"cow": 1}, **distant) == "attempt"
    assert is_dropped({"cow": 1}, talk_seconds=10, **distant)


def test_only_a_try_in_a_quiet_room_shows_that_somebody_is_playing():
    in_quiet = verdict_on({"cow": 1}, question=questions.CLUE, talk_seconds=0)
    amid_talk = verdict_on({"cow": 1}, question=questions.CLUE, talk_seconds=10)
    assert in_quiet.command.doubtful is False
    assert amid_talk.command.doubtful is True


@pytest.mark.parametrize(
    ("text", "question_name"),
    [("i got the pig", "face"), ("i rolled a pig", "driving"), ("roll", "drive"), ("go", "roll")],
)
def test_every_wording_that_moves_a_figure_has_the_same_threshold(text, question_name):
    question = questions.BY_NAME[question_name]
    verdict = verdict_on({text: 1}, question=question, thresholds=Thresholds(move_probability=0.77))
    assert verdict.threshold == 0.77


@pytest.mark.parametrize("question", [questions.PAUSED, questions.RESTING])
def test_waking_needs_the_whole_phrase_beyond_doubt(question):
    assert outcome({"let's play": 1}, question=question) == "resume"
    assert is_dropped({"let's play": 1}, {"that's plain": 1}, question=question)
    for word in ("continue", "roll", "play"):
        assert is_dropped({word: 1}, question=question)


@pytest.mark.parametrize("text", ["i got the pig", "i rolled the pig"])
def test_no_report_is_listened_for_while_the_game_holds_its_die(text):
    assert outcome({text: 1}, question=questions.ROLL) is DropReason.UNFINISHED
