"""An Echo keeps its session open for slow hands, and is not misled by talk that isn't for it."""

import pytest

from benchmarks import echo as timing
from simulation.alexa import SimulatedEcho, intent, unresolved_request


def play_a_turn(echo, after_seconds=5):
    """Waits, plays a whole turn, and returns the seconds of the response that moves the figure.

    The wait is the time that the family takes over their move before.
    """
    echo.wait(seconds=after_seconds)
    echo.say("roll")
    echo.say(echo.game["die"])
    return timing.speaking_seconds(echo.ssml)


@pytest.mark.parametrize(("move_seconds", "ride_seconds"), timing.PACES)
def test_the_session_outlasts_the_hands(move_seconds, ride_seconds):
    for seed in (100, 101):
        reopenings, _ = timing.play(seed, move_seconds, ride_seconds)
        assert reopenings == 0


def test_an_echo_learns_the_pace_in_both_directions_and_keeps_it_for_tomorrow(echo):
    usual_seconds = play_a_turn(echo)
    play_a_turn(echo, after_seconds=45)
    echo.time_out(seconds=70)
    echo.launch()
    assert play_a_turn(echo) > usual_seconds + 5

    echo.time_out(days=1)
    echo.launch()
    echo.say("yes")
    assert play_a_turn(echo) > usual_seconds + 4

    for _ in range(12):
        echo.say("undo")  # So no figure reaches the trailer.
        latest_seconds = play_a_turn(echo)
    assert latest_seconds <= usual_seconds


def test_quick_answers_never_take_away_the_time_that_was_asked_for(echo):
    echo.say("we need more time")
    for _ in range(4):
        assert play_a_turn(echo, after_seconds=1) > 11


def test_the_reprompt_gives_more_time_before_it_calls_the_next_child(echo):
    play_a_turn(echo)
    for _ in range(2):
        before_the_call, _, _ = echo.reprompt.partition("Blue driver")
        assert timing.speaking_seconds(before_the_call) > 20
        echo.say("come on")
    echo.say("roll")
    assert "<break" not in echo.reprompt


def test_reopening_says_what_the_hands_were_doing_and_repeating_still_works(echo):
    assert "Move the pig" in echo.report("pig")
    positions_before = echo.positions
    for _ in range(2):
        echo.say("use the wooden dice", "sheep")
        echo.time_out(seconds=60)
        assert echo.launch().startswith("I said: Move the sheep")
        assert "Move the sheep" in echo.say("say that again")
        echo.wait(seconds=20)
    assert echo.positions == positions_before | {"sheep": 2}


def test_reopening_in_a_ride_says_where_to_drive(echo):
    echo.say("the pig is in the trailer", "yes", "drive")
    echo.time_out(seconds=90)
    reply = echo.launch()
    assert "back to the bird" in reply
    assert reply.endswith("say: done?")


@pytest.mark.parametrize(("silent_seconds", "reopenings"), [(30, 1), (0, 2)])
def test_a_child_who_stays_silent_at_a_clue_gets_the_answer(echo, silent_seconds, reopenings):
    echo.say("roll")
    rolled = echo.game["die"]
    for _ in range(reopenings):
        assert echo.asking == "figure"
        echo.time_out(seconds=silent_seconds)
        echo.launch()
    assert "Move " in echo.text
    assert echo.positions[rolled] == 1
    assert echo.asking == "roll"


def test_after_a_pause_at_a_clue_the_child_may_still_answer(echo):
    clue = echo.say("roll")
    echo.say("pause")
    echo.wait(minutes=3)
    assert echo.launch() == clue


def test_open_tractor_ride_in_a_live_session_is_a_reopening(echo):
    echo.say("use the wooden dice", "pig")
    for request in (
        intent("OpenIntent"),
        unresolved_request("FigureIntent", figure="open Tractor Ride"),
    ):
        assert echo.request(request).startswith("I said: Move the pig")
    assert echo.positions["pig"] == 1


@pytest.mark.parametrize("words", ["not the sheep", "guinea pig"])
def test_words_that_a_slot_does_not_list_move_nothing(echo, words):
    last_reply = echo.say("use the wooden dice")
    with_no_match = unresolved_request("FigureIntent", figure=words)
    with_no_resolutions = intent("FigureIntent")
    with_no_resolutions["intent"]["slots"] = {"figure": {"name": "figure", "value": words}}
    for request in (with_no_match, with_no_resolutions):
        only_the_question = echo.request(request)
        assert last_reply.endswith(only_the_question)
    assert not any(echo.positions.values())


def test_a_count_may_come_in_digits_but_not_inside_other_words(saves):
    echo = SimulatedEcho.at(saves)
    echo.launch()
    echo.request(unresolved_request("NumberIntent", number="that one"))
    assert echo.asking == "players"
    assert echo.request(unresolved_request("NumberIntent", number="2")).startswith("Two children")


def test_an_unlisted_place_or_child_is_not_guessed_at(echo):
    echo.request(
        unresolved_request("PlaceIntent", {"figure": "pig"}, place="1 step from the tractor")
    )
    assert echo.asking == "roll"
    for name in ("SitOutIntent", "SkipIntent", "GiveTurnIntent"):
        assert "by their colors" in echo.request(unresolved_request(name, driver="Emma"))
        assert echo.asking == "roll"
    echo.request(unresolved_request("RollIntent", driver="Emma"))
    assert echo.asking == "figure"


@pytest.mark.parametrize(
    ("name", "slot"), [("ChooseRulesIntent", "rules"), ("DriverIntent", "driver")]
)
def test_babble_in_any_slot_is_a_try_at_a_clue(echo, name, slot):
    echo.say("roll")
    for _ in range(2):
        echo.request(unresolved_request(name, **{slot: "gaga"}))
    assert sum(echo.positions.values()) == 1
    assert echo.asking == "roll"


def test_praise_gets_only_the_question_until_a_grown_up_is_invited(echo):
    replies = [echo.request(intent("AMAZON.FallbackIntent")) for _ in range(5)]
    invites_a_grown_up = ["grown-up" in reply for reply in replies]
    assert invites_a_grown_up == [False, False, True, False, False]
    assert "didn't" not in " ".join(replies)


@pytest.mark.parametrize(("other_requests", "seconds_apart"), [(5, 6), (40, 0), (70, 1)])
def test_a_request_that_comes_again_after_many_others_is_applied_once(
    echo, other_requests, seconds_apart
):
    echo.say("use the wooden dice", "pig")
    earlier_request = echo.latest
    for _ in range(other_requests):
        echo.wait(seconds=seconds_apart)
        echo.say("whose turn is it")
    echo.latest = earlier_request
    echo.resend()
    assert echo.positions["pig"] == 1


def test_stray_talk_ends_no_ride_and_coaching_uses_up_no_clue(echo):
    coaching = unresolved_request("CoachingIntent", figure="horse")
    unknown_place = unresolved_request("PlaceIntent", {"figure": "pig"}, place="up")
    unknown_figure = unresolved_request("FigureIntent", figure="guinea pig")

    first_clue = echo.say("roll")
    for request in (coaching, unknown_place):
        only_the_question = echo.request(request)
        assert first_clue.endswith(only_the_question)

    echo.say("the pig is in the trailer", "yes", "drive")
    for request in (coaching, unknown_place, unknown_figure):
        assert echo.request(request).endswith("say: done?")
    assert echo.positions["pig"] == 5


def test_a_stray_yes_does_not_mean_that_the_hands_are_free(echo):
    echo.say("use the wooden dice", "pig", "yes")
    assert "<break" in echo.reprompt
    echo.time_out(seconds=60)
    assert "Move the pig" in echo.launch()


def test_less_time_takes_back_what_was_learnt_and_the_pace_can_still_quicken(echo):
    usual_seconds = play_a_turn(echo)
    for _ in range(3):
        slow_seconds = play_a_turn(echo, after_seconds=100)

    echo.say("less time")
    shortened_seconds = play_a_turn(echo, after_seconds=1)
    assert usual_seconds < shortened_seconds < slow_seconds - 5

    for _ in range(9):
        echo.say("undo")  # So no figure reaches the trailer.
        latest_seconds = play_a_turn(echo, after_seconds=1)
    assert latest_seconds <= usual_seconds
