"""A browser that has opened the board's link stays paired, until the game is forgotten."""

import shutil

import pytest

from tests.conftest import CHROMIUM_OFFLINE
from tests.support.board import BoardPage

pytestmark = pytest.mark.browser


def wait_for_the_unpaired_page(page):
    page.get_by_role("heading", name="This browser is not paired").wait_for()


def test_an_unpaired_browser_is_told_what_to_do(board):
    board.start_game("--text", "--players", "Mia")
    assert board.page.goto(board.address).status == 403
    wait_for_the_unpaired_page(board.page)
    assert "open the link" in board.page.inner_text("body")
    assert "Mia" not in board.page.content()


def test_the_plain_address_works_after_the_game_and_the_browser_have_restarted(
    browser, start, tmp_path
):
    def launch_browser():
        return browser.browser_type.launch_persistent_context(
            tmp_path / "profile", executable_path=shutil.which("chromium"), args=CHROMIUM_OFFLINE
        )

    with launch_browser() as first_browser:
        board = BoardPage(first_browser.new_page(), start)
        board.open("--text", "--players", "Mia")
    board.game.kill()
    board.start_game("--text")

    with launch_browser() as second_browser:
        board.page = second_browser.new_page()
        board.page.goto(board.address)
        board.catch_up()
        assert second_browser.cookies() == []


def test_a_browser_that_allows_no_storage_plays_by_the_link(board):
    board.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('blocked'); }")
    board.reach("roll")
    assert board.tap("Roll the die")["means"] == "roll"


def test_forgetting_in_the_computers_page_keeps_it_paired_and_unpairs_a_closed_one(board, browser):
    board.reach("roll")
    old_link = board.link
    with browser.new_context() as other_browser:
        other_page = other_browser.new_page()
        other_page.goto(old_link)
        other_page.goto("about:blank")

        board.tap_in_menu("Forget our game")
        assert "forgotten" in board.tap_in_menu("Yes")["say"]
        assert board.page.url == board.link != old_link
        assert "Mia" not in board.page.content()

        for bookmark in (board.address, old_link):
            other_page.goto(bookmark, wait_until="networkidle")
            wait_for_the_unpaired_page(other_page)

    for bookmark in (board.address, old_link):
        board.page.goto(bookmark)
        board.catch_up()
    board.wait_until_bright()
    assert board.tap(board.answers.first)["heard"] == ""


def test_the_computers_page_follows_forgetting_after_the_game_has_restarted(board):
    board.reach("clue")
    board.game.kill()
    board.start_game("--text")
    board.catch_up()
    board.type("forget our game")
    board.type("yes")
    assert board.page.url == board.link


def test_a_paired_tablet_outlasts_a_restart_but_not_forgetting(board):
    board.page.route("**/ticket", lambda route: route.abort())  # A tablet gets none.
    board.open("--text", "--lan", "--players", "Mia")
    old_link = board.link
    assert "\u2588" in board.game.stderr  # The terminal's QR code is drawn with these blocks.
    board.open_menu()
    board.page.locator("#code svg").wait_for()
    assert board.page.get_by_role("img", name="QR code").locator("svg").is_visible()
    board.page.keyboard.press("Escape")
    board.tap("Roll the die")

    board.game.kill()
    board.start_game("--text", "--lan")
    board.tap("Play on")

    board.type("forget our game")
    board.game.type("yes")
    wait_for_the_unpaired_page(board.page)
    assert board.link != old_link
    assert "Mia" not in board.page.content()
