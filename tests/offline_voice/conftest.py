import shutil

import pytest

from tests.support.board import Board

NO_NETWORK = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=NO_NETWORK)


@pytest.fixture
def board(browser, start):
    size = {"width": 800, "height": 480}
    page = browser.new_page(viewport=size, has_touch=True, reduced_motion="reduce")
    errors, addresses = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: addresses.append(request.url))
    board = Board(page, start)
    yield board
    page.close()
    assert errors == []
    assert all(url.startswith(f"http://127.0.0.1:{board.port}/") for url in addresses)
