import pytest

FIGURES = ("farmer", "sheep", "pig")


def test_a_turn_is_a_roll_a_clue_and_a_name(playing):
    while playing.say("roll the die") and playing.game["die"] != "pig":
        playing.say(playing.game["die"])
    assert playing.text.endswith("Oink oink!")
    assert playing.positions["pig"] == 0
    following = ("blue", "red")[playing.game["turn"]]
    reply = playing.say("piggy").lower()
    assert playing.positions["pig"] == 1
    assert "the pig" in reply
    assert following in reply


def test_a_bare_figure_moves_nothing_while_a_roll_is_awaited(playing):
    before = playing.game
    playing.say("pig")
    assert (playing.game, playing.asking) == (before, "roll")


def test_rolling_twice_does_not_change_the_die(playing):
    playing.say("roll")
    before = playing.attributes["game"]
    playing.say("roll")
    assert playing.attributes["game"] == before


def test_a_wrong_figure_gets_another_clue_and_then_the_answer(playing):
    first_clue = playing.say("roll")
    rolled = playing.game["die"]
    wrong = next(figure for figure in FIGURES if figure != rolled)
    assert first_clue not in playing.say(wrong)
    assert not any(playing.positions.values())
    playing.say(wrong)
    assert (playing.positions[rolled], playing.positions[wrong], playing.asking) == (1, 0, "roll")


@pytest.fixture
def wooden(playing):
    playing.say("we have a real die", "pig")
    assert (playing.positions["pig"], playing.asking) == (1, "figure")
    return playing


def test_an_echo_is_checked_however_often_it_comes(wooden):
    wooden.say("pig", "pig", "pig")
    assert (wooden.positions["pig"], wooden.asking) == (1, "yes_no")
    wooden.say("no")
    assert (wooden.positions["pig"], wooden.asking) == (1, "figure")


@pytest.mark.parametrize("words", [("pig", "yes"), ("I rolled the pig",), ("pig", "I got the pig")])
def test_a_true_second_pig_counts(wooden, words):
    wooden.say(*words)
    assert wooden.positions["pig"] == 2


def test_any_reply_that_names_the_figure_may_be_echoed(wooden):
    wooden.wait(minutes=1)
    wooden.say("where is the sheep", "sheep")
    assert (wooden.positions["sheep"], wooden.asking) == (0, "yes_no")


def test_no_check_is_needed_later_or_when_typed_or_for_another_face(wooden):
    wooden.wait(seconds=20)
    wooden.say("pig")
    wooden.say("pig", typed=True)
    wooden.say("pig", "sheep")
    assert wooden.positions == {"pig": 3, "sheep": 1, "farmer": 0}


def test_the_game_rolls_on_request_even_with_the_wooden_die(wooden):
    wooden.say("roll the die")
    assert wooden.game["die"] in FIGURES


@pytest.fixture
def riding(playing):
    assert "trailer" in playing.roll(*["pig"] * 5)
    assert (playing.asking, playing.game["driver"]) == ("ride", 0)
    return playing


def test_an_echo_fills_the_ride_with_sound_and_asks_afterwards(riding):
    assert riding.say("drive the tractor").endswith("say: done!")
    assert riding.ssml.count("vehicles/tractors") == 4
    assert "back on the start" in riding.say("done")
    assert (riding.positions["pig"], riding.game["rides"]["pig"], riding.game["turn"]) == (0, 1, 1)


def test_names_and_noises_do_nothing_during_a_ride(riding):
    before = riding.game
    riding.say("pig", "vroom vroom", "drive", "sheep", "beep beep")
    assert (riding.game, riding.asking) == (before, "ride")


def test_a_roll_before_the_drive_is_turned_aside_once(riding):
    riding.say("roll")
    assert riding.asking == "ride"
    riding.say("roll")
    assert (riding.asking, riding.game["rides"]["pig"]) == ("figure", 1)


def test_a_roll_after_the_drive_ends_the_ride_even_in_a_later_session(riding):
    riding.say("drive")
    riding.time_out(minutes=10)
    riding.say("roll")
    assert (riding.asking, riding.game["rides"]["pig"]) == ("figure", 1)


def test_the_end_has_a_lap_of_honour_for_whoever_never_drove(opened):
    family = opened(players=3, locale="en-GB")
    family.say("red")
    family.roll(*["pig"] * 4, "sheep", "farmer", "pig", "farmer", *["sheep"] * 4, *["farmer"] * 3)
    reply = family.say("done")
    assert "You all win" in reply
    assert "Blue driver, you haven't driven yet" in reply
    assert "lap of honour" in reply
    assert (family.game["over"], family.asking) == (True, "yes_no")
    assert "trailer" in family.say("undo")
    assert (family.game["over"], family.asking) == (False, "ride")
