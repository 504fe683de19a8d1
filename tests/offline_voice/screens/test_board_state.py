"""The board publishes the state for the page, and takes only the taps that fit it."""

import pytest

from offline_voice.screens.board.board import Board
from offline_voice.table.inputs import Inputs
from offline_voice.table.view import AudioStatus, Exchange
from skill import Intent


@pytest.fixture
def inputs():
    return Inputs()


@pytest.fixture
def moving(offline, inputs):
    """Gives a board on which the first of two children is moving the pig, by the wooden die."""
    board = Board(inputs)
    family = offline()
    family.say("two", "red", "use our own die")
    board.show(Exchange(None, family.reply))
    family.say("pig")
    board.show_audio_status(AudioStatus.HANDS)
    board.show(Exchange("pig", family.reply))
    return board


def test_while_hands_move_nothing_is_offered_and_the_turn_stays_with_the_mover(moving):
    state = moving.state_after("")
    assert state["offers"] == []
    assert state["asked"] == ""
    assert not state["throwing"]
    assert state["current"] == 0
    assert state["addressed"] == 0


def test_a_tap_that_arrives_while_hands_move_does_not_count(moving, inputs):
    step = moving.state_after("")["step"]
    assert not moving.tap(step, "pig")
    assert inputs.empty()


def test_once_the_hands_have_finished_the_next_child_is_offered_the_buttons(moving, inputs):
    moving.show_audio_status(AudioStatus.SPEAKING)
    state = moving.state_after("")
    assert state["offers"] == ["farmer", "sheep", "pig"]
    assert state["asked"] != ""
    assert state["throwing"]
    assert state["current"] == 1
    assert moving.tap(state["step"], "pig")
    assert inputs.get_nowait().command.intent is Intent.FIGURE


def test_the_same_problem_is_shown_anew_each_time(offline, inputs):
    board = Board(inputs)
    board.show(Exchange(None, offline().reply))
    board.show_problem("Too late.")
    first = board.state_after("")
    board.show_problem("Too late.")
    second = board.state_after("")
    assert second["since"] != first["since"]
