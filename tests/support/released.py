"""Saves that earlier releases wrote, with what those releases then made of them."""

import json
import time
from pathlib import Path

SAVED = Path(__file__).parents[1] / "saved"
SKILL_SAVES = json.loads((SAVED / "skill-1.json").read_bytes())


def check_opens_whole(household, released):
    household.wait(seconds=released["attributes"]["spoke_at"] - time.time() + 3600)
    household.launch()
    assert household.game == released["game"]
    household.say("yes")
    assert household.asking == released["asking"]
    for game in released["after each undo"]:
        household.say("undo")
        assert household.game == game
