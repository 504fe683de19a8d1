import pytest

from skill.options import LocalIntent
from tests.support.alexa import intent


def test_questions_are_answered_and_change_nothing(playing):
    playing.roll("pig", "pig", "sheep")
    before = playing.game
    assert "blue driver" in playing.say("whose turn is it").lower()
    assert playing.say("where is the pig").startswith("The pig stands two steps from the start.")
    assert "Farmer Tim is on the start. The sheep stands one step" in playing.say(
        "where is everyone"
    )
    assert "everyone wins" in playing.say("what are the rules")
    assert playing.game == before


def test_whose_turn_names_the_child_in_the_middle_of_a_move(playing):
    assert playing.say("roll", "whose turn").startswith("It's red driver's turn.")


def test_repeat_says_the_same_again_without_moving_again(playing):
    reply = playing.roll("pig")
    assert playing.say("repeat", "say that again") == f"I said: {reply}"
    assert playing.positions["pig"] == 1


def test_undo_says_what_to_put_back(playing):
    assert "nothing to take back" in playing.say("undo")
    playing.roll("pig", "sheep")
    assert "Put the sheep back one step" in playing.say("undo")
    assert "Put the pig back one step" in playing.say("undo")
    assert (sum(playing.positions.values()), playing.game["turn"]) == (0, 0)


def test_help_fits_the_moment(opened):
    family = opened()
    steps = ("two", "red", "roll")
    assert len({family.say("help")[:20], *(family.say(step, "help")[:20] for step in steps)}) == 4


def test_starting_again_needs_a_yes(playing):
    playing.roll("pig")
    playing.say("start again", "help", "no")
    assert playing.positions["pig"] == 1
    playing.say("start again", "yes")
    assert (playing.positions["pig"], playing.asking) == (0, "roll")


def test_a_grown_up_is_invited_after_two_unclear_tries(playing):
    assert "grown-up" not in playing.say("blah")
    assert "grown-up" in playing.say("blah")
    assert "grown-up" not in playing.say("help", "blah")


@pytest.fixture
def offline(opened):
    family = opened(local=True, players=1)
    family.roll("pig")
    return family


def test_a_doubtful_undo_or_stop_costs_nothing_without_a_yes(offline):
    for doubtful in (LocalIntent.DOUBTFUL_UNDO, LocalIntent.DOUBTFUL_STOP):
        offline.request(intent(doubtful))
        assert offline.asking == "yes_no"
        offline.say("no")
        assert (offline.asking, offline.positions["pig"]) == ("roll", 1)
    offline.request(intent(LocalIntent.DOUBTFUL_UNDO))
    offline.say("yes")
    assert offline.positions["pig"] == 0


def test_a_check_lapses_when_play_goes_on(offline):
    offline.request(intent(LocalIntent.DOUBTFUL_STOP))
    offline.say("roll", "yes")
    assert offline.asking == "figure"


def test_a_paused_game_takes_nothing_but_lets_play(offline):
    before = offline.game
    offline.say("pause", "roll", "undo", "I rolled the pig", "start again", "yes")
    assert (offline.asking, offline.game) == ("paused", before)
    offline.say("let's play")
    assert offline.asking == "roll"


def test_the_second_nudge_brings_a_new_clue(offline):
    clue = offline.say("roll")
    offline.request(intent(LocalIntent.SILENCE))
    second = offline.request(intent(LocalIntent.SILENCE))
    assert any(hint in second and hint not in clue for hint in ("woolly", "curly", "looks after"))


@pytest.mark.parametrize("name", LocalIntent)
def test_an_echo_takes_no_local_intent(playing, name):
    assert playing.request(intent(name)).startswith(("Can you say that", "Tell me once more"))
    assert playing.asking == "roll"
