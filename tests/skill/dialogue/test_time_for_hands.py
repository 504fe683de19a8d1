"""Small hands get a tune for each move and gaps in each ride, at the family's own pace."""

import re

import pytest

from simulation.command import play
from skill import Die, Line, Role, Sound

PIG_TO_THE_TRAILER = ["pig"] * 5


def script(reply):
    """The reply's words, with each tune or other sound among them as "[name seconds]"."""
    return " ".join(
        part.text if isinstance(part, Line) else f"[{part.name} {part.cue.seconds:g}]"
        for part in reply.parts
    )


def test_the_turn_is_handed_over_by_name_after_the_figures_own_tune(mia_and_tom):
    family = mia_and_tom
    family.type("roll")
    assert family.reply.hands == 0
    family.type("sheep")
    assert "Move the sheep one step. [walk_sheep 4] Tom, can you say" in script(family.reply)
    assert family.reply.hands == 4
    family.type("use the wooden dice", "pig")
    assert "[walk_pig 4] Pass the dice! Mia, " in script(family.reply)
    family.type("undo")
    assert "Put the pig back on the start. [walk_pig 4] Tom" in script(family.reply)


def test_a_child_alone_passes_the_die_to_nobody(offline):
    family = offline(players=1, die=Die.REAL)
    assert "Pass" not in family.type("pig")


@pytest.mark.parametrize("die", Die)
def test_every_turn_says_what_to_say(offline, die):
    family = offline(players=3, die=die)
    for reply in family.finish():
        calls_the_next_child = re.search("Move .*driver", reply)
        if calls_the_next_child:
            assert re.search(r"[Ss]ay: roll( the dice)?[?!]$|[Ww]ho (do you get|is it)\?$", reply)


def seconds_given(family):
    """Plays a turn and starts a ride, takes both back, and returns the time that each part got."""
    seconds = {}
    family.type("roll")
    seconds["clue"] = family.reply.nudge_after
    family.type(family.game["die"])
    seconds["move"] = family.reply.hands
    family.type("the pig is in the trailer", "drive")
    seconds["ride"] = family.reply.hands
    family.type("undo", "undo")
    return seconds


def test_more_and_less_time_change_the_clue_the_move_and_the_ride_and_are_saved(
    mia_and_tom, offline
):
    assert seconds_given(mia_and_tom) == {"clue": 10, "move": 4, "ride": 28}
    mia_and_tom.say("we need more time")
    assert seconds_given(mia_and_tom) == {"clue": 20, "move": 8, "ride": 34}

    relaunched = offline()
    relaunched.say("yes")
    assert seconds_given(relaunched) == {"clue": 20, "move": 8, "ride": 34}

    for _ in range(3):
        relaunched.say("less time")
    assert "as far as I can" in relaunched.text
    assert seconds_given(relaunched) == {"clue": 5, "move": 2, "ride": 25}

    for _ in range(5):
        relaunched.say("more time")
    assert "as far as I can" in relaunched.text
    assert seconds_given(relaunched) == {"clue": 40, "move": 16, "ride": 46}


def breaks_in_a_turn_ms(echo):
    """Plays a turn, and returns the length of each break in the response that moves the figure."""
    echo.say("roll")
    echo.say(echo.game["die"])
    assert re.search("Move.*<break.*driver", echo.ssml)
    return [int(length) for length in re.findall(r'<break time="(\d+)ms"', echo.ssml)]


def test_an_echo_pauses_for_the_hands_and_remembers_how_long(echo):
    assert breaks_in_a_turn_ms(echo) == [1000]  # Three seconds of footsteps come first.
    for _ in range(3):
        echo.say("we need more time")
    echo.time_out(days=1)
    echo.launch()
    echo.say("yes")
    assert breaks_in_a_turn_ms(echo) == [6500, 6500]


def test_json_gives_the_seconds_for_hands_and_text_never_waits():
    words_and_seconds = [
        ("more time", 0),
        ("more time", 0),
        ("more time", 0),
        ("I rolled the pig", 16),
        ("help", 0),
        ("the pig is in the trailer", 0),
        ("drive", 46),
        ("done", 16),
    ]
    greeting, *replies = play("--players", "1", typed=[words for words, _ in words_and_seconds])
    assert greeting["hands"] == 0
    assert [reply["hands"] for reply in replies] == [seconds for _, seconds in words_and_seconds]


def test_each_call_out_gets_a_gap_and_a_response_over_music_and_needs_no_hands(mia_and_tom):
    family = mia_and_tom
    family.type("the pig is in the trailer")
    for _ in range(19):
        family.type("drive")
        story = script(family.reply)
        call_outs_with_a_gap = re.findall(r"Can you [^?]*\? \[putter 4\] \w", story)
        assert len(call_outs_with_a_gap) == 2
        assert not re.search("Can you (wave|clap|reach|knock|tap|flap|hide|beep)", story)
        [music] = [part for part in family.reply.parts if part.cue.role is Role.MUSIC]
        assert isinstance(music, Sound)
        assert story.index(music.name) < story.index("Can you")


@pytest.mark.parametrize("words", ["gaga", "bum bum", "dat one"])
def test_any_short_try_starts_a_ride_and_ends_it(playing, words):
    playing.roll(*PIG_TO_THE_TRAILER)
    assert playing.say(words).endswith(("say: done!", "say: done?"))
    playing.say(words)
    assert playing.game["rides"]["pig"] == 1


@pytest.mark.parametrize(("seconds", "ends_the_ride"), [(6, False), (25, False), (45, True)])
def test_done_soon_after_boarding_is_about_the_figure_and_starts_the_ride(
    echo, seconds, ends_the_ride
):
    echo.say("roll", "this is the last ride")  # So the end of the ride will end the session.
    echo.say("the pig is next to the tractor", "yes")
    echo.say("use the wooden dice", "pig")
    assert echo.asking == "ride"
    echo.wait(seconds=seconds)
    reply = echo.say("done")
    if ends_the_ride:
        assert echo.ended
        assert "Off we go" not in reply
    else:
        assert not echo.ended
        assert "Off we go" in reply
