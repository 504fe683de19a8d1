import re
import sys
import time

import psutil
import pytest
import requests

from simulation.command import wait_until
from skill.command import SLOTS, TAPPABLE
from tests.support.board import SIZES, STATES

pytestmark = pytest.mark.browser


def picture(board, selector):
    return board.page.locator(selector).get_attribute("href")


def test_a_game_by_taps_on_a_computer_with_no_microphone(board):
    board.open()
    board.game.process.stdin.close()
    board.tap("2 children")
    board.tap("blue driver")
    assert board.page.locator("li[aria-current]").inner_text() == "blue driver"
    assert picture(board, "#whose use") == picture(board, "#driver") == "#child-1"
    said = [board.reply["say"], board.tap("Roll the die")["say"]]
    figure = board.reply["game"]["die"]
    assert (picture(board, "#face"), board.button("Roll the die").count()) == (f"#{figure}", 0)
    said.append(board.tap(board.page.locator(f'#walking-{figure}[aria-disabled="false"]'))["say"])
    board.open_menu()
    said.append(board.tap("Pig is in the trailer")["say"])
    board.page.keyboard.press("Escape")
    said.append(board.tap("Drive")["say"])
    assert (board.answers.count(), picture(board, "#passenger")) == (0, "#pig")
    assert board.next_reply()["game"]["rides"]["pig"] == 1
    assert "tap the" in said[0] and not re.search("[Ss]ay: (roll|drive|done)", " ".join(said))


def test_the_ride_hides_no_figure_and_taps_on_it_are_only_fun(board):
    board.page.emulate_media(reduced_motion="no-preference")
    board.reach("drive")
    board.type("drive")
    lane = board.page.locator("#rig").bounding_box()["y"]
    lowest = board.page.locator("#walking-pig rect").bounding_box()
    assert lane >= lowest["y"] + lowest["height"]
    board.page.wait_for_function("() => rig.getBoundingClientRect().x > 100")
    box = board.page.locator("#rig").bounding_box()
    board.poke((box["x"] + box["width"] - 5, box["y"] + box["height"] / 2))
    assert board.page.locator("#rig .hopper").evaluate("rig => rig.getAnimations().length") == 1
    assert board.replies_so_far() == []


def test_the_party_crowns_the_winner_and_the_lap_shows_its_driver(board):
    board.reach("lap")
    assert [guest.is_visible() for guest in board.page.locator(".guest").all()] == [
        True,
        True,
        False,
    ]
    assert [crown.is_visible() for crown in board.page.locator(".crown").all()] == [
        True,
        False,
        False,
    ]
    assert picture(board, "#whose use") == picture(board, "#driver") == "#child-1"
    beneath = [one.get_attribute("href") for one in board.page.locator(".parade").all()]
    assert beneath == ["#pig", "#sheep", "#farmer"]


@pytest.mark.parametrize("size", ["phone-upright", "tablet-upright"])
def test_an_upright_screen_has_a_tall_farm_and_whole_names(board, size):
    board.open("--text", "--players", "3", "--rules", "race")
    board.type("pig")
    board.type("sheep")
    board.page.set_viewport_size({"width": SIZES[size][0], "height": SIZES[size][1]})
    board.page.wait_for_function("() => scene.viewBox.baseVal.height > 1000")
    assert board.page.locator("#walking-pig use").first.bounding_box()["width"] > 48
    fit = "all => all.every(n => n.scrollWidth <= n.clientWidth)"
    assert board.page.locator(".name, .label").evaluate_all(fit)


@pytest.mark.parametrize("state", ["players", "wooden die", "again"])
def test_at_every_size_the_buttons_are_large_and_the_question_is_in_view(board, state):
    board.reach(state)
    board.type("what are the rules")
    for width, height in SIZES.values():
        board.page.set_viewport_size({"width": width, "height": height})
        boxes = [one.bounding_box() for one in (*board.answers.all(), board.page.locator("#asked"))]
        assert all(min(box["width"], box["height"]) >= 64 for box in boxes[:-1])
        assert all(box["x"] + box["width"] <= width for box in boxes)
        assert all(0 < box["y"] + box["height"] <= height for box in boxes)


def test_a_long_text_starts_at_its_top(board):
    board.reach("wooden die")
    board.type("what are the rules")
    assert board.page.evaluate("remarks.scrollTop = 30, remarks.scrollTop") > 0
    board.type("repeat")
    assert board.page.evaluate("remarks.scrollTop") == 0


def test_a_name_shows_as_text_and_a_long_one_squeezes_nobody(board):
    board.page.set_viewport_size({"width": 1280, "height": 800})
    board.open("--text", "--players", f"<b>Zoë,{'W' * 40},Tom")
    board.tap("<b>Zoë")
    assert board.page.locator("li[aria-current]").inner_text() == "<b>Zoë"
    assert board.page.locator("b").count() == 0
    cut = board.page.locator(".name").evaluate_all(
        "all => all.map(n => n.scrollWidth > n.clientWidth)"
    )
    assert cut == [False, True, False]


def test_the_page_survives_a_reload_and_a_restart_and_keeps_the_focus(board):
    board.open("--text", "--die", "real", "--players", "1")
    board.tap("Pig")
    board.page.reload()
    board.catch_up()
    assert "the pig is on step 1" in board.path
    board.button("Pig").focus()
    board.game.kill()
    board.page.get_by_text(
        f"run: {sys.executable} -m offline_voice play --board --port {board.port}"
    ).wait_for()
    assert board.page.evaluate("document.activeElement.id") == "answers"
    board.run("--text")
    board.tap("Play on")
    board.tap("Pig")
    assert "the pig is on step 2" in board.path


def test_the_menu_shows_how_things_stand_and_puts_them_right(board):
    def pressed():
        return board.page.locator('#menu [aria-pressed="true"]:visible').all_inner_texts()

    def use(target):
        board.open_menu()
        return board.tap(target)

    board.reach("paused")
    assert not board.button("Undo").is_visible()
    assert use("Sheep is on step 3 of 5")["game"]["positions"]["sheep"] == 3
    assert use(board.button("Their turn").last)["game"]["turn"] == 1
    assert use(board.button("Sitting out").first)["game"]["away"] == [0]
    use("Use our own die")
    assert pressed() == [
        *("With riddles", "Use our own die", "Basic game", "Play to the end", "Just one plays"),
        *("Sitting out", "Their turn"),
        *("Start", "3", "Start", "Only on this computer"),
    ]
    board.page.get_by_label("Name of child 2").fill("Thomas")
    assert use("Save the names")["asking"] == "paused"
    assert board.page.locator("li[aria-current]").inner_text() == "Thomas"
    use("Quieter")
    assert board.page.get_by_role("meter", name="Volume").get_attribute("value") == "65"
    assert use("Undo")["game"]["away"] == []
    for choice in ("No clues", "Last ride", "More time"):
        use(choice)
    assert {"No clues", "Last ride"} < set(pressed())
    assert board.page.get_by_role("meter", name="Time to move").get_attribute("value") == "2"
    assert use("Start again")["asking"] == "yes_no"
    assert use("Yes")["game"]["positions"]["sheep"] == 0


def test_a_child_sits_out_and_comes_back_before_the_first_roll(board):
    board.open("--text", "--players", "Mia,Tom,Ava")
    for away in (["Mia"], []):
        board.open_menu()
        board.tap(board.button("Sitting out").first)
        assert board.page.locator("li.away").all_inner_texts() == away
        assert board.answers.count() == 3 - len(away)


def test_forgetting_after_a_goodbye_takes_the_names_off_an_open_page(board):
    board.reach("resting")
    board.open_menu()
    board.type("forget our game")
    board.type("yes")
    values = board.page.locator("input").evaluate_all("all => all.map(input => input.value)")
    assert ("Mia" in board.page.content(), values) == (False, [""] * 3)


def test_closing_the_menu_plays_no_move(board):
    board.page.set_viewport_size({"width": 1280, "height": 800})
    board.reach("roll")
    x, y = board.ready_spot()
    spot = (x + 90, y)  # On the die, and beside the menu.
    board.open_menu()
    board.poke(spot)
    board.page.get_by_role("dialog").wait_for(state="hidden")
    board.poke(spot)
    board.open_menu()
    board.page.keyboard.press("Escape")
    assert (board.page.get_by_role("dialog").is_visible(), board.replies_so_far()) == (False, [])
    assert board.page.evaluate("document.activeElement.id") == "grown-ups"


def test_while_it_rests_the_menu_looks_disabled(board):
    board.reach("resting")
    board.open_menu()
    live = board.page.locator('#menu-body [data-tap][aria-disabled="false"]')
    assert live.all_inner_texts() == ["Forget our game"]


def test_every_control_sends_something_that_the_game_knows(board):
    board.open("--text")
    taps = board.page.locator("[data-tap]").evaluate_all("all => all.map(c => c.dataset.tap)")
    assert len(taps) > 2 * len(STATES)
    for intent, *slots in map(str.split, taps):
        assert intent in TAPPABLE
        assert all(value in SLOTS[slot] for slot, value in (s.split("=") for s in slots))


def test_the_keyboard_focus_follows_the_question(board):
    board.open("--text")
    board.button("1 child").focus()
    for asking in ("roll", "figure"):
        board.ready_spot()
        board.page.keyboard.press("Enter")
        assert board.next_reply()["asking"] == asking
    assert board.page.evaluate("document.activeElement.dataset.offer") == "farmer"


def test_a_paired_device_outlasts_a_restart_but_not_forgetting(board):
    board.open("--text", "--lan", "--players", "Mia")
    link = board.link()
    assert "\u2588" in board.game.stderr
    board.open_menu()
    board.page.locator("#code svg").wait_for()
    assert board.page.get_by_role("img", name="QR code").locator("svg").is_visible()
    board.page.keyboard.press("Escape")
    board.tap("Roll the die")
    board.game.kill()
    board.run("--text", "--lan")
    board.tap("Play on")
    board.type("forget our game")
    board.game.send("yes")
    board.page.get_by_text("not paired").wait_for()
    assert board.link() != link and "Mia" not in board.page.content()


def test_the_menus_first_screen_is_short(board):
    board.reach("roll")
    board.button("Grown-ups").tap()
    assert board.page.locator("#menu button:visible").count() == 5
    assert board.page.locator("#menu-body").evaluate("e => e.scrollHeight == e.clientHeight")


def test_a_name_box_follows_another_device_and_keeps_what_is_being_typed(board):
    board.reach("roll")
    board.open_menu()
    board.page.get_by_label("Name of child 1").fill("Amelia")
    step = requests.get(f"{board.link()}state").json()["step"]
    requests.post(f"{board.link()}tap", json={"step": step, "names": ["Mia", "Thomas"]})
    board.next_reply()
    board.tap("Save the names")
    assert board.page.locator(".name:visible").all_inner_texts() == ["Amelia", "Thomas"]


def test_a_double_tap_on_a_rule_moves_no_button_and_answers_no_check(board):
    board.reach("clue")
    board.open_menu()
    board.button("Race").scroll_into_view_if_needed()
    before = board.button("Race").bounding_box()
    for _ in range(2):
        board.poke((before["x"] + 9, before["y"] + 9))
        time.sleep(0.4)
    assert len(board.replies_so_far()) == 1
    assert board.button("Yes").is_visible() and board.button("Race").bounding_box() == before


def test_a_tap_that_fails_is_named(board):
    board.reach("roll")
    spot = board.ready_spot()
    board.page.route("**/tap", lambda route: route.abort())
    board.poke(spot)
    board.page.get_by_role("alert").filter(has_text="didn't reach the game").wait_for()


def test_a_tablet_that_loses_the_network_is_not_told_that_the_game_has_stopped(board, browser):
    board.run("--text")
    tablet = browser.new_page()

    def by_way_of_loopback(route):
        served = requests.get(route.request.url.replace("tablet.test", "127.0.0.1"))
        route.fulfill(body=served.content, content_type=served.headers["Content-Type"])

    tablet.route("**/*", by_way_of_loopback)
    tablet.route("**/state*", lambda route: route.abort())
    tablet.goto(board.link().replace("127.0.0.1", "tablet.test"))
    tablet.get_by_text("Check its Wi-Fi").wait_for()
    tablet.close()


def test_the_menu_shares_the_board_forgets_the_game_and_quits(board):
    def addresses():
        connections = psutil.Process(board.game.process.pid).net_connections()
        return [one.laddr.ip for one in connections if one.status == "LISTEN"]

    def press(name):
        board.open_menu()
        board.button(name).tap()

    board.open("--players", "Mia")
    board.page.get_by_role("alert").filter(has_text="No microphone").tap()
    code = board.page.locator("#code svg")
    press("Show on a tablet")
    before = code.inner_html()
    assert addresses() == ["0.0.0.0"]
    press("Forget our game")
    board.next_reply()
    press("Yes")
    assert "forgotten" in board.next_reply()["say"]
    board.open_menu()
    wait_until(lambda: code.inner_html() != before)
    press("Only on this computer")
    code.wait_for(state="detached")
    assert addresses() == ["127.0.0.1"]
    link = board.page.get_by_role("link", name="Letter").get_attribute("href")
    assert requests.get(board.link() + link).content.startswith(b"%PDF")
    press("Quit")
    press("Yes, close Tractor Ride")
    assert board.game.process.wait(60) == 0


def test_a_browser_that_cannot_run_the_scripts_is_told_so(board):
    board.run("--text")
    board.page.route("**/board.js", lambda route: route.abort())
    board.page.goto(board.link())
    board.page.get_by_text("too old").wait_for()


def test_it_asks_to_keep_the_screen_awake(board):
    board.page.add_init_script("navigator.wakeLock.request = async (kind) => (window.held = kind)")
    board.open("--text")
    assert board.page.evaluate("held") == "screen"


def test_a_key_after_a_click_on_the_text_moves_nothing(board):
    board.reach("wooden die")
    board.ready_spot()
    board.page.locator("#remarks").click()
    board.page.wait_for_timeout(1100)
    board.page.keyboard.press("Space")
    assert board.replies_so_far() == []


def test_a_cleared_name_gives_way_to_the_colour_and_a_forgotten_one_leaves_the_page(board):
    board.reach("roll")
    board.open_menu()
    board.page.get_by_label("Name of child 1").fill("")
    board.tap("Save the names")
    assert "Red driver" in board.type("it's the red driver's turn")["say"]
    board.type("where is Tom")
    board.page.locator("#last-heard", has_text="Tom").wait_for()
    board.page.keyboard.press("Escape")
    board.type("forget our game")
    board.type("yes")
    board.page.locator("#last-heard", has_text="Tom").wait_for(state="detached")
    assert not re.search(r"\b(Mia|Tom)\b", board.page.content())


def test_turning_the_screen_keeps_the_farm_of_a_game_that_has_stopped(board):
    board.reach("drive")
    board.game.kill()
    board.page.get_by_text("has stopped").wait_for()
    before, wide = board.path, board.page.locator("#scene").element_handle()
    board.page.set_viewport_size({"width": 390, "height": 844})
    wide.wait_for_element_state("hidden")
    assert board.path == before


def test_on_a_small_phone_the_menu_shows_its_whole_question_clear_of_any_warning(board):
    board.page.set_viewport_size({"width": 375, "height": 553})
    board.reach("roll")
    board.open_menu()
    board.tap("Forget our game")
    says = board.page.locator("#menu-says")
    assert says.evaluate("says => says.scrollHeight <= says.clientHeight")
    board.page.route("**/tap", lambda route: route.abort())
    board.open_menu()
    board.button("More time").tap()
    top = board.page.locator("#menu-top").bounding_box()
    assert board.page.get_by_role("alert").bounding_box()["y"] > top["y"] + top["height"]
