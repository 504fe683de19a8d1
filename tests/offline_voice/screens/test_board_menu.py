"""The grown-ups' menu shows how things stand, and puts them right, in Chromium."""

import re
import time

import psutil
import pytest
import requests

from simulation.command import wait_until
from skill.command import SLOTS, TAPPABLE
from tests.support.board import SITUATIONS

pytestmark = pytest.mark.browser


def chosen(board):
    """Lists the buttons that are marked as chosen, from top to bottom."""
    return board.page.locator('#menu [aria-pressed="true"]:visible').all_inner_texts()


def meter(board, name):
    return board.page.get_by_role("meter", name=name).get_attribute("value")


def test_the_menu_shows_how_things_stand_and_puts_them_right(board):
    board.reach("paused")
    assert not board.button("Undo").is_visible()
    assert board.tap_in_menu("Sheep is on step 3 of 5")["game"]["positions"]["sheep"] == 3
    assert board.tap_in_menu(board.button("Their turn").last)["game"]["turn"] == 1
    assert board.tap_in_menu(board.button("Sitting out").first)["game"]["away"] == [0]
    board.tap_in_menu("Use our own die")
    assert chosen(board) == [
        "With riddles",
        "Use our own die",
        "Basic game",
        "Play to the end",
        "Just one plays",
        "Sitting out",  # Mia
        "Their turn",  # Tom
        "Start",  # Farmer Tim
        "3",  # The sheep
        "Start",  # The pig
        "Only on this computer",
    ]

    board.page.get_by_label("Name of child 2").fill("Thomas")
    assert board.tap_in_menu("Save the names")["asking"] == "paused"
    assert board.current_child == "Thomas"

    board.tap_in_menu("Quieter")
    assert meter(board, "Volume") == "65"
    assert board.tap_in_menu("Undo")["game"]["away"] == []

    for choice in ("No clues", "Last ride", "More time"):
        board.tap_in_menu(choice)
    assert {"No clues", "Last ride"} < set(chosen(board))
    assert meter(board, "Time to move") == "2"

    assert board.tap_in_menu("Start again")["asking"] == "yes_no"
    assert board.tap_in_menu("Yes")["game"]["positions"]["sheep"] == 0


def test_a_child_sits_out_and_comes_back_before_the_first_roll(board):
    sitting_out = board.page.locator("li.away")
    board.open("--text", "--players", "Mia,Tom,Ava")
    board.tap_in_menu(board.button("Sitting out").first)
    assert sitting_out.all_inner_texts() == ["Mia"]
    assert board.answers.count() == 2
    board.tap_in_menu(board.button("Sitting out").first)
    assert sitting_out.all_inner_texts() == []
    assert board.answers.count() == 3


def test_forgetting_after_a_goodbye_takes_the_names_off_an_open_page(board):
    board.reach("resting")
    board.open_menu()
    board.type("forget our game")
    board.type("yes")
    assert "Mia" not in board.page.content()
    assert [box.input_value() for box in board.page.locator("input").all()] == ["", "", ""]


def test_closing_the_menu_plays_no_move(board):
    dialog = board.page.get_by_role("dialog")
    board.resize("laptop")
    board.reach("roll")
    x, y = board.ready_spot()
    on_the_die_beside_the_menu = (x + 90, y)
    board.open_menu()
    board.poke(on_the_die_beside_the_menu)
    dialog.wait_for(state="hidden")
    board.poke(on_the_die_beside_the_menu)

    board.open_menu()
    board.page.keyboard.press("Escape")
    assert not dialog.is_visible()
    assert board.replies_so_far() == []
    assert board.focused_id == "grown-ups"


def test_tab_goes_round_inside_the_open_menu(board):
    board.reach("roll")
    board.button("Grown-ups").tap()
    board.page.keyboard.press("Shift+Tab")
    assert board.page.locator(":focus").inner_text() == "Paper set, tablet and quitting"
    board.page.keyboard.press("Tab")
    assert board.focused_id == "close"


def test_while_it_rests_the_menu_looks_disabled(board):
    board.reach("resting")
    board.open_menu()
    enabled = board.page.locator('#menu-body [data-tap][aria-disabled="false"]')
    assert enabled.all_inner_texts() == ["Forget our game"]


def test_every_control_sends_something_that_the_game_knows(board):
    board.open("--text")
    taps = board.page.locator("[data-tap]").evaluate_all("all => all.map(c => c.dataset.tap)")
    assert len(taps) > 2 * len(SITUATIONS)
    for tap in taps:
        intent, *slots = tap.split()
        assert intent in TAPPABLE
        for slot in slots:
            name, value = slot.split("=")
            assert value in SLOTS[name]


def test_the_menus_first_screen_is_short(board):
    board.reach("roll")
    board.button("Grown-ups").tap()
    assert board.page.locator("#menu button:visible").count() == 5
    body = board.page.locator("#menu-body")
    assert body.evaluate("body => body.scrollHeight == body.clientHeight")


def test_a_name_box_follows_another_device_and_keeps_what_is_being_typed(board):
    board.reach("roll")
    board.open_menu()
    board.page.get_by_label("Name of child 1").fill("Amelia")
    step = requests.get(f"{board.link}state").json()["step"]
    requests.post(f"{board.link}tap", json={"step": step, "names": ["Mia", "Thomas"]})
    board.next_reply()
    board.tap("Save the names")
    assert board.page.locator(".name:visible").all_inner_texts() == ["Amelia", "Thomas"]


def test_a_double_tap_on_a_rule_moves_no_button_and_answers_no_check(board):
    board.reach("clue")
    board.open_menu()
    race = board.button("Race")
    race.scroll_into_view_if_needed()
    box = race.bounding_box()
    for _ in range(2):
        board.poke((box["x"] + 9, box["y"] + 9))
        time.sleep(0.4)
    assert len(board.replies_so_far()) == 1
    assert board.button("Yes").is_visible()
    assert race.bounding_box() == box


def test_the_menu_shares_the_board_forgets_the_game_and_quits(board):
    def listening_addresses():
        connections = psutil.Process(board.game.process.pid).net_connections()
        return [each.laddr.ip for each in connections if each.status == "LISTEN"]

    def press(name):
        """Presses a button to which the game gives no reply."""
        board.open_menu()
        board.button(name).tap()

    board.open("--players", "Mia")
    warning = board.page.get_by_role("alert").filter(has_text="No microphone")
    warning.tap()
    qr_code = board.page.locator("#code svg")
    press("Show on a tablet")
    first_code = qr_code.inner_html()
    assert listening_addresses() == ["0.0.0.0"]

    board.tap_in_menu("Forget our game")
    assert "forgotten" in board.tap_in_menu("Yes")["say"]
    # The page has been loaded afresh, so it shows the warning again if that is still recent.
    board.page.locator("#problem").dispatch_event("click")
    board.open_menu()
    wait_until(lambda: qr_code.inner_html() != first_code)

    press("Only on this computer")
    qr_code.wait_for(state="detached")
    assert listening_addresses() == ["127.0.0.1"]

    paper_set = board.page.get_by_role("link", name="Letter").get_attribute("href")
    assert requests.get(board.link + paper_set).content.startswith(b"%PDF")

    press("Quit")
    press("Yes, close Tractor Ride")
    assert board.game.process.wait(60) == 0


def test_a_cleared_name_gives_way_to_the_colour_and_a_forgotten_one_leaves_the_page(board):
    board.reach("roll")
    board.open_menu()
    board.page.get_by_label("Name of child 1").fill("")
    board.tap("Save the names")
    assert "Red driver" in board.type("it's the red driver's turn")["say"]

    last_heard_tom = board.page.locator("#last-heard", has_text="Tom")
    board.type("where is Tom")
    last_heard_tom.wait_for()
    board.page.keyboard.press("Escape")
    board.type("forget our game")
    board.type("yes")
    last_heard_tom.wait_for(state="detached")
    assert not re.search(r"\b(Mia|Tom)\b", board.page.content())


def test_on_a_small_phone_the_menu_shows_its_whole_question_clear_of_any_warning(board):
    board.page.set_viewport_size({"width": 375, "height": 553})
    board.reach("roll")
    board.tap_in_menu("Forget our game")
    question = board.page.locator("#menu-says")
    assert question.evaluate("question => question.scrollHeight <= question.clientHeight")

    board.page.route("**/tap", lambda route: route.abort())
    board.open_menu()
    board.button("More time").tap()
    top_bar = board.page.locator("#menu-top").bounding_box()
    warning = board.page.get_by_role("alert").bounding_box()
    assert warning["y"] > top_bar["y"] + top_bar["height"]
