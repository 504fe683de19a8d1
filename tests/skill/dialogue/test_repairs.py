"""A grown-up can tell the game how things stand: the figures, the roll, and who is playing."""

import pytest

from skill import Via

STEPS_TO_THE_TRAILER = 5
PIG_TO_THE_TRAILER = ["pig"] * STEPS_TO_THE_TRAILER
SHEEP_TO_THE_TRAILER = ["sheep"] * STEPS_TO_THE_TRAILER
FARMER_TO_THE_TRAILER = ["farmer"] * STEPS_TO_THE_TRAILER


@pytest.mark.parametrize(
    ("words", "piece", "read_back"),
    [
        ("the pig is two steps from the start", 2, "The pig is two steps from the start."),
        ("piggy is two steps from the tractor", 3, "The pig is three steps from the start."),
        ("the pig is on the fourth piece", 3, "The pig is three steps from the start."),
        ("the pig is next to the tractor", 4, "The pig is one step from the tractor."),
    ],
)
def test_a_heard_position_is_confirmed_read_back_and_undoable(playing, words, piece, read_back):
    playing.roll("pig")
    game_before = playing.game
    playing.say(words)
    assert playing.asking == "yes_no"
    assert playing.game == game_before

    playing.say("no")
    assert playing.asking == "roll"
    assert playing.game == game_before

    assert read_back in playing.say(words, "yes")
    repaired_positions = game_before["positions"] | {"pig": piece}
    assert playing.game == game_before | {"positions": repaired_positions}

    playing.say("undo the last move")
    assert playing.game == game_before


@pytest.mark.parametrize(
    ("words", "changes"),
    [
        ("it's Ava's turn", {"turn": 2}),
        ("it's red driver's turn", {"turn": 0}),
        ("skip Tom", {"turn": 2}),
        ("Tom is out", {"turn": 2, "away": [1]}),
        ("green is out", {"away": [2]}),
        ("no, it was the sheep", {"positions": {"farmer": 0, "sheep": 1, "pig": 0}}),
    ],
)
@pytest.mark.parametrize("is_heard", [False, True])
def test_a_repair_is_one_step_and_only_a_heard_one_is_checked(
    start_with_three_children, words, changes, is_heard
):
    family = start_with_three_children()
    family.roll("pig")
    game_before = family.game
    if is_heard:
        family.say(words)
        assert family.asking == "yes_no"
        assert family.game == game_before
        family.type("yes")
    else:
        family.type(words)
    assert family.asking == "roll"
    assert family.game == game_before | changes

    family.type("undo")
    assert family.game == game_before


def test_the_games_own_roll_cannot_be_corrected(start_with_three_children):
    family = start_with_three_children()
    family.say("roll", "cow", "cow")
    game_before = family.game
    assert "can't change that roll" in family.type("no, it was the sheep")
    assert family.game == game_before


def test_fewer_children_asks_who_left_and_they_return_to_their_own_figure_and_rides(
    start_with_three_children,
):
    family = start_with_three_children()
    family.roll(*SHEEP_TO_THE_TRAILER)
    family.say("done")
    game_before = family.game

    assert "Who is sitting out?" in family.say("we are two children")
    assert family.asking == "who"
    assert family.game == game_before
    family.say("Tom")
    assert family.game == game_before | {"away": [1]}

    assert "Tom, welcome back" in family.say("we are three children")
    assert family.game == game_before
    family.roll(*PIG_TO_THE_TRAILER)
    family.roll(*FARMER_TO_THE_TRAILER)
    assert "You all win" in family.say("done")


def test_a_headcount_asks_until_the_count_is_right_and_later_asks_who_is_back(
    start_with_three_children,
):
    family = start_with_three_children()
    family.say("we are one", "Mia", "Mia", "Ava")
    assert family.asking == "roll"
    assert family.game["away"] == [0, 2]
    assert family.game["turn"] == 1

    assert "Who is back?" in family.say("there are two of us")
    family.say("green")
    assert family.game["away"] == [0]


def test_leaving_never_hands_a_win_to_another(start_with_three_children):
    family = start_with_three_children("race")
    family.type("the sheep is one step from the tractor", "it's Tom's turn", "I rolled the sheep")
    assert "Tom, you win the race" in family.type("Tom is out", "done")
    assert family.game["winner"] == 1


def test_a_leaving_that_would_end_the_game_needs_a_yes_even_when_typed(start_with_three_children):
    family = start_with_three_children()
    family.roll(*PIG_TO_THE_TRAILER)
    family.roll(*SHEEP_TO_THE_TRAILER)
    family.type("done")
    game_before = family.game

    assert "game would be over" in family.type("Ava is out")
    family.type("no")
    assert family.game == game_before

    assert "You all win" in family.type("we are two children", "Ava", "yes")
    assert family.game["over"]
    assert family.game["away"] == [2]


def test_when_the_last_child_leaves_the_game_only_waits(start_with_three_children):
    family = start_with_three_children()
    family.type("Tom is out", "Ava is out")
    assert "I'll wait" in family.type("Mia is out")
    assert family.game["away"] == [1, 2]


def test_a_child_who_sits_out_stays_out_in_the_next_game(start_with_three_children):
    family = start_with_three_children("basic game")
    family.type("Tom is out")
    for reply in family.finish():
        assert "Tom" not in reply
    family.type("again")
    assert not family.game["over"]
    assert family.game["away"] == [1]


def test_a_newcomer_joins_but_counting_aloud_changes_nothing(playing):
    playing.roll("pig")
    playing.say("three")
    assert playing.game["players"] == 2

    assert "green driver" in playing.say("there are three of us", "yes")
    assert playing.game["players"] == 3
    assert playing.positions["pig"] == 1
    assert "room for three" in playing.say("mummy wants to play too")


@pytest.mark.parametrize(
    ("via", "answer", "moved"),
    [
        (Via.HEARD, "yes the pig", "pig"),
        (Via.TYPED, "yes the pig", "pig"),
        (Via.HEARD, "yes she rolled the pig", "pig"),
        (Via.TYPED, "yes she rolled the pig", "pig"),
        (Via.HEARD, "the sheep", "sheep"),
        (Via.TYPED, "the sheep", "sheep"),
        (Via.TYPED, "the pig", "pig"),
        (Via.HEARD, "the pig", "sheep"),  # A child may only be repeating the question.
        (Via.HEARD, "yes the farmer", "sheep"),
    ],
)
def test_a_figure_that_answers_a_check_on_the_roll_is_no_new_roll(offline, via, answer, moved):
    family = offline(players=2)
    family.type("use our own dice", "red", "sheep")
    family.wait(seconds=20)
    assert "really the pig?" in family.say("no it was the pig")
    family.say(answer, via=via)
    assert family.positions[moved] == 1
    assert sum(family.positions.values()) == 1
    assert family.game["turn"] == 1


@pytest.mark.parametrize(
    ("repair", "face"), [("no it was the pig", "farmer"), ("the pig is in the trailer", "pig")]
)
def test_the_next_roll_confirms_no_repair(offline, repair, face):
    family = offline(players=2)
    family.type("use our own dice", "red", "sheep")
    family.say(repair)
    family.type(face)
    after_the_first_roll = {"farmer": 0, "pig": 0, "sheep": 1}
    assert family.positions == after_the_first_roll | {face: 1}


@pytest.mark.parametrize("typed_at_the_ride", [(), ("Mia is out",)])
def test_shes_back_never_throws_a_ride_away(offline, typed_at_the_ride):
    family = offline(names=("Mia", "Tom"))
    family.type("Mia")
    family.roll(*PIG_TO_THE_TRAILER)
    family.type(*typed_at_the_ride)
    family.wait(seconds=10)
    family.say("she's back")
    assert family.positions["pig"] == STEPS_TO_THE_TRAILER


def test_hes_back_is_about_the_child_who_is_out(offline):
    family = offline(names=("Mia", "Tom"))
    family.type("Mia", "Tom is out")
    assert family.type("he's back") == "Are you playing again, Tom?"
    family.type("yes")
    assert family.game["away"] == []


def test_a_child_who_has_left_is_not_told_to_drive(offline):
    family = offline(names=("Mia", "Tom"))
    reply = family.type("Mia", "the pig is in the trailer", "Mia is out")
    assert "Somebody else can drive!" in reply
    assert "You drive" not in reply
