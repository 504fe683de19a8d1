import shutil

import pytest

from offline_voice.board.server import TAPPABLE
from skill.command import SLOTS
from tests.support.command import free_port

pytestmark = pytest.mark.browser

NO_NETWORK = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
LABELS = {"farmer": "Farmer Tim", "sheep": "Sheep", "pig": "Pig"}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=NO_NETWORK)


class Family:
    def __init__(self, page, start):
        self.page, self._start, self.port = page, start, free_port()

    def run(self, *options):
        self.game = self._start(
            "play", "--json", "--board", "--port", self.port, "--seed", 1, *options
        )
        self.reply = self.game.reply()

    def open(self, *options):
        self.run(*options)
        self.page.goto(f"http://127.0.0.1:{self.port}/")
        self.catch_up()

    def catch_up(self):
        self.page.get_by_role("status").filter(has_text=self.reply["say"]).wait_for()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, target):
        (self.button(target) if isinstance(target, str) else target).tap()
        return self.next_reply()

    def type(self, words):
        self.game.send(words)
        return self.next_reply()

    def next_reply(self):
        self.reply = self.game.reply()
        self.catch_up()
        return self.reply

    def await_ready(self):
        self.page.locator('#answers [aria-disabled="false"]').first.wait_for()

    @property
    def path(self):
        return self.page.locator("#scene").get_attribute("aria-label")


@pytest.fixture
def family(browser, start):
    page = browser.new_page(viewport={"width": 800, "height": 480}, has_touch=True)
    errors, addresses = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: addresses.append(request.url))
    family = Family(page, start)
    yield family
    page.close()
    assert errors == []
    assert all(url.startswith(f"http://127.0.0.1:{family.port}/") for url in addresses)


def test_a_whole_game_by_taps_on_a_computer_with_no_microphone(family):
    family.page.emulate_media(reduced_motion="reduce")  # Or the die is measured in mid-tumble.
    family.open()
    family.game.process.stdin.close()
    family.tap("2 children")
    family.tap("blue driver")
    assert family.page.locator("li[aria-current]").inner_text() == "blue driver"
    while not (game := family.reply["game"])["over"]:
        for button in family.page.locator("#answers button:visible").all():
            box = button.bounding_box()
            assert min(box["width"], box["height"]) >= 64
            assert (box["x"] + box["width"] <= 800, box["y"] + box["height"] <= 480) == (True, True)
        if game["driver"] is not None:
            assert "in the trailer" in family.path
            family.tap("Drive")
            family.tap("Done")
        else:
            family.tap(LABELS[game["die"]] if game["die"] else "Roll the die")
    assert family.path.count("has had a ride") == 3
    assert family.tap("No")["asking"] is None
    assert family.game.process.wait() == 0


def test_a_whole_game_of_taps_on_the_path_mixed_with_words(family):
    family.page.emulate_media(reduced_motion="reduce")
    family.open("--text", "--rules", "race", "--die", "real", "--players", "1")
    family.tap("Sheep")
    for step in range(1, 5):
        family.await_ready()
        family.type("sheep") if step % 2 else family.tap(family.page.locator("#walking-sheep"))
        assert f"the sheep is on step {step}" in family.path
    family.type("it's the sheep")
    family.await_ready()
    assert family.tap(family.page.locator("#rig"))["means"] == "drive"
    assert family.page.evaluate("document.getAnimations().length") == 0
    assert family.type("done")["game"]["winner"] == 0


def test_the_tractor_drives_its_round_with_its_passenger(family):
    family.open("--text", "--die", "real", "--players", "1")
    for words in [*["pig"] * 5, "drive"]:
        family.type(words)
    assert family.page.locator("#passenger").get_attribute("href") == "#pig"
    assert family.page.locator("#rig").evaluate("rig => rig.getAnimations().length") == 1


def test_a_double_tap_counts_once(family):
    family.open("--text", "--die", "real", "--players", "1")
    family.button("Pig").dblclick(delay=40)
    family.next_reply()
    assert family.type("where is the pig")["game"]["positions"]["pig"] == 1


def test_a_name_shows_as_text(family):
    family.open("--text", "--players", "<b>Zoë,Tom")
    family.tap("<b>Zoë")
    assert family.page.locator("li[aria-current]").inner_text() == "<b>Zoë"
    assert family.page.locator("b").count() == 0


def test_the_page_survives_a_reload_and_a_restart(family):
    family.open("--text", "--die", "real", "--players", "1")
    family.tap("Pig")
    family.page.reload()
    family.catch_up()
    assert "the pig is on step 1" in family.path
    family.game.kill()
    family.page.get_by_text("The game has stopped").wait_for()
    family.run("--text")
    family.tap("Yes")
    family.tap("Pig")
    assert "the pig is on step 2" in family.path


def test_undo_and_start_again_are_behind_the_grown_ups_menu(family):
    family.open("--text", "--die", "real", "--players", "1")
    family.tap("Pig")
    assert not family.button("Undo").is_visible()
    family.page.get_by_text("Grown-ups").tap()
    assert family.tap("Undo")["game"]["positions"]["pig"] == 0
    family.page.get_by_text("Grown-ups").tap()
    assert family.tap("Start again")["asking"] == "yes_no"


def test_every_control_says_something_that_the_game_knows(family):
    family.open("--text")
    taps = family.page.locator("[data-tap]").evaluate_all("all => all.map(c => c.dataset.tap)")
    assert len(taps) > 20
    for intent, *slots in map(str.split, taps):
        assert intent in TAPPABLE
        assert all(value in SLOTS[slot] for slot, value in (s.split("=") for s in slots))


def test_the_keyboard_focus_follows_the_question(family):
    family.open("--text")
    family.button("1 child").focus()
    for asking in ("roll", "figure"):
        family.await_ready()
        family.page.keyboard.press("Enter")
        assert family.next_reply()["asking"] == asking
    assert family.page.evaluate("document.activeElement.dataset.tap") == "figure figure=farmer"
