"""This module gives the tests of the offline game a picture board in Chromium."""

import pytest

from tests.support.board import BoardPage


@pytest.fixture
def board(browser, start):
    """Gives a page on a small touch screen. No script may fail, or ask for anything elsewhere."""
    page = browser.new_page(has_touch=True, reduced_motion="reduce")
    script_errors = []
    requested = []
    page.on("pageerror", lambda error: script_errors.append(error))
    page.on("request", lambda request: requested.append(request.url))
    board = BoardPage(page, start)
    board.resize("pi")
    yield board
    page.close()
    assert script_errors == []
    assert [url for url in requested if not url.startswith(board.address)] == []
