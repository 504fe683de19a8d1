"""An overlay lies over the game's own question, and all but a pause or a rest lapse by one rule."""

import pytest

from skill import Die, Figure, Intent, Via

# These open a check, the guide or a headcount.
OPENING_AN_OVERLAY = [
    "stop",
    "start again",
    "how do we set up",
    "we are one",
    "the pig is on the last piece",
]


@pytest.fixture
def at_a_clue(offline):
    """Two children play offline, and the red driver has just been given the first clue."""
    family = offline(players=2)
    family.say("red", "roll")
    return family


@pytest.mark.parametrize("words", OPENING_AN_OVERLAY)
def test_an_answer_to_the_games_own_question_makes_an_overlay_lapse(at_a_clue, words):
    rolled = at_a_clue.game["die"]
    at_a_clue.say(words)
    assert at_a_clue.asking in ("yes_no", "who")
    assert at_a_clue.reply.question[Intent.FIGURE].chance > 0

    at_a_clue.say(rolled)
    assert at_a_clue.asking == "roll"
    assert at_a_clue.positions[rolled] == 1


@pytest.mark.parametrize("words", OPENING_AN_OVERLAY)
def test_asides_leave_an_overlay_open_but_babble_twice_running_closes_it(at_a_clue, words):
    at_a_clue.say(words)
    overlays_question = at_a_clue.asking
    at_a_clue.say("help", "whose turn", "louder", "hang on", "say that again")
    at_a_clue.say("gaga")
    at_a_clue.keep_silent()
    assert at_a_clue.asking == overlays_question

    at_a_clue.say("gaga")
    assert at_a_clue.asking == "figure"
    assert not any(at_a_clue.positions.values())


def test_saying_back_the_figure_of_a_check_is_no_roll_of_the_wooden_die(offline):
    family = offline(players=1, die=Die.REAL)
    family.say("the pig is two steps from the start", "pig")
    assert not any(family.positions.values())


def test_no_at_a_headcount_changes_nothing(at_a_clue):
    game_before = at_a_clue.game
    at_a_clue.say("we are one")
    assert at_a_clue.say("no").startswith("Okay!")
    assert at_a_clue.asking == "figure"
    assert at_a_clue.game == game_before


@pytest.mark.parametrize(
    "words", ["it says piggy", "me now", "ready", "done", "again", "I got the pig", "gaga", "help"]
)
@pytest.mark.parametrize("die", Die)
def test_chatter_does_not_end_a_pause(offline, words, die):
    family = offline(players=1, die=die)
    family.say("pause", words, words)
    assert family.means == "nothing"
    assert family.text == "When you're ready, say: let's play."
    assert not any(family.positions.values())


def test_the_menu_works_in_a_pause_and_only_the_resume_button_ends_it(at_a_clue):
    family = at_a_clue
    family.say("pause")
    family.tap(Intent.PLACE, figure=Figure.PIG, place=3)
    family.tap(Intent.LOUDER)
    assert family.asking == "paused"
    assert family.positions["pig"] == 3

    for answer in (Intent.NO, Intent.YES):
        family.tap(Intent.START_OVER)
        assert family.asking == "yes_no"
        family.tap(answer)
        assert family.asking == "paused"

    family.tap(Intent.SET_UP)
    family.say("it says piggy")
    assert family.asking == "paused"
    assert family.positions["pig"] == 0

    assert family.send(family.scene.offers["resume"]).startswith("Here we go again!")
    assert family.asking == "roll"


def test_a_typed_stop_ends_a_paused_game(at_a_clue):
    at_a_clue.type("pause", "stop")
    assert at_a_clue.asking is None


def test_after_a_goodbye_only_playing_and_forgetting_get_a_reply(offline):
    family = offline(names=("Mia", "Tom"))
    family.type("Mia", "roll", "stop")
    replies_so_far = len(family.exchanges)
    family.type("roll", "yes", "louder", "we're back")
    family.tap(Intent.UNDO)
    assert len(family.exchanges) == replies_so_far

    family.say("forget our game", "no")
    assert family.asking is None

    assert family.say("forget our game", "yes").startswith("I have forgotten")
    assert "Mia" not in repr(family.reply)
    assert family.asking is None

    assert "Welcome to" in family.say("let's play")
    assert "Mia" not in repr(family.reply)
    assert "Mia" not in repr(offline().reply)


@pytest.mark.parametrize("via", [Via.TYPED, Via.HEARD])
@pytest.mark.parametrize(
    "opener", ["we are one", "start again", "how do we set up", "let's teach you some words"]
)
def test_undo_closes_it_and_takes_back_no_move(offline, opener, via):
    family = offline(players=2, has_microphone=True)
    family.type("red", "I rolled the pig")
    before = family.game
    family.type(opener)
    assert family.asking != "roll"
    family.say("undo", via=via)
    assert family.means == "undo"
    assert family.asking == "roll"
    assert family.game == before
    family.type("undo")
    assert family.positions["pig"] == 0


def test_undo_at_the_check_on_an_undo_still_takes_the_move_back(offline):
    family = offline(players=1)
    family.roll("pig")
    family.say("undo", "undo the last move")
    assert family.positions["pig"] == 0


def test_overlays_never_pile_up(offline):
    family = offline(players=1, has_microphone=True)
    for _ in range(20):
        family.tap(Intent.TEACH)
        family.tap(Intent.PAUSE)
        family.tap(Intent.PAUSE)
    family.type("let's play")
    assert family.asking == "word"
    family.type("we're finished")
    assert family.asking == "roll"


def test_undo_at_the_offer_of_a_saved_game_takes_back_no_move(offline):
    offline(players=1).roll("pig")
    family = offline()
    family.type("undo")
    assert family.asking == "roll"
    assert family.positions["pig"] == 1
