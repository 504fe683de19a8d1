"""The family's choices and their old game last through stops, restarts and undo."""

import pytest

from skill import Die, Intent, Rules

# The family makes these choices in several tests. None of them is a default.
CHOSEN = {"names": ("Mia", "Tom"), "rules": Rules.RACE, "die": Die.REAL}


def choices(family):
    scene = family.scene
    return {"names": scene.names, "rules": scene.rules, "die": scene.die}


@pytest.mark.parametrize(
    "answers",
    [(), ("pig", "sheep"), ("pig", "sheep", "Mia")],
    ids=["at the picks", "at the contest", "at the roll"],
)
@pytest.mark.parametrize("has_a_saved_game", [False, True])
def test_choices_outlast_a_stop_before_the_first_roll(offline, answers, has_a_saved_game):
    if has_a_saved_game:
        offline(players=3).roll("pig")
    family = offline()
    if has_a_saved_game:
        family.type("no")
    family.type("race", "use the wooden dice", "Mia and Tom")
    family.type(*answers, "stop")

    relaunched = offline()
    if has_a_saved_game:
        assert relaunched.game["players"] == 3
        assert relaunched.positions["pig"] == 1
        relaunched.say("no")
    relaunched.say("yes")
    assert choices(relaunched) == CHOSEN
    assert relaunched.asking == "figure"


def test_names_typed_for_a_new_game_also_fit_the_old_one(offline):
    offline(players=2).roll("pig")
    offline().type("no", "Mia and Tom", "stop")
    assert "Tom" in offline().type("yes")


@pytest.mark.parametrize("finished", [False, True])
def test_after_a_rest_later_choices_win_over_the_launch_choices(offline, finished):
    family = offline(names=("Ava", "Ben"), rules=Rules.BASIC, die=Die.VOICE, fresh=True)
    family.tap(Intent.PLAYERS, number=2, names=("Mia", "Tom"))
    family.type("race", "use the wooden dice", "pig", "sheep", "Mia", "pig")
    if finished:
        family.finish()
    family.tap(Intent.STOP)
    family.send(family.scene.offers["wake"])
    assert choices(family) == CHOSEN
    assert family.asking == ("choose" if finished else "yes_no")


@pytest.fixture
def after_a_race(offline):
    """Mia and Tom have finished a race with the wooden die, so those choices are saved."""
    family = offline(**CHOSEN)
    family.finish()
    return family


@pytest.mark.usefixtures("after_a_race")
def test_the_same_count_keeps_last_times_choices_and_says_the_rules(offline):
    family = offline()
    assert "We play the race." in family.send(family.scene.offers["count-2"])
    assert choices(family) == CHOSEN


@pytest.mark.usefixtures("after_a_race")
def test_a_day_with_fewer_children_loses_no_name(offline):
    offline().say("one", "pig", "pig", "stop the game")
    family = offline(fresh=True)
    assert family.text.endswith("Just one driver, like last time?")
    family.say("two")
    assert choices(family) == CHOSEN


@pytest.mark.parametrize("one_sits_out", [False, True])
def test_tapping_the_count_that_is_already_marked_changes_nothing(after_a_race, one_sits_out):
    family = after_a_race
    if one_sits_out:
        family.tap(Intent.SIT_OUT, child=1)
    scene_before = family.scene
    family.tap(Intent.PLAYERS, number=1 if one_sits_out else 2)
    assert family.scene == scene_before


def test_starting_the_set_up_again_keeps_the_names(offline):
    family = offline()
    family.type("Mia and Tom", "start again", "two")
    assert family.scene.names == ("Mia", "Tom")


def test_laps_of_honour_outlast_a_stop(start_with_three_children, offline):
    family = start_with_three_children("race")
    family.type("the pig is in the trailer", "done", "drive")
    assert "I'll remember" in family.type("stop")
    relaunched = offline()
    assert relaunched.say("yes").endswith("When you're back, say: done!")
    assert "Ava, it's your turn to drive" in relaunched.say("done")


def start_again_in_mid_game(family):
    """Makes three moves, leaves that game for a new one, and returns the game that was left."""
    family.roll("pig", "pig", "sheep")
    old_game = family.game
    assert "Put everyone back on the start." in family.say("start again", "yes")
    return old_game


def test_undo_after_starting_again_brings_the_old_game_back(playing):
    old_game = start_again_in_mid_game(playing)
    reply = playing.say("undo the last move")
    assert "put the sheep one step from the start. Grown-ups, please put the pig two steps" in reply
    assert playing.game == old_game
    assert playing.asking == "roll"


def test_a_repair_and_its_undo_do_not_cost_the_old_game(playing):
    old_game = start_again_in_mid_game(playing)
    playing.say("the sheep is on the fourth piece", "yes", "undo the last move", "stop the game")
    playing.wait(seconds=3600)
    playing.launch()
    assert playing.game == old_game


def test_a_new_game_that_was_set_up_by_repairs_is_the_one_offered(offline):
    offline(players=1).roll("pig")
    family = offline()
    family.type("no", "yes")  # They leave the saved game, and the same child plays a new one.
    assert "I'll remember" in family.type("the sheep is on the last piece", "stop")

    relaunched = offline()
    assert relaunched.positions == {"farmer": 0, "sheep": 5, "pig": 0}
    relaunched.type("yes", "undo", "undo", "undo")
    assert relaunched.positions == {"farmer": 0, "sheep": 0, "pig": 1}


def test_undo_takes_back_new_rules_an_answer_at_a_time(playing):
    playing.roll("pig")
    old_game = playing.game
    playing.say("let's race", "yes", "undo the last move")
    assert playing.game == old_game

    playing.say("let's race", "yes", "pig")
    for question in ("choose", "players", "roll"):
        assert playing.say("undo the last move") != ""
        assert playing.asking == question
    assert playing.game == old_game


def faces_of_a_whole_game(family):
    """Plays to the end of the game, and returns what the die showed after each command."""
    faces = []
    while not family.game["over"]:
        family.play_on()
        faces.append(family.game["die"])
    family.finish()
    return tuple(faces)


def test_every_replay_has_rolls_of_its_own(offline):
    family = offline(players=1)
    games = [faces_of_a_whole_game(family)]
    for way_to_replay in [("start again",), ("stop", "let's play"), ("yes",)]:
        family.type(*way_to_replay)
        games.append(faces_of_a_whole_game(family))
    assert len(set(games)) == len(games)


@pytest.mark.parametrize(
    ("names", "wrong_count"), [(("Mia", "Tom"), 3), (("Mia", "Tom", "Ava"), 2)]
)
@pytest.mark.parametrize("typed_between", [(), ("undo",)])
def test_correcting_a_wrong_count_loses_no_name(offline, names, wrong_count, typed_between):
    offline(names=names).type("stop")
    family = offline()
    family.tap(Intent.NUMBER, number=wrong_count)
    family.type(*typed_between)
    family.tap(Intent.PLAYERS, number=len(names))
    assert family.scene.names == names
    assert offline().scene.names == names


def test_other_children_do_not_get_last_times_names(offline):
    offline(names=("Mia", "Tom")).type("stop")
    family = offline()
    family.say("no", "two")
    assert family.scene.children == ("red driver", "blue driver")


def test_a_roll_that_the_wooden_die_replaced_is_no_step_for_undo(offline):
    family = offline(players=1)
    family.type("I rolled the pig", "roll", "use the wooden dice")
    family.type("stop", "let's play", "yes")
    assert "Put the pig back on the start." in family.type("undo")


@pytest.mark.parametrize("second_thoughts", ["start again", "undo"])
def test_other_children_stay_nameless_when_the_count_is_asked_again(offline, second_thoughts):
    offline(names=("Mia", "Tom", "Ava")).type("stop")
    family = offline()
    family.type("no", "two", second_thoughts, "three")
    assert family.scene.names == ()
