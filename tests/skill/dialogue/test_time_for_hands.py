"""The tune, the ride's gaps, and the choices that size the game to the child."""

import re

import pytest

from simulation.command import play
from skill import Die, Intent, Line, Role, Rules, Sound

RIDE = "the pig is in the trailer"


def shape(family):
    """The reply with its tunes and gaps."""
    return " ".join(
        part.text if isinstance(part, Line) else f"[{part.name} {part.cue.seconds:g}]"
        for part in family.reply.parts
    )


@pytest.fixture
def two(offline):
    family = offline(names=("Mia", "Tom"), seed=2)
    family.type("Mia")
    return family


def test_the_turn_is_handed_over_by_name_after_the_figures_own_tune(two):
    two.type("roll")
    assert two.reply.hands == 0
    two.type("sheep")
    assert "Move the sheep one step. [walk_sheep 4] Tom, can you say" in shape(two)
    assert two.reply.hands == 4
    two.type("use the wooden dice", "pig")
    assert "[walk_pig 4] Pass the dice! Mia, " in shape(two)
    two.type("undo")
    assert "Put the pig back on the start. [walk_pig 4] Tom" in shape(two)


def test_a_child_alone_passes_the_die_to_nobody(offline):
    assert "Pass" not in offline(players=1, die=Die.REAL).type("pig")


@pytest.mark.parametrize("die", Die)
def test_every_turn_says_what_to_say(offline, die):
    family = offline(players=3, die=die)
    for reply in family.finish():
        if re.search("Move .*driver", reply):
            assert re.search(r"[Ss]ay: roll( the dice)?[?!]$|[Ww]ho (do you get|is it)\?$", reply)


def test_more_and_less_time_change_the_tune_the_clue_and_the_ride_and_last(two, offline):
    def times(family):
        family.type("roll")
        clue = family.reply.nudge_after
        family.type(family.game["die"])
        move = family.reply.hands
        family.type(RIDE, "drive")
        ride = family.reply.hands
        family.type("undo", "undo")
        return clue, move, ride

    assert times(two) == (10, 4, 28)
    two.say("we need more time")
    assert times(two) == (20, 8, 34)
    family = offline()
    family.say("yes")
    assert times(family) == (20, 8, 34)
    assert "as far as I can" in family.say(*["less time"] * 3)
    assert times(family) == (5, 2, 25)
    assert "as far as I can" in family.say(*["more time"] * 5)
    assert times(family) == (40, 16, 46)


def test_an_echo_pauses_for_the_hands_and_remembers_how_long(echo):
    def pauses(words):
        echo.say("roll")
        echo.say(echo.game["die"])
        assert re.search(f"{words}.*<break.*driver", echo.ssml)
        return re.findall(r'<break time="(\d+)ms"', echo.ssml)

    assert pauses("Move") == ["1000"]  # After three seconds of footsteps.
    echo.say(*["we need more time"] * 3)
    echo.time_out(days=1)
    echo.launch()
    echo.say("yes")
    assert pauses("Move") == ["6500", "6500"]


def test_json_gives_the_seconds_for_hands_and_text_never_waits():
    typed = [*["more time"] * 3, "I rolled the pig", "help", RIDE, "drive", "done"]
    hands = [reply["hands"] for reply in play("--players", "1", typed=typed)]
    assert hands == [0, 0, 0, 0, 16, 0, 0, 46, 16]


def test_each_call_out_gets_a_gap_and_a_response_over_music_and_needs_no_hands(two):
    two.type(RIDE)
    for _ in range(19):
        story = two.type("drive") and shape(two)
        assert len(re.findall(r"Can you [^?]*\? \[putter 4\] \w", story)) == 2
        assert not re.search("Can you (wave|clap|reach|knock|tap|flap|hide|beep)", story)
        [music] = [part for part in two.reply.parts if part.cue.role is Role.MUSIC]
        assert isinstance(music, Sound) and story.index(music.name) < story.index("Can you")


@pytest.mark.parametrize("words", ["gaga", "bum bum", "dat one"])
def test_any_short_try_starts_a_ride_and_ends_it(playing, words):
    playing.roll(*["pig"] * 5)
    assert playing.say(words)[:-1].endswith("say: done")
    playing.say(words)
    assert playing.game["rides"]["pig"] == 1


def clues(family, turns):
    for _ in range(turns):
        family.type("roll")
        yield family.reply.parts[-1].cue.key.split("_")[0]
        family.type(family.game["die"], "the pig is on the start", "the sheep is on the start")
        family.type("the farmer is on the start")


def test_riddles_are_few_and_can_be_turned_off_and_on(offline):
    family = offline(players=1)
    assert list(clues(family, 12)) == (["clue"] * 5 + ["riddle"]) * 2
    list(clues(family, 4))
    family.type("roll", "cow", "cow")
    assert list(clues(family, 5)) == ["clue"] * 5
    family.say("make it easier")
    family = offline()
    family.say("yes")
    assert set(clues(family, 8)) == {"clue"}
    family.say("make it harder")
    assert list(clues(family, 2)) == ["riddle", "clue"]


def test_each_child_earns_their_own_riddles(two):
    asked = list(clues(two, 12))
    assert asked == ["clue"] * 10 + ["riddle"] * 2


def test_with_no_clues_a_roll_names_the_figure_and_moves_it(playing):
    playing.say("roll")
    figure = playing.game["die"]
    assert re.search(r"no more clues.* It's [\w ]+! Move", playing.say("no more clues"))
    assert (playing.positions[figure], playing.asking) == (1, "roll")
    playing.launch()
    playing.say("yes", "roll")
    assert (sum(playing.positions.values()), playing.game["die"]) == (2, None)
    playing.say("clues again", "roll")
    assert (sum(playing.positions.values()), playing.asking) == (2, "figure")


@pytest.mark.parametrize("rules", Rules)
@pytest.mark.parametrize("when", ["before", "boarding", "driving"])
def test_the_last_ride_ends_the_game_with_a_good_night(offline, rules, when):
    family = offline(names=("Mia", "Tom"), rules=rules)
    family.type(*["pig", "sheep"] * (rules is not Rules.BASIC), "Mia")
    family.type("the pig is next to the tractor", *["last ride"] * (when == "before"))
    assert ("our last ride" in family.report("pig")) == (when == "before")
    family.type(
        *["last ride"] * (when == "boarding"), "drive", *["last ride"] * (when == "driving")
    )
    ending = family.type("done")
    assert "Put the pig back on the start." in ending and ending.endswith("Good night!")
    assert "still need" not in ending and "ending" in family.sounds
    assert (family.game["over"], family.asking) == (True, None)
    family = offline()
    family.say("yes")
    assert family.type(RIDE, "done") and family.asking


def test_a_roll_that_ends_the_last_ride_rolls_nothing(playing):
    playing.say("this is the last ride")
    playing.roll(*["pig"] * 4)
    playing.say("use the wooden dice", "I rolled the pig", "drive")
    assert playing.say("I rolled the sheep").endswith("Good night!")


@pytest.mark.parametrize("words", ["undo", "let's keep playing", "not the last ride"])
def test_the_last_ride_can_be_taken_back(two, words):
    two.roll("sheep")
    two.say("last ride", "yes", "whose turn is it", words)
    two.type(RIDE, "done")
    assert (two.game["over"], two.positions["sheep"]) == (False, 1)


def test_two_words_that_may_be_misheard_do_not_end_the_game(two):
    two.say("last ride", "roll")
    assert ("last_ride" in two.scene.standing_requests, two.asking) == (False, "figure")


def test_urging_a_child_on_does_not_take_it_back(two):
    two.type("last ride", "keep going", "let's carry on", "pause", "let's keep playing")
    assert ("last_ride" in two.scene.standing_requests, two.asking) == (True, "roll")


@pytest.mark.parametrize("choice", ["last ride", "no more clues"])
def test_undo_takes_back_such_a_choice_and_only_then_a_move(two, choice):
    two.roll("pig")
    before = ("last_ride" in two.scene.standing_requests, two.scene.clues, two.game)
    two.type(choice, "undo")
    assert ("last_ride" in two.scene.standing_requests, two.scene.clues, two.game) == before
    two.type("undo")
    assert two.positions["pig"] == 0


def test_easier_never_brings_the_clues_back(two):
    two.say("no more clues", "make it easier")
    assert two.scene.clues == "none"
    two.tap(Intent.EASIER)
    assert two.scene.clues == "easy"


@pytest.mark.parametrize(
    ("words", "means"),
    [
        ("you don't wait long enough", "more_time"),
        ("he doesn't need more time", "less_time"),
        ("he doesn't want clues", "no_clues"),
        ("no, we want clues", "clues"),
        ("it's too challenging", "easier"),
        ("stop the hard ones", "easier"),
        ("this isn't the last ride", "play_on"),
        ("no, this is the last ride", "last_ride"),
        ("we can't play the whole game", "nothing"),
    ],
)
def test_no_request_is_taken_for_its_opposite(two, words, means):
    two.type(words)
    assert two.means == means


def test_the_menu_sets_them_in_a_pause_too(two):
    two.say("pause")
    for intent in (Intent.PLAY_ON, Intent.MORE_TIME, Intent.NO_CLUES, Intent.LAST_RIDE):
        two.tap(intent)
    scene = two.scene
    assert (scene.pace, scene.clues, "last_ride" in scene.standing_requests, two.asking) == (
        2,
        "none",
        True,
        "paused",
    )


@pytest.mark.parametrize(("seconds", "rides"), [(6, 0), (25, 0), (45, 1)])
def test_done_soon_after_boarding_is_about_the_figure_and_starts_the_ride(echo, seconds, rides):
    echo.say("roll", "this is the last ride", "the pig is next to the tractor", "yes")
    echo.say("use the wooden dice", "pig")
    assert echo.asking == "ride"
    echo.wait(seconds=seconds)
    said = echo.say("done")
    assert (echo.ended, "Off we go" in said) == (bool(rides), not rides)
