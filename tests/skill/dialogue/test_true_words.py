"""What the game says of itself is true, also in its corners."""

import pytest

from skill import Command, Intent, Line, Role, Rules, Via

RIDE = "the {} is in the trailer"
ALL_RIDE = [words for one in ("pig", "sheep", "farmer") for words in (RIDE.format(one), "done")]
WON = ("pig", "sheep", "Mia", RIDE.format("pig"), "done")
THREE = {"names": ("Mia", "Tom", "Ava")}
RACE = {**THREE, "rules": Rules.RACE}


@pytest.mark.parametrize(
    ("options", "typed", "said"),
    [
        ({"players": 1}, ALL_RIDE, "Everyone has had a ride. You did it!"),
        ({"players": 1, "rules": Rules.RACE}, ("pig", *ALL_RIDE[:2]), "You reached the tractor."),
        (THREE, ("Mia", *ALL_RIDE), "Everyone has had a ride. You all win!"),
        ({**THREE, "rules": Rules.OWN_FIGURE}, (*WON[:3], *ALL_RIDE), "driven your own figure"),
        ({"players": 1}, (*ALL_RIDE, "who hasn't had a ride"), "All three have had a ride."),
        (RACE, (*WON, "done", "who hasn't had a ride"), "finished. Who hasn't driven yet? Ava!"),
        (RACE, (*WON, "whose turn is it"), "It's your turn, Tom."),
        (RACE, (*WON, "done", "done", "whose turn is it"), "This game is finished."),
        (RACE, (*WON, "skip Tom"), "This game is finished."),
        (RACE, (*WON, "Tom is out"), "Ava, it's your"),
        (RACE, (*WON, "drive", "Ava is out"), "say: done"),
        (RACE, (*WON, "drive", "Tom is out"), "say: drive the tractor"),
        (RACE, (*WON, "done", "done", "we are two"), "Two children."),
        (THREE, ("skip Tom",), "We haven't started yet."),
        (THREE, ("Mia", "Tom is out", "skip Tom"), "Tom, we'll keep your place."),
        (THREE, ("Mia", "Tom is out", "undo"), "Three children."),
        (THREE, ("Mia", "we are two", "four"), "I didn't catch that."),
        ({"players": 2}, ("red", "green is out"), "We have just two drivers."),
        ({"players": 2}, ("blue",), "Blue driver, you go first."),
        ({"players": 2}, ("mummy wants to play",), "Three children."),
        ({"players": 1}, ("how many steps for the pig",), "The pig needs five more steps. Can"),
        ({"players": 1}, (RIDE.format("pig"), RIDE.format("sheep")), "The sheep can't get in"),
        ({"players": 1}, ("roll", "cow"), "Good try!"),
        ({"players": 1}, ("roll", "I don't know"), "Here's another clue."),
        ({"players": 1}, ("blah", "blah"), "for you. Can you"),
        ({}, ("Mia and Mia",), "I need a different short name"),
    ],
)
def test_it_says(offline, options, typed, said):
    assert said in offline(**options).type(*typed)


def test_a_repair_keeps_the_second_clue_unless_it_drops_the_roll(offline):
    family = offline(players=2, seed=2)
    second = family.type("red", "roll", "cow").partition("! ")[2]
    assert family.type("the farmer is on the second piece").endswith(second)
    family.type("skip me", "undo")
    assert not family.text.endswith(second) and family.asking == "figure"


def test_the_next_game_starts_with_a_child_who_is_there(offline):
    family = offline(**THREE)
    family.type("Mia", RIDE.format("pig"), "Mia is out", "start again", "yes")
    assert (family.game["turn"], family.game["away"]) == (1, [0])


def test_a_pick_of_no_figure_is_asked_for_again(offline):
    assert "asleep in the barn" in offline(**RACE).send(Command(Intent.FIGURE, Via.TAPPED))


def test_news_of_the_table_is_not_lost_to_a_repeat(offline):
    family = offline(players=1, seed=2)
    family.type("roll")
    family.keep_silent()
    family.keep_silent()
    assert "one step from the start. I said:" in family.type("say that again")


def test_it_nudges_twice(offline):
    family = offline(players=1)
    waits = [family.keep_silent() and family.reply.nudge_after for _ in range(2)]
    assert waits == [10, None]


def test_on_an_echo_a_pause_ends_the_session_and_a_resent_wait_asks_nothing(echo):
    assert echo.say("hang on") == echo.resend() == echo.resend()
    echo.say("pause")
    assert echo.ended


def test_the_first_round_explains_and_then_it_is_brief(offline):
    family = offline(players=2)
    assert "make your best tractor noise" in family.text and "just ask" in family.text
    family.type("red")
    replies = [family.report(figure) for figure in ("pig", "sheep", "farmer")]
    assert ["one step" in reply for reply in replies] == [True, True, False]
    assert ["roll the dice" in reply for reply in replies] == [True, False, False]
    assert "roll the dice" in family.keep_silent()
    assert offline(fresh=True).text.startswith("Hello again! Put everyone back")


def test_only_a_newcomer_is_welcomed_by_colour(offline):
    assert offline(names=("Mia", "Tom")).type("we are three").count("our new") == 1


def test_what_the_family_must_do_is_an_instruction(offline):
    family, orders = offline(players=1), set()
    for words in ("I rolled the pig", "undo", "I rolled the pig", *ALL_RIDE, "yes"):
        family.type(words)
        lines = [part for part in family.reply.parts if isinstance(part, Line)]
        orders |= {line.cue.role for line in lines if line.text.startswith(("Move", "Put"))}
    assert orders == {Role.INSTRUCTION}
