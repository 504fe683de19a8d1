import pytest

from simulation.alexa import SimulatedEcho


@pytest.fixture
def echo(saves):
    """Two children on an Echo, basic rules, and the red driver is about to roll."""
    household = SimulatedEcho.at(saves)
    household.launch()
    household.say("two", "red")
    return household


@pytest.fixture(params=["on an Echo", "offline"])
def opened(request, saves, offline):
    """The same dialogue, reached both ways."""
    if request.param == "offline":
        return offline()
    household = SimulatedEcho.at(saves)
    household.launch()
    return household


@pytest.fixture
def playing(opened):
    opened.say("two", "red")
    return opened


@pytest.fixture
def three(offline):
    """Mia has the pig and is about to roll. Tom has the sheep, and Ava the farmer."""

    def start(rules="own figures"):
        family = offline(names=("Mia", "Tom", "Ava"), fresh=True)
        family.type(rules, *(["pig", "sheep"] if rules != "basic game" else []), "Mia")
        return family

    return start
