import pytest

from tests.support.board import BoardPage


@pytest.fixture
def board(browser, start):
    size = {"width": 800, "height": 480}
    page = browser.new_page(viewport=size, has_touch=True, reduced_motion="reduce")
    errors, addresses = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: addresses.append(request.url))
    board = BoardPage(page, start)
    yield board
    page.close()
    assert errors == []
    assert all(url.startswith(f"http://127.0.0.1:{board.port}/") for url in addresses)
