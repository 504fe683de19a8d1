import pytest

from offline_voice.hearing.judge import Evidence, Heard, Judge, Verdict
from offline_voice.hearing.recogniser import Guess, Word
from offline_voice.matcher import matcher
from skill.options import LocalIntent
from skill.state import Question

FRAMES_A_WORD = 16


def verdict(shares, levels=(30,) * 5, voice=(1,) * 5):
    """At the question for a figure. Each word has its own level and chance of being a voice."""
    guesses = [
        Guess([Word(w, n * 0.512, n * 0.512 + 0.35) for n, w in enumerate(text.split())], share)
        for text, share in shares.items()
    ]
    frames = ([value for value in row for _ in range(FRAMES_A_WORD)] for row in (levels, voice))
    result = Judge(Question.FIGURE, matcher()).verdict(guesses, Evidence(*frames))
    return result.meaning.means if isinstance(result, Heard) else result


def test_guesses_with_one_meaning_add_up():
    assert verdict({"big": 0.4, "pig": 0.2, "piggy": 0.2, "the pig": 0.2}) == "figure:pig"


def test_what_was_not_asked_for_needs_more_certainty():
    assert verdict({"help": 0.55, "hello": 0.45}) != "help"
    assert verdict({"pig": 0.55, "big": 0.45}) == "figure:pig"
    assert verdict({"race": 1}) != "rules:race"
    assert verdict({"let's race": 1}) == "rules:race"


def test_only_a_short_loud_near_miss_is_asked_about():
    near = {"big": 0.92, "pig": 0.08}
    assert verdict(near) is Verdict.NEAR_MISS
    assert verdict(near, levels=(3.5,) * 5) is Verdict.TABLE_TALK
    assert verdict({"that is very big now": 0.92, "that is the pig": 0.08}) is Verdict.TABLE_TALK


def test_words_made_out_of_noise_do_not_count():
    assert verdict({"pig": 1}, voice=(0.1,) * 5) is Verdict.NOISE
    assert verdict({"pig plate": 1}) is Verdict.TABLE_TALK
    assert verdict({"pig plate": 1}, levels=(30, 1)) == "figure:pig"
    assert verdict({"pig plate": 1}, voice=(1, 0.1)) == "figure:pig"


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("stop", LocalIntent.DOUBTFUL_STOP),
        ("go back", LocalIntent.DOUBTFUL_UNDO),
        ("stop the game", "AMAZON.StopIntent"),
    ],
)
def test_a_short_stop_or_undo_is_doubtful(text, intent):
    assert Heard(text, matcher().match(text)).request.intent == intent
