"""The Echo Show: what the skill sends it, and that in Amazon's own renderer and linter."""

import json

import pytest
import requests

from simulation.alexa import SimulatedEcho
from simulation.command import free_port, is_open, run, wait_until
from skill.alexa.envelope import invoke
from skill.alexa.handlers import build_skill
from skill.alexa.screen import DOCUMENT
from tests.support.show import NODE, SCREENS, STATES, Show


@pytest.fixture
def family(saves):
    family = SimulatedEcho.at(saves, has_a_screen=True)
    family.launch()
    family.say("two", "red", "use the wooden dice")
    return family


def test_the_timer_stands_between_the_instruction_and_the_question(family):
    assert family.event("pig").endswith("Move the pig one step.")
    assert family.picture["timer"] and family.response.keys() == {"outputSpeech", "directives"}
    assert len(json.dumps([family.response, family.attributes])) < 100_000
    assert family.event("timer").startswith("Pass the dice! Blue driver")
    assert (family.response["shouldEndSession"], family.picture["timer"]) == (False, False)


def test_a_slow_familys_long_wait_begins_in_the_speech(family):
    family.say(*["we need more time"] * 3)
    for _ in range(2):
        family.event("pig")
        family.wait(seconds=100)
    assert "<break" in family.ssml and "Pass" not in family.text


@pytest.mark.parametrize("session", ["before", "after", "none"])
@pytest.mark.parametrize("seconds", [0, 60])
def test_a_second_tap_on_the_same_picture_does_nothing(family, session, seconds):
    token, before = family.directive["token"], family.attributes
    family.event("pig")
    family.wait(seconds=seconds)
    family.attributes = {"before": before, "after": family.attributes, "none": None}[session]
    said = family.event("sheep", token)
    assert family.positions == {"farmer": 0, "sheep": 0, "pig": 1}
    assert ("Move the pig" in said) == (seconds == 0)
    family.event("sheep")
    assert family.positions["sheep"] == 1


@pytest.mark.parametrize("arguments", [[], ["forget"], [{"a": 1}], None])
def test_an_event_that_the_document_never_sends_does_nothing(family, arguments):
    event = {"token": family.directive["token"], "arguments": arguments}
    assert family.request({"type": "Alexa.Presentation.APL.UserEvent", **event}).endswith("?")
    assert (family.asking, any(family.positions.values())) == ("figure", False)


@pytest.mark.node
def test_the_document_is_built_from_the_boards_art_and_passes_amazons_linter():
    from assets.echo_show import render

    text = DOCUMENT.read_text(encoding="utf-8")
    assert text == render(), "run: python -m assets.echo_show"
    assert "http" not in text and "import" not in json.loads(text)
    assert json.loads(run(DOCUMENT, command=("node", NODE / "lint.js")).stdout) == []


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(has_touch=True), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def show(page, saves):
    return Show(lambda event: invoke(build_skill(saves, 1), event), page)


@pytest.mark.browser
@pytest.mark.parametrize(("rules", "screen"), [("basic game", "small"), ("race", "round")])
def test_a_whole_game_by_taps_against_the_real_server(start, page, rules, screen):
    port = free_port()
    start("serve", "--no-verify", "--port", port)
    wait_until(lambda: is_open(port))
    show = Show(lambda e: requests.post(f"http://127.0.0.1:{port}", json=e).json(), page, screen)
    show.launch()
    show.say(rules)
    show.draw()
    for _ in range(400):
        show.settle()
        offers, rolled = show.picture["offers"], show.game and show.game["die"]
        show.touch(show.buttons[offers.index(rolled) if rolled else -1 if "again" in offers else 0])
        over = show.game and show.game["over"]
        show.pass_on()
        if show.ended:
            break
    assert over and show.ended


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
    assert (show.buttons, show.sent()) == ([], [])
    show.let_pass(show.picture["wait"] / 1000)
    assert show.sent() == [["timer"]]


@pytest.mark.browser
@pytest.mark.parametrize("state", STATES)
def test_every_offer_is_large_and_on_every_screen_but_a_television(show, state):
    show.reach(state)
    for show.screen, (width, height) in SCREENS.items():
        show.draw()
        show.let_pass(2)
        assert len(show.buttons) == len(show.picture["offers"]) * (show.screen != "television")
        for box in show.buttons:
            xs, ys = (box["x"], box["x"] + box["width"]), (box["y"], box["y"] + box["height"])
            assert box["width"] > 100 and 0 <= xs[0] < xs[1] <= width and ys[1] <= height
            corners = [abs(complex(x - width / 2, y - height / 2)) for x in xs for y in ys]
            assert show.screen != "round" or max(corners) <= width / 2


def test_a_timer_that_was_under_way_does_not_undo_a_pause(family):
    family.event("pig")
    token, attributes = family.directive["token"], family.attributes
    family.say("pause")
    family.attributes = attributes
    family.event("timer", token)
    assert family.ended
