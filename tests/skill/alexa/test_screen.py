"""These tests check what the skill sends an Echo Show, also in Amazon's renderer and linter."""

import itertools
import json
import math

import pytest
import requests

from simulation.alexa import SimulatedEcho
from simulation.command import free_port, is_open, run, wait_until
from skill.alexa.envelope import invoke
from skill.alexa.handlers import build_skill
from skill.alexa.screen import DOCUMENT
from tests.support.show import NODE, SCREENS, STATES, SimulatedEchoShow

MOST_RESPONSE_BYTES = 100_000
MOST_TAPS_IN_A_GAME = 400
NARROWEST_BUTTON_PIXELS = 100


@pytest.fixture
def family(saves):
    """Gives two children at an Echo Show, where the red driver is about to roll the wooden die."""
    family = SimulatedEcho.at(saves, has_a_screen=True)
    family.launch()
    family.say("two", "red", "use the wooden dice")
    return family


def test_the_timer_stands_between_the_instruction_and_the_question(family):
    assert family.event("pig").endswith("Move the pig one step.")
    assert family.picture["timer"]
    assert family.response.keys() == {"outputSpeech", "directives"}
    assert len(json.dumps([family.response, family.attributes])) < MOST_RESPONSE_BYTES

    assert family.event("timer").startswith("Pass the dice! Blue driver")
    assert family.response["shouldEndSession"] is False
    assert family.picture["timer"] is False


def test_a_slow_familys_long_wait_begins_in_the_speech(family):
    for _ in range(3):
        family.say("we need more time")
    for _ in range(2):
        family.event("pig")
        family.wait(seconds=100)
    assert "<break" in family.ssml
    assert "Pass" not in family.text


@pytest.mark.parametrize("session", ["before", "after", "none"])
@pytest.mark.parametrize("seconds", [0, 60])
def test_a_second_tap_on_the_same_picture_does_nothing(family, session, seconds):
    token = family.directive["token"]
    attributes_before = family.attributes
    family.event("pig")
    family.wait(seconds=seconds)

    # The second tap may come with the session as it was before the first or after it, or with none.
    sessions = {"before": attributes_before, "after": family.attributes, "none": None}
    family.attributes = sessions[session]
    said = family.event("sheep", token)
    assert family.positions == {"farmer": 0, "sheep": 0, "pig": 1}
    repeats_the_instruction = "Move the pig" in said
    assert repeats_the_instruction == (seconds == 0)

    family.event("sheep")
    assert family.positions["sheep"] == 1


@pytest.mark.parametrize("arguments", [[], ["forget"], [{"a": 1}], None])
def test_an_event_that_the_document_never_sends_does_nothing(family, arguments):
    event = {
        "type": "Alexa.Presentation.APL.UserEvent",
        "token": family.directive["token"],
        "arguments": arguments,
    }
    assert family.request(event).endswith("?")
    assert family.asking == "figure"
    assert not any(family.positions.values())


def test_a_timer_that_was_under_way_does_not_undo_a_pause(family):
    family.event("pig")
    token = family.directive["token"]
    attributes_before_the_pause = family.attributes
    family.say("pause")
    family.attributes = attributes_before_the_pause
    family.event("timer", token)
    assert family.ended


@pytest.mark.node
def test_the_document_is_built_from_the_boards_art_and_passes_amazons_linter():
    from assets.echo_show import render

    text = DOCUMENT.read_text(encoding="utf-8")
    assert text == render(), "run: python -m assets.echo_show"
    assert "http" not in text
    assert "import" not in json.loads(text)

    linted = run(DOCUMENT, command=("node", NODE / "lint.js"))
    assert json.loads(linted.stdout) == []


@pytest.fixture
def page(browser):
    """Gives a page with a touch screen. An error in its scripts fails the test."""
    page = browser.new_page(has_touch=True)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def show(page, saves):
    return SimulatedEchoShow(lambda event: invoke(build_skill(saves, 1), event), page)


def button_to_tap(show):
    """Returns the button for the rolled figure, or for not playing again, or else the first."""
    offers = show.picture["offers"]
    rolled = show.game and show.game["die"]
    if rolled:
        return show.buttons[offers.index(rolled)]
    if "again" in offers:
        return show.buttons[-1]
    return show.buttons[0]


@pytest.mark.browser
@pytest.mark.parametrize(("rules", "screen"), [("basic game", "small"), ("race", "round")])
def test_a_whole_game_by_taps_against_the_real_server(start, page, rules, screen):
    port = free_port()
    start("serve", "--no-verify", "--port", port)
    wait_until(lambda: is_open(port))

    def post(envelope):
        return requests.post(f"http://127.0.0.1:{port}", json=envelope).json()

    show = SimulatedEchoShow(post, page, screen)
    show.launch()
    show.say(rules)
    show.draw()
    for _ in range(MOST_TAPS_IN_A_GAME):
        show.settle()
        show.touch(button_to_tap(show))
        had_finished = show.has_finished
        show.pass_on()
        if show.ended:
            break
    assert had_finished
    assert show.ended


@pytest.mark.browser
def test_a_burst_counts_once_and_nothing_is_live_under_the_finger(show):
    show.reach("roll")
    [die] = show.buttons
    for _ in range(3):
        show.touch(die)
    show.pass_on()

    show.touch(die)
    assert show.sent() == []

    show.settle()
    show.touch(show.buttons[-1])
    assert show.sent() == [["pig"]]


@pytest.mark.browser
def test_touching_the_farm_does_not_cancel_the_timer(show):
    show.reach("clue")
    show.say(show.game["die"])
    show.draw()
    for x in range(100, 900, 100):
        show.touch({"x": x, "y": 150, "width": 0, "height": 0})
    assert show.buttons == []
    assert show.sent() == []

    show.let_pass(show.picture["wait"] / 1000)
    assert show.sent() == [["timer"]]


def check_is_large_and_in_view(box, screen):
    width, height = SCREENS[screen]
    left = box["x"]
    right = left + box["width"]
    top = box["y"]
    bottom = top + box["height"]
    assert box["width"] > NARROWEST_BUTTON_PIXELS
    assert 0 <= left < right <= width
    assert bottom <= height
    if screen == "round":
        centre = (width / 2, height / 2)
        for corner in itertools.product((left, right), (top, bottom)):
            assert math.dist(corner, centre) <= width / 2


@pytest.mark.browser
@pytest.mark.parametrize("state", STATES)
def test_every_offer_is_large_and_on_every_screen_but_a_television(show, state):
    show.reach(state)
    for screen in SCREENS:
        show.screen = screen
        show.draw()
        show.let_pass(seconds=2)
        buttons_expected = 0 if screen == "television" else len(show.picture["offers"])
        assert len(show.buttons) == buttons_expected
        for box in show.buttons:
            check_is_large_and_in_view(box, screen)
