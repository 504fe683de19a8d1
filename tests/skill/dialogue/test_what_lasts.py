"""The family's choices and the old game, through stops, restarts and undo."""

import pytest

from skill import Command, Die, Intent, Rules, Via


def choices(family):
    return family.scene.names, family.scene.rules, family.scene.die


CHOSEN = (("Mia", "Tom"), Rules.RACE, Die.REAL)


@pytest.mark.parametrize("steps", [0, 2, 3], ids=["at the picks", "at the contest", "at the roll"])
@pytest.mark.parametrize("saved_game", [False, True])
def test_choices_outlast_a_stop_before_the_first_roll(offline, steps, saved_game):
    if saved_game:
        offline(players=3).roll("pig")
    chosen = ["race", "use the wooden dice", "Mia and Tom", *["pig", "sheep", "Mia"][:steps]]
    offline().type(*["no"] * saved_game, *chosen, "stop")
    family = offline()
    if saved_game:
        assert (family.game["players"], family.positions["pig"]) == (3, 1)
        family.say("no")
    family.say("yes")
    assert (choices(family), family.asking) == (CHOSEN, "figure")


def test_names_typed_for_a_new_game_also_fit_the_old_one(offline):
    offline(players=2).roll("pig")
    offline().type("no", "Mia and Tom", "stop")
    assert "Tom" in offline().type("yes")


@pytest.mark.parametrize("finished", [False, True])
def test_what_was_chosen_since_outlasts_stopping_for_today_despite_the_options(offline, finished):
    family = offline(names=("Ava", "Ben"), rules=Rules.BASIC, die=Die.VOICE, fresh=True)
    family.send(Command(Intent.PLAYERS, Via.TAPPED, number=2, names=("Mia", "Tom")))
    family.type("race", "use the wooden dice", "pig", "sheep", "Mia", "pig")
    if finished:
        family.finish()
    family.tap(Intent.STOP)
    family.send(family.scene.offers["wake"])
    assert (choices(family), family.asking) == (CHOSEN, "choose" if finished else "yes_no")


@pytest.fixture
def ended(offline):
    family = offline(names=("Mia", "Tom"), rules=Rules.RACE, die=Die.REAL)
    family.finish()
    return family


def test_the_same_count_keeps_them_and_says_the_rules(ended, offline):
    family = offline()
    assert "We play the race." in family.send(family.scene.offers["count-2"])
    assert choices(family) == CHOSEN


def test_a_day_with_fewer_children_loses_no_name(ended, offline):
    offline().say("one", "pig", "pig", "stop the game")
    family = offline(fresh=True)
    assert family.text.endswith("Just one driver, like last time?")
    family.say("two")
    assert choices(family) == CHOSEN


@pytest.mark.parametrize("away", [False, True])
def test_the_count_that_is_already_marked_changes_nothing(ended, away):
    if away:
        ended.tap(Intent.SIT_OUT, child=1)
    before = ended.scene
    ended.tap(Intent.PLAYERS, number=2 - away)
    assert ended.scene == before


def test_starting_the_set_up_again_keeps_the_names(offline):
    family = offline()
    family.type("Mia and Tom", "start again", "two")
    assert family.scene.names == ("Mia", "Tom")


def test_laps_of_honour_outlast_a_restart(three, offline):
    family = three("race")
    family.type("the pig is in the trailer", "done", "drive")
    assert "I'll remember" in family.type("stop")
    family = offline()
    assert family.say("yes").endswith("When you're back, say: done!")
    assert "Ava, it's your turn to drive" in family.say("done")


@pytest.fixture
def restarted(playing):
    playing.roll("pig", "pig", "sheep")
    before = playing.game
    assert "Put everyone back on the start." in playing.say("start again", "yes")
    return playing, before


def test_undo_after_starting_again_brings_the_old_game_back(restarted):
    family, before = restarted
    reply = family.say("undo the last move")
    assert "put the sheep one step from the start. Grown-ups, please put the pig two steps" in reply
    assert (family.game, family.asking) == (before, "roll")


def test_a_repair_and_its_undo_do_not_cost_the_old_game(restarted):
    family, before = restarted
    family.say("the sheep is on the fourth piece", "yes", "undo the last move", "stop the game")
    family.wait(seconds=3600)
    family.launch()
    assert family.game == before


def test_a_new_game_that_was_set_up_by_repairs_is_the_one_offered(offline):
    offline(players=1).roll("pig")
    assert "I'll remember" in offline().type("no", "yes", "the sheep is on the last piece", "stop")
    family = offline()
    assert family.positions == {"farmer": 0, "sheep": 5, "pig": 0}
    family.type("yes", "undo", "undo", "undo")
    assert family.positions == {"farmer": 0, "sheep": 0, "pig": 1}


def test_undo_takes_back_new_rules_an_answer_at_a_time(playing):
    playing.roll("pig")
    before = playing.game
    playing.say("let's race", "yes", "undo the last move")
    assert playing.game == before
    playing.say("let's race", "yes", "pig")
    asked = [playing.say("undo the last move") and playing.asking for _ in range(3)]
    assert (asked, playing.game) == (["choose", "players", "roll"], before)


def test_every_replay_has_rolls_of_its_own(offline):
    family, games = offline(players=1), set()
    for replay in [("start again",), ("stop", "let's play"), ("yes",), ()]:
        faces = []
        while not family.game["over"]:
            family.play_on()
            faces.append(family.game["die"])
        family.finish()
        games.add(tuple(faces))
        family.type(*replay)
    assert len(games) == 4


@pytest.mark.parametrize("names", [("Mia", "Tom"), ("Mia", "Tom", "Ava")])
@pytest.mark.parametrize("between", [(), ("undo",)])
def test_correcting_a_wrong_count_loses_no_name(offline, names, between):
    offline(names=names).type("stop")
    family = offline()
    family.tap(Intent.NUMBER, number=5 - len(names))
    family.type(*between)
    family.tap(Intent.PLAYERS, number=len(names))
    assert family.scene.names == offline().scene.names == names


def test_other_children_do_not_get_last_times_names(offline):
    offline(names=("Mia", "Tom")).type("stop")
    family = offline()
    family.say("no", "two")
    assert family.scene.children == ("red driver", "blue driver")


def test_a_roll_that_the_wooden_die_replaced_is_no_step_for_undo(offline):
    family = offline(players=1)
    family.type("I rolled the pig", "roll", "use the wooden dice", "stop", "let's play", "yes")
    assert "Put the pig back on the start." in family.type("undo")
