"""What the game says is true, even in situations that seldom come up."""

import pytest

from skill import Command, Intent, Line, Role, Rules, Via

# These are launch options.
ONE_CHILD = {"players": 1}
TWO_CHILDREN = {"players": 2}
THREE_CHILDREN = {"names": ("Mia", "Tom", "Ava")}
RACE = {**THREE_CHILDREN, "rules": Rules.RACE}

# These are things to type.
PIG_RIDES = ("the pig is in the trailer", "done")
SHEEP_RIDES = ("the sheep is in the trailer", "done")
FARMER_RIDES = ("the farmer is in the trailer", "done")
ALL_RIDE = (*PIG_RIDES, *SHEEP_RIDES, *FARMER_RIDES)
PICKS_AND_STARTER = ("pig", "sheep", "Mia")
MIA_WINS = (*PICKS_AND_STARTER, *PIG_RIDES)


@pytest.mark.parametrize(
    ("options", "typed", "expected"),
    [
        (ONE_CHILD, ALL_RIDE, "Everyone has had a ride. You did it!"),
        ({**ONE_CHILD, "rules": Rules.RACE}, ("pig", *PIG_RIDES), "You reached the tractor."),
        (THREE_CHILDREN, ("Mia", *ALL_RIDE), "Everyone has had a ride. You all win!"),
        (
            {**THREE_CHILDREN, "rules": Rules.OWN_FIGURE},
            (*PICKS_AND_STARTER, *ALL_RIDE),
            "driven your own figure",
        ),
        (ONE_CHILD, (*ALL_RIDE, "who hasn't had a ride"), "All three have had a ride."),
        (
            RACE,
            (*MIA_WINS, "done", "who hasn't had a ride"),
            "finished. Who hasn't driven yet? Ava!",
        ),
        (RACE, (*MIA_WINS, "whose turn is it"), "It's your turn, Tom."),
        (RACE, (*MIA_WINS, "done", "done", "whose turn is it"), "This game is finished."),
        (RACE, (*MIA_WINS, "skip Tom"), "This game is finished."),
        (RACE, (*MIA_WINS, "Tom is out"), "Ava, it's your"),
        (RACE, (*MIA_WINS, "drive", "Ava is out"), "say: done"),
        (RACE, (*MIA_WINS, "drive", "Tom is out"), "say: drive the tractor"),
        (RACE, (*MIA_WINS, "done", "done", "we are two"), "Two children."),
        (THREE_CHILDREN, ("skip Tom",), "We haven't started yet."),
        (THREE_CHILDREN, ("Mia", "Tom is out", "skip Tom"), "Tom, we'll keep your place."),
        (THREE_CHILDREN, ("Mia", "Tom is out", "undo"), "Three children."),
        (THREE_CHILDREN, ("Mia", "we are two", "four"), "I didn't catch that."),
        (TWO_CHILDREN, ("red", "green is out"), "We have just two drivers."),
        (TWO_CHILDREN, ("blue",), "Blue driver, you go first."),
        (TWO_CHILDREN, ("mummy wants to play",), "Three children."),
        (ONE_CHILD, ("how many steps for the pig",), "The pig needs five more steps. Can"),
        (
            ONE_CHILD,
            ("the pig is in the trailer", "the sheep is in the trailer"),
            "The sheep can't get in",
        ),
        (ONE_CHILD, ("roll", "cow"), "Good try!"),
        (ONE_CHILD, ("roll", "I don't know"), "Here's another clue."),
        (ONE_CHILD, ("blah", "blah"), "for you. Can you"),
        ({}, ("Mia and Mia",), "I need a different short name"),
    ],
)
def test_the_reply_fits_the_situation(offline, options, typed, expected):
    family = offline(**options)
    assert expected in family.type(*typed)


def test_a_repair_keeps_the_second_clue_unless_it_drops_the_roll(offline):
    family = offline(players=2, seed=2)
    reply = family.type("red", "roll", "cow")
    _good_try, _, second_clue = reply.partition("! ")
    assert family.type("the farmer is on the second piece").endswith(second_clue)
    family.type("skip me", "undo")
    assert not family.text.endswith(second_clue)
    assert family.asking == "figure"


def test_the_next_game_starts_with_a_child_who_is_there(offline):
    family = offline(**THREE_CHILDREN)
    family.type("Mia", "the pig is in the trailer", "Mia is out")
    family.type("start again", "yes")
    assert family.game["turn"] == 1
    assert family.game["away"] == [0]


def test_a_pick_of_no_figure_is_asked_for_again(offline):
    family = offline(**RACE)
    assert "asleep in the barn" in family.send(Command(Intent.FIGURE, Via.TAPPED))


def test_a_move_that_nobody_may_have_heard_is_checked_before_a_repeat(offline):
    family = offline(players=1, seed=2)
    family.type("roll")
    family.keep_silent()
    family.keep_silent()
    assert "one step from the start. I said:" in family.type("say that again")


def test_the_game_nudges_twice(offline):
    family = offline(players=1)
    assert family.keep_silent() != ""
    assert family.reply.nudge_after == 10
    assert family.keep_silent() != ""
    assert family.reply.nudge_after is None


def test_on_an_echo_a_resent_wait_gets_the_same_reply_and_a_pause_ends_the_session(echo):
    reply = echo.say("hang on")
    assert echo.resend() == reply
    assert echo.resend() == reply
    echo.say("pause")
    assert echo.ended


def test_the_first_round_explains_and_later_ones_say_less(offline):
    family = offline(players=2)
    assert "make your best tractor noise" in family.text
    assert "just ask" in family.text
    family.type("red")

    first_turn = family.report("pig")
    assert "one step" in first_turn
    assert "roll the dice" in first_turn

    second_turn = family.report("sheep")  # Its reply calls the first child of the second round.
    assert "one step" in second_turn
    assert "roll the dice" not in second_turn

    third_turn = family.report("farmer")
    assert "one step" not in third_turn
    assert "roll the dice" not in third_turn

    assert "roll the dice" in family.keep_silent()
    assert offline(fresh=True).text.startswith("Hello again! Put everyone back")


def test_only_a_newcomer_is_welcomed_by_colour(offline):
    family = offline(names=("Mia", "Tom"))
    assert family.type("we are three").count("our new") == 1


def test_what_the_family_must_do_is_an_instruction(offline):
    family = offline(players=1)
    roles = set()
    for words in ("I rolled the pig", "undo", "I rolled the pig", *ALL_RIDE, "yes"):
        family.type(words)
        for part in family.reply.parts:
            if isinstance(part, Line) and part.text.startswith(("Move", "Put")):
                roles.add(part.cue.role)
    assert roles == {Role.INSTRUCTION}
