import pytest

from tests.support.alexa import Household


@pytest.fixture
def opened(saves):
    """Opens the skill with the given options."""

    def launch(**options):
        household = Household.at(saves, **options)
        household.launch()
        return household

    return launch


@pytest.fixture
def playing(opened):
    """Two children on an Echo, basic rules, and the red driver is about to roll."""
    household = opened()
    household.say("two", "red")
    return household
