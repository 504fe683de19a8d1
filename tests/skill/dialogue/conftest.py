"""Several modules of the dialogue's tests share this fixture."""

import pytest


@pytest.fixture
def mia_and_tom(offline):
    """Mia and Tom play the basic game offline. Mia is about to roll, and will get the sheep."""
    family = offline(names=("Mia", "Tom"), seed=2)
    family.type("Mia")
    return family
