"""The board makes single, harmless taps out of the ways in which a toddler touches it."""

import json
import random
import time

import pytest

from tests.support.board import SITUATIONS

pytestmark = pytest.mark.browser


def is_running(board):
    return board.game.process.poll() is None


@pytest.mark.parametrize("situation", SITUATIONS)
def test_a_burst_is_one_action(board, situation):
    board.reach(situation)
    spot = board.ready_spot()
    board.poke(spot)
    for gap_seconds in (0.1, 0.8, 0.3, 0.67, 0.8, 0.1, 0.8):
        time.sleep(gap_seconds)
        board.poke(spot)
    assert len(board.replies_so_far()) == 1
    assert is_running(board)


def test_the_wooden_die_gets_time_for_a_real_roll(board):
    board.reach("wooden die")
    first_face = board.ready_spot(0)
    last_face = board.ready_spot()
    board.poke(first_face)
    time.sleep(1.5)  # The burst is over, but the time for hands isn't.
    board.poke(last_face)
    assert len(board.replies_so_far()) == 1
    board.poke(board.ready_spot())
    assert len(board.replies_so_far()) == 1


def test_nothing_new_happens_under_a_finger_that_is_still_tapping(board):
    board.reach("drive")
    spot = board.ready_spot()
    replies = []
    while len(replies) < 2:  # The ride begins, and then ends by itself.
        board.poke(spot)
        replies += board.replies_so_far()
    for _ in range(4):
        board.poke(spot)
        replies += board.replies_so_far()
    assert [json.loads(reply)["means"] for reply in replies] == ["drive", "done"]


@pytest.mark.parametrize("situation", ["wooden die", "lap"])
def test_when_a_ride_ends_by_itself_the_next_buttons_wait_for_the_hands(board, situation):
    board.reach(situation)
    if situation == "wooden die":
        board.type("the pig is in the trailer")
    board.type("drive")
    assert board.next_reply()["means"] == "done"
    box = board.answers.last.bounding_box()
    for _ in range(2):
        board.poke((box["x"] + 20, box["y"] + 20))
        time.sleep(1.1)  # So the taps are no burst.
    assert board.replies_so_far() == []


def test_taps_across_the_big_die_do_not_answer_the_clue(board):
    board.resize("laptop")
    board.reach("roll")
    x, y = board.ready_spot()
    for right in (-115, 15, 115, -115):
        board.poke((x + right, y))
        time.sleep(0.6)
    assert len(board.replies_so_far()) == 1


def test_holding_enter_is_one_tap(board):
    board.reach("roll")
    board.wait_until_bright()
    board.answers.first.focus()
    for _ in range(25):
        board.page.keyboard.down("Enter")
        time.sleep(0.1)
    assert len(board.replies_so_far()) == 1


@pytest.mark.parametrize(
    ("situation", "thing", "intent"),
    [("clue", "#rolled", "figure"), ("again", "#rig", "yes")],
)
def test_what_looks_tappable_on_the_farm_is(board, situation, thing, intent):
    board.reach(situation)
    reply = board.tap(board.page.locator(f'{thing}[aria-disabled="false"]'))
    assert reply["means"].startswith(intent)


def slide(board, x, y):
    board.fingers("Start", a=(x, y))
    for step in range(1, 6):
        board.fingers("Move", a=(x - 25 * step, y - 20 * step))
    board.fingers("End")


def two_fingers(board, x, y):
    board.fingers("Start", a=(x - 15, y), b=(x + 15, y))
    board.fingers("End")


def beside_a_resting_hand(board, x, y):
    hand = (100, 200)
    board.fingers("Start", h=hand)
    time.sleep(1)
    board.fingers("Start", h=hand, a=(x, y))
    board.fingers("End", a=(x, y))


def pinch(board, x, y):
    board.fingers("Start", a=(x - 10, y), b=(x + 10, y))
    for step in range(1, 6):
        board.fingers("Move", a=(x - 10 - 25 * step, y - 25 * step), b=(x + 10, y))
    board.fingers("End")


def long_press(board, x, y):
    board.fingers("Start", a=(x, y))
    time.sleep(1.3)
    board.fingers("End")


@pytest.mark.parametrize(
    ("touch", "actions"),
    [(slide, 1), (two_fingers, 1), (beside_a_resting_hand, 1), (pinch, 0), (long_press, 1)],
)
def test_clumsy_taps_count_and_gestures_do_nothing(board, touch, actions):
    board.reach("roll")
    x, y = board.ready_spot()
    touch(board, x, y)
    assert len(board.replies_so_far()) == actions
    assert board.page.evaluate("visualViewport.scale") == 1
    assert board.page.evaluate("getSelection().toString()") == ""


def replies_to_a_monkey(board):
    """Pokes the play area at random, a great many times, and yields the game's replies."""
    area = board.page.locator("#play").bounding_box()
    monkey = random.Random(0)
    for _ in range(20_000):
        x = monkey.uniform(0, area["width"])
        y = area["y"] + monkey.uniform(0, area["height"])
        board.poke((x, y))
        yield from map(json.loads, board.game.unread_lines())


def steps_taken(game):
    return sum(game["positions"].values())


def test_a_monkey_finishes_a_game_loses_none_and_never_ends_the_program(board):
    board.open("--rules", "race")
    board.type("less time")
    board.game.process.stdin.close()
    previous = None
    has_finished = False
    for reply in replies_to_a_monkey(board):
        game = reply["game"]
        was_in_play = previous is not None and not previous["over"]
        if was_in_play and not game["over"]:
            assert steps_taken(game) >= steps_taken(previous)
        previous = game
        if game is not None and game["over"]:
            has_finished = True
        has_left_the_ending = has_finished and reply["asking"] not in ("ride", "yes_no")
        if has_left_the_ending:
            break
    else:
        pytest.fail("The monkey never got past the end of a game.")
    assert is_running(board)


@pytest.mark.parametrize(("words", "taps_needed"), [("start again", 1), ("stop", 2)])
def test_what_a_child_is_offered_keeps_the_game(board, words, taps_needed):
    board.open("--text", "--players", "1")
    before = board.type("I rolled the pig")["game"]
    board.type(words)
    for _ in range(taps_needed):
        assert board.answers.count() == 1
        board.poke(board.ready_spot())
        board.next_reply()
    assert board.reply["game"] == before
    assert board.reply["asking"] == "roll"


def test_a_near_miss_does_not_swallow_the_taps_that_follow_it(board):
    board.reach("roll")
    x, y = board.ready_spot()
    left_edge = board.answers.last.bounding_box()["x"]
    near_miss = (left_edge - 12, y)
    hit = (x, y)
    for spot in (near_miss, hit, hit):
        board.poke(spot)
        board.page.wait_for_timeout(300)
    assert len(board.replies_so_far()) == 1


def test_a_stray_tap_in_a_burst_does_not_end_it(board):
    board.reach("roll")
    x, y = board.ready_spot()
    for right, down in ((0, 0), (60, 30), (60, 30), (-40, -100), (-40, -60)):
        board.poke((x + right, y + down))
        board.page.wait_for_timeout(400)
    assert len(board.replies_so_far()) == 1
