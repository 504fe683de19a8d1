"""These fixtures give a simulated family that is at some point of a game."""

import pytest

from simulation.alexa import SimulatedEcho


@pytest.fixture
def echo(saves):
    """Two children play the basic game on an Echo, and the red driver is about to roll."""
    family = SimulatedEcho.at(saves)
    family.launch()
    family.say("two", "red")
    return family


@pytest.fixture(params=["on an Echo", "offline"])
def opened(request, saves, offline):
    """A new family has just opened the game. The test runs twice: on an Echo, and offline."""
    if request.param == "offline":
        return offline()
    family = SimulatedEcho.at(saves)
    family.launch()
    return family


@pytest.fixture
def playing(opened):
    """Two children play the basic game, and the red driver is about to roll.

    The test runs twice: on an Echo, and offline.
    """
    opened.say("two", "red")
    return opened


@pytest.fixture
def start_with_three_children(offline):
    """Returns a function that starts an offline game for three children, with Mia about to roll.

    If the rules give each child a figure, Mia has the pig, Tom the sheep, and Ava the farmer.
    """

    def start(rules="own figures"):
        family = offline(names=("Mia", "Tom", "Ava"), fresh=True)
        family.type(rules)
        if rules != "basic game":
            family.type("pig", "sheep")
        family.type("Mia")
        return family

    return start
