"""The board draws the game in Chromium, at every size, and says when something is wrong."""

import re
import sys

import pytest
import requests

from tests.support.board import SIZES

pytestmark = pytest.mark.browser

SMALLEST_BUTTON_PX = 64


def picture(board, selector):
    return board.page.locator(selector).get_attribute("href")


def which_are_visible(board, selector):
    return [element.is_visible() for element in board.page.locator(selector).all()]


def which_are_cut_off(board, selector):
    script = "all => all.map(element => element.scrollWidth > element.clientWidth)"
    return board.page.locator(selector).evaluate_all(script)


def test_a_game_by_taps_on_a_computer_with_no_microphone(board):
    board.open()
    board.game.process.stdin.close()
    board.tap("2 children")
    call_to_roll = board.tap("blue driver")
    assert "tap the" in call_to_roll["say"]
    assert board.current_child == "blue driver"
    assert picture(board, "#whose use") == "#child-1"
    assert picture(board, "#driver") == "#child-1"

    clue = board.tap("Roll the die")
    figure = clue["game"]["die"]
    assert picture(board, "#face") == f"#{figure}"
    assert board.button("Roll the die").count() == 0
    move = board.tap(board.page.locator(f'#walking-{figure}[aria-disabled="false"]'))

    call_to_drive = board.tap_in_menu("Pig is in the trailer")
    board.page.keyboard.press("Escape")
    ride = board.tap("Drive")
    assert board.answers.count() == 0
    assert picture(board, "#passenger") == "#pig"
    assert board.next_reply()["game"]["rides"]["pig"] == 1

    for reply in (call_to_roll, clue, move, call_to_drive, ride):
        assert not re.search("[Ss]ay: (roll|drive|done)", reply["say"])


def test_the_ride_hides_no_figure_and_taps_on_it_are_only_fun(board):
    board.page.emulate_media(reduced_motion="no-preference")
    board.reach("drive")
    board.type("drive")
    rig = board.page.locator("#rig")
    lowest_figure = board.page.locator("#walking-pig rect").bounding_box()
    assert rig.bounding_box()["y"] >= lowest_figure["y"] + lowest_figure["height"]

    board.page.wait_for_function("() => rig.getBoundingClientRect().x > 100")
    box = rig.bounding_box()
    board.poke((box["x"] + box["width"] - 5, box["y"] + box["height"] / 2))
    hops = rig.locator(".hopper").evaluate("hopper => hopper.getAnimations().length")
    assert hops == 1
    assert board.replies_so_far() == []


def test_an_offer_to_end_the_ride_is_drawn_and_can_be_tapped_while_the_tractor_drives(board):
    board.reach("drive")
    board.type("drive")
    state = requests.get(f"{board.link}state").json()
    assert state["backdrop"] == "driving"

    # The page is shown that state with the offer that a ride on hold makes, and no later state.
    on_hold = state | {"offers": ["done"]}
    board.page.route("**/state*", lambda route: None)
    board.page.route("**/state?after=", lambda route: route.fulfill(json=on_hold))
    board.page.reload()
    with board.page.expect_request("**/tap") as tap:
        board.button("We're back").tap()
    assert tap.value.post_data_json == {"step": state["step"], "offer": "done"}
    assert board.page.locator("#scene").get_attribute("class") == "driving"
    board.page.unroute_all(behavior="ignoreErrors")


def test_the_party_crowns_the_winner_and_the_lap_shows_its_driver(board):
    board.reach("lap")
    assert which_are_visible(board, ".guest") == [True, True, False]
    assert which_are_visible(board, ".crown") == [True, False, False]
    assert picture(board, "#whose use") == "#child-1"
    assert picture(board, "#driver") == "#child-1"
    parade = [figure.get_attribute("href") for figure in board.page.locator(".parade").all()]
    assert parade == ["#pig", "#sheep", "#farmer"]


@pytest.mark.parametrize("screen", ["phone-upright", "tablet-upright"])
def test_an_upright_screen_has_a_tall_farm_and_whole_names(board, screen):
    board.open("--text", "--players", "3", "--rules", "race")
    board.type("pig")
    board.type("sheep")
    board.resize(screen)
    board.page.wait_for_function("() => scene.viewBox.baseVal.height > 1000")
    assert board.page.locator("#walking-pig use").first.bounding_box()["width"] > 48
    assert not any(which_are_cut_off(board, ".name, .label"))


@pytest.mark.parametrize("situation", ["players", "wooden die", "again"])
def test_at_every_size_the_buttons_are_large_and_the_question_is_in_view(board, situation):
    board.reach(situation)
    board.type("what are the rules")
    for screen, (width, height) in SIZES.items():
        board.resize(screen)
        buttons = [button.bounding_box() for button in board.answers.all()]
        question = board.page.locator("#asked").bounding_box()
        for box in buttons:
            assert min(box["width"], box["height"]) >= SMALLEST_BUTTON_PX, screen
        for box in (*buttons, question):
            assert box["x"] + box["width"] <= width, screen
            assert 0 < box["y"] + box["height"] <= height, screen


def test_a_long_text_starts_at_its_top(board):
    board.reach("wooden die")
    board.type("what are the rules")
    board.page.evaluate("remarks.scrollTop = 30")
    assert board.page.evaluate("remarks.scrollTop") > 0
    board.type("repeat")
    assert board.page.evaluate("remarks.scrollTop") == 0


def test_a_name_shows_as_text_and_a_long_one_squeezes_nobody(board):
    board.resize("laptop")
    longest_name = "W" * 40
    board.open("--text", "--players", f"<b>Zoë,{longest_name},Tom")
    board.tap("<b>Zoë")
    assert board.current_child == "<b>Zoë"
    assert board.page.locator("b").count() == 0
    assert which_are_cut_off(board, ".name") == [False, True, False]


def test_the_page_survives_a_reload_and_a_restart_and_keeps_the_focus(board):
    board.open("--text", "--die", "real", "--players", "1")
    board.tap("Pig")
    board.page.reload()
    board.catch_up()
    assert "the pig is on step 1" in board.path_description

    board.button("Pig").focus()
    board.game.kill()
    how_to_restart = f"run: {sys.executable} -m offline_voice play --board --port {board.port}"
    board.page.get_by_text(how_to_restart).wait_for()
    assert board.focused_id == "answers"

    board.start_game("--text")
    board.tap("Play on")
    board.tap("Pig")
    assert "the pig is on step 2" in board.path_description


def test_the_keyboard_focus_follows_the_question(board):
    board.open("--text")
    board.button("1 child").focus()
    for next_question in ("roll", "figure"):
        board.wait_until_bright()
        board.page.keyboard.press("Enter")
        assert board.next_reply()["asking"] == next_question
    assert board.page.evaluate("document.activeElement.dataset.offer") == "farmer"


def test_a_key_after_a_click_on_the_text_moves_nothing(board):
    board.reach("wooden die")
    board.wait_until_bright()
    board.page.locator("#remarks").click()
    board.page.wait_for_timeout(1100)  # The click's burst is over by then.
    board.page.keyboard.press("Space")
    assert board.replies_so_far() == []


def test_a_tap_that_fails_is_named(board):
    board.reach("roll")
    spot = board.ready_spot()
    board.page.route("**/tap", lambda route: route.abort())
    board.poke(spot)
    board.page.get_by_role("alert").filter(has_text="didn't reach the game").wait_for()


def test_a_tablet_that_loses_the_network_is_not_told_that_the_game_has_stopped(board, browser):
    def fetch_over_loopback(route):
        served = requests.get(route.request.url.replace("tablet.test", "127.0.0.1"))
        route.fulfill(body=served.content, content_type=served.headers["Content-Type"])

    board.start_game("--text")
    with browser.new_page() as tablet:
        tablet.route("**/*", fetch_over_loopback)
        tablet.route("**/state*", lambda route: route.abort())
        tablet.goto(board.link.replace("127.0.0.1", "tablet.test"))
        tablet.get_by_text("Check its Wi-Fi").wait_for()


def test_a_browser_that_cannot_run_the_scripts_is_told_so(board):
    board.start_game("--text")
    board.page.route("**/board.js", lambda route: route.abort())
    board.page.goto(board.link)
    board.page.get_by_text("too old").wait_for()


def test_it_asks_to_keep_the_screen_awake(board):
    board.page.add_init_script("navigator.wakeLock.request = async (kind) => (window.held = kind)")
    board.open("--text")
    assert board.page.evaluate("held") == "screen"


def test_turning_the_screen_keeps_the_farm_of_a_game_that_has_stopped(board):
    board.reach("drive")
    board.game.kill()
    board.page.get_by_text("has stopped").wait_for()
    before = board.path_description
    wide_farm = board.page.locator("#scene").element_handle()
    board.resize("phone-upright")
    wide_farm.wait_for_element_state("hidden")
    assert board.path_description == before
