import pytest

from simulation.alexa import intent
from skill import Intent


def test_questions_are_answered_and_change_nothing(playing):
    playing.roll("pig", "pig", "sheep")
    before = playing.game
    assert playing.say("whose turn is it").lower().count("blue driver") == 1
    assert playing.say("where is the pig").startswith("The pig is two steps from the start.")
    assert "Farmer Tim is on the start. The sheep is one step" in playing.say("where is everyone")
    assert "The pig is two steps" in playing.say("she knocked everything over")
    assert "everyone wins" in playing.say("what are the rules")
    assert playing.game == before


def test_whose_turn_names_the_child_in_the_middle_of_a_move(playing):
    assert playing.say("roll", "whose turn").startswith("It's your turn, red driver.")


def test_how_the_game_stands_is_told_truly(playing):
    playing.roll(*["pig"] * 5, "sheep", "sheep", "sheep")
    assert "we all win together. The sheep is in front." in playing.say("who's winning")
    steps = playing.say("how many more")
    assert steps.startswith("Farmer Tim needs five more steps. The sheep needs two more steps.")
    assert "pig" not in steps
    rides = playing.say("who hasn't had a ride")
    assert rides.startswith("Farmer Tim and the sheep still need a ride.")
    assert "Who hasn't driven yet? Blue driver!" in rides
    playing.finish()
    assert playing.say("who won").startswith("We all won together!")


def test_a_race_has_a_leader_and_then_a_winner(three):
    family = three("race")
    assert "Nobody has won yet. Nobody is in front" in family.say("who won")
    family.roll("sheep", "sheep")
    assert "The sheep is in front" in family.say("who's winning")
    family.type("the sheep is in the trailer", "done")
    assert family.say("who won").startswith("Tom, you won the race!")


def test_repeat_says_the_same_again_without_moving_again(playing):
    reply = playing.say("use the wooden dice", "pig")
    assert playing.say("repeat", "say that again") == f"I said: {reply}"
    assert playing.positions["pig"] == 1


def test_undo_says_what_to_put_back(playing):
    playing.roll("pig", "sheep", "sheep")
    assert "Put the sheep back one step from the start" in playing.say("undo the last move")
    assert "Put the sheep back on the start" in playing.say("undo the last move")
    assert "Put the pig back on the start" in playing.say("undo the last move")
    assert (sum(playing.positions.values()), playing.game["turn"]) == (0, 0)


def test_undo_has_an_end(playing):
    playing.roll(*["pig", "sheep", "farmer"] * 3)
    assert "nothing to take back" in playing.say(*["undo the last move"] * 9)


def test_help_fits_the_moment(opened):
    steps = ("two", "red", "roll")
    assert len({opened.say("help")[:20], *(opened.say(step, "help")[:20] for step in steps)}) == 4


def test_starting_again_needs_a_yes(playing):
    playing.roll("pig")
    playing.say("start again", "help", "start again", "no")
    assert playing.positions["pig"] == 1
    playing.say("start again", "yes")
    assert (playing.positions["pig"], playing.asking) == (0, "roll")


@pytest.mark.parametrize("check", ["forget our game", "let's race", "it's red's turn"])
def test_start_again_answers_no_other_check(playing, check):
    playing.roll("pig")
    before = playing.game
    assert playing.say(check, "start again").endswith("start a new one?")
    assert playing.game == before


def test_a_grown_up_is_invited_once(offline):
    playing = offline(players=1)
    replies = [playing.say(words) for words in ("blah", "blah", "blah", "help", "blah", "blah")]
    assert ["grown-up" in reply for reply in replies] == [False, True, False, False, False, False]


@pytest.fixture
def alone(offline):
    family = offline(players=1)
    family.roll("pig")
    return family


@pytest.mark.parametrize("words", ["stop", "okay, stop now", "go back", "go back now, please"])
def test_a_brief_stop_or_undo_costs_nothing_without_a_yes(alone, words):
    alone.say(words, words)
    assert (alone.asking, alone.positions["pig"]) == ("yes_no", 1)
    alone.say("no")
    assert (alone.asking, alone.positions["pig"]) == ("roll", 1)
    alone.say(words, "yes")
    assert alone.asking is None if "stop" in words else alone.positions["pig"] == 0


@pytest.mark.parametrize("words", ["we need to stop", "stop the game", "end the game, please"])
def test_a_typed_or_longer_one_needs_no_check(alone, words):
    alone.type("undo")
    assert alone.positions["pig"] == 0
    alone.say(words)
    assert alone.asking is None


def test_a_check_lapses_when_play_goes_on(alone):
    alone.say("stop", "roll", "yes")
    assert alone.asking == "figure"


def test_a_paused_game_takes_no_other_command(alone):
    before = alone.game
    alone.type("pause", "undo", "pig", "start again", "yes", "the pig is on the start")
    assert (alone.asking, alone.game, alone.reply.nudge_after) == ("paused", before, None)


@pytest.mark.parametrize(
    ("words", "asking"),
    [("let's play", "roll"), ("we're back", "roll"), ("roll", "figure")],
)
def test_a_pause_ends(alone, words, asking):
    alone.say("pause", words)
    assert (alone.means, alone.asking) == ("resume", asking)


def test_wait_buys_quiet_and_keeps_the_question_open(alone):
    alone.say("roll", "hang on")
    assert (alone.asking, alone.reply.nudge_after, "?" in alone.text) == ("figure", None, False)
    alone.say(alone.game["die"])
    assert (alone.asking, alone.reply.nudge_after) == ("roll", 10)


def test_an_echo_cannot_change_its_own_volume(echo):
    assert "buttons on the Echo" in echo.say("louder")


@pytest.mark.parametrize("name", [name for name in Intent if name.is_event])
def test_an_echo_takes_no_event(echo, name):
    assert echo.request(intent(name)) == "Red driver, can you say: roll the dice?"
    assert echo.asking == "roll"
