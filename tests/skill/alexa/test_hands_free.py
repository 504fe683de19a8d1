"""An Echo with a slow family, and with talk that isn't meant for it."""

import pytest

from benchmarks import echo as timing
from simulation.alexa import SimulatedEcho, intent, unlisted


def move(echo, seconds=5):
    """A whole turn, after that long for the one before. Returns the length of its response."""
    echo.wait(seconds=seconds)
    echo.say("roll")
    echo.say(echo.game["die"])
    return timing.seconds(echo.ssml)


@pytest.mark.parametrize(("move", "ride"), timing.PACES)
def test_the_session_outlasts_the_hands(move, ride):
    assert [timing.play(seed, move, ride)[0] for seed in (100, 101)] == [0, 0]


def test_it_learns_the_pace_in_both_directions_and_keeps_it_for_tomorrow(echo):
    usual = move(echo)
    move(echo, seconds=45)
    echo.time_out(seconds=70)
    echo.launch()
    slow = move(echo)
    assert slow > usual + 5
    echo.time_out(days=1)
    echo.launch()
    echo.say("yes")
    assert move(echo) > usual + 4
    for _ in range(12):
        echo.say("undo")
        quick = move(echo)
    assert quick <= usual


def test_quick_answers_never_take_away_the_time_that_was_asked_for(echo):
    echo.say("we need more time")
    assert min(move(echo, seconds=1) for _ in range(4)) > 11


def test_the_reprompt_gives_more_time_before_it_calls_the_next_child(echo):
    move(echo)
    for _ in range(2):
        assert timing.seconds(echo.reprompt.partition("Blue driver")[0]) > 20
        echo.say("come on")
    echo.say("roll")
    assert "<break" not in echo.reprompt


def test_reopening_says_what_the_hands_were_doing_and_repeating_still_works(echo):
    told, game = echo.report("pig"), echo.game
    for _ in range(2):
        echo.say("use the wooden dice", "sheep")
        echo.time_out(seconds=60)
        assert echo.launch().startswith("I said: Move the sheep")
        assert "Move the sheep" in echo.say("say that again")
        echo.wait(seconds=20)
    assert "Move the pig" in told and echo.positions == game["positions"] | {"sheep": 2}


def test_reopening_in_a_ride_says_where_to_drive(echo):
    echo.say("the pig is in the trailer", "yes", "drive")
    echo.time_out(seconds=90)
    assert "back to the bird" in echo.launch() and echo.text.endswith("say: done?")


@pytest.mark.parametrize(("seconds", "reopenings"), [(30, 1), (0, 2)])
def test_a_child_who_stays_silent_at_a_clue_gets_the_answer(echo, seconds, reopenings):
    echo.say("roll")
    figure = echo.game["die"]
    for _ in range(reopenings):
        assert echo.asking == "figure"
        echo.time_out(seconds=seconds)
        echo.launch()
    assert (echo.positions[figure], echo.asking, "Move " in echo.text) == (1, "roll", True)


def test_after_a_pause_at_a_clue_the_child_may_still_answer(echo):
    clue = echo.say("roll")
    echo.say("pause")
    echo.wait(minutes=3)
    assert echo.launch() == clue


def test_open_tractor_ride_in_a_live_session_is_a_reopening(echo):
    echo.say("use the wooden dice", "pig")
    for request in (intent("OpenIntent"), unlisted("FigureIntent", figure="open Tractor Ride")):
        assert echo.request(request).startswith("I said: Move the pig")
    assert echo.positions["pig"] == 1


@pytest.mark.parametrize("words", ["not the sheep", "guinea pig"])
def test_words_that_a_slot_does_not_list_move_nothing(echo, words):
    asked, bare = echo.say("use the wooden dice"), intent("FigureIntent")
    bare["intent"]["slots"] = {"figure": {"name": "figure", "value": words}}
    for request in (unlisted("FigureIntent", figure=words), bare):
        assert asked.endswith(echo.request(request))
    assert not any(echo.positions.values())


def test_a_count_may_come_in_digits_but_not_inside_other_words(saves):
    echo = SimulatedEcho.at(saves)
    echo.launch()
    echo.request(unlisted("NumberIntent", number="that one"))
    assert echo.asking == "players"
    assert echo.request(unlisted("NumberIntent", number="2")).startswith("Two children")


def test_an_unlisted_place_or_child_is_not_guessed_at(echo):
    echo.request(unlisted("PlaceIntent", {"figure": "pig"}, place="1 step from the tractor"))
    assert echo.asking == "roll"
    for name in ("SitOutIntent", "SkipIntent", "GiveTurnIntent"):
        assert "by their colors" in echo.request(unlisted(name, driver="Emma"))
        assert echo.asking == "roll"
    echo.request(unlisted("RollIntent", driver="Emma"))
    assert echo.asking == "figure"


@pytest.mark.parametrize(
    ("name", "slot"), [("ChooseRulesIntent", "rules"), ("DriverIntent", "driver")]
)
def test_babble_in_any_slot_is_a_try_at_a_clue(echo, name, slot):
    echo.say("roll")
    for _ in range(2):
        echo.request(unlisted(name, **{slot: "gaga"}))
    assert (sum(echo.positions.values()), echo.asking) == (1, "roll")


def test_praise_gets_only_the_question_until_a_grown_up_is_invited(echo):
    replies = [echo.request(intent("AMAZON.FallbackIntent")) for _ in range(5)]
    assert ["grown-up" in reply for reply in replies] == [False, False, True, False, False]
    assert "didn't" not in " ".join(replies)


@pytest.mark.parametrize(("later", "seconds"), [(5, 0), (40, 0), (70, 1)])
def test_a_request_that_comes_again_after_many_others_is_applied_once(echo, later, seconds):
    echo.say("use the wooden dice", "pig")
    first = echo.latest
    for _ in range(later):
        echo.wait(seconds=seconds + 6 * (later == 5))
        echo.say("whose turn is it")
    echo.latest = first
    echo.resend()
    assert echo.positions["pig"] == 1


def test_stray_talk_ends_no_ride_and_coaching_uses_up_no_clue(echo):
    stray = [
        unlisted("CoachingIntent", figure="horse"),
        unlisted("PlaceIntent", {"figure": "pig"}, place="up"),
    ]
    clue = echo.say("roll")
    assert [clue.endswith(echo.request(request)) for request in stray] == [True, True]
    echo.say("the pig is in the trailer", "yes", "drive")
    for request in (*stray, unlisted("FigureIntent", figure="guinea pig")):
        assert echo.request(request).endswith("say: done?")
    assert echo.positions["pig"] == 5


def test_a_stray_yes_does_not_mean_that_the_hands_are_free(echo):
    echo.say("use the wooden dice", "pig", "yes")
    assert "<break" in echo.reprompt
    echo.time_out(seconds=60)
    assert "Move the pig" in echo.launch()


def test_less_time_takes_back_what_was_learnt_and_sets_no_floor(echo):
    usual = move(echo)
    slow = [move(echo, seconds=100) for _ in range(3)][-1]
    echo.say("less time")
    assert usual < move(echo, seconds=1) < slow - 5
    for _ in range(9):
        echo.say("undo")
        quick = move(echo, seconds=1)
    assert quick <= usual
