"""tests/saved holds saves that earlier releases wrote, with what those releases made of them."""

import json
import time
from pathlib import Path

SAVED = Path(__file__).parents[1] / "saved"
SKILL_SAVES = json.loads((SAVED / "skill-1.json").read_bytes())
HOUR_SECONDS = 3600


def check_opens_whole(household, released):
    """Checks that an Echo, an hour after the save, resumes and undoes as that release did."""
    an_hour_after_the_save = released["attributes"]["spoke_at"] + HOUR_SECONDS
    household.wait(seconds=an_hour_after_the_save - time.time())
    household.launch()
    assert household.game == released["game"]
    household.say("yes")
    assert household.asking == released["asking"]
    for game in released["after each undo"]:
        household.say("undo")
        assert household.game == game
