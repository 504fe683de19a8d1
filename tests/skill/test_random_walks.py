"""Any intent, at any moment, in any order."""

import json
import random
import re
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest

import skill
from offline_voice.matcher import phrases
from offline_voice.speaking.sounds import RECIPES
from skill.dialogue.routes import HANDLERS
from skill.options import LocalIntent
from tests.support.alexa import Household, intent

MEANINGS = {(p.meaning.intent, p.meaning.slot, p.meaning.value) for p in phrases()}
REQUESTS = sorted(
    {
        *MEANINGS,
        *((name, None, None) for name in [*HANDLERS, "UnheardOfIntent"]),
        *((name, slot, "?") for name, slot, _ in MEANINGS if slot),
        (LocalIntent.TRACTOR_NOISE, "score", "250"),
    },
    key=repr,
)
LOCALES = {
    path.stem: tomllib.loads(path.read_text(encoding="utf-8"))
    for path in Path(skill.__file__).with_name("locales").glob("*.toml")
}


def check_response(family):
    speech = ElementTree.fromstring(family.ssml)
    assert {element.tag for element in speech} <= {"audio"}
    assert len(speech) <= 5
    assert 0 < len(family.ssml) <= 8000
    assert len(json.dumps([family.response, family.attributes])) < 24_000
    assert not re.search(r"[{}\[\]]|None|hit a bump", family.text)
    if not family.ended:
        reprompt = family.response["reprompt"]["outputSpeech"]["ssml"]
        question = "".join(ElementTree.fromstring(reprompt).itertext()).split()
        assert 0 < len(question) <= 14
        assert family.text.endswith(" ".join(question))


@pytest.mark.parametrize("seed", range(24))
def test_no_walk_crashes_or_ends_anywhere_that_a_game_cannot_be_finished_from(saves, seed):
    rng = random.Random(seed)
    local = seed % 2 == 0
    locale = rng.choice([*LOCALES, "en-AU"])
    family = Household.at(saves, locale, seed=seed, local=local, can_hear_noises=seed % 4 == 0)
    family.launch()
    for _ in range(400):
        chance = rng.random()
        if family.ended or chance < 0.02:
            family.time_out(minutes=rng.choice([1, 60]))
            if rng.random() < 0.5:
                family.launch()
            else:
                family.request(intent(*rng.choice(REQUESTS)))
        elif chance < 0.45:
            family.play_on()
        elif chance < 0.55:
            family.say("let's play" if family.asking == "paused" else "yes")
        else:
            family.request(intent(*rng.choice(REQUESTS), typed=rng.random() < 0.2))
        check_response(family)
        if not local:
            assert family.ssml.count("<audio") == family.ssml.count('src="soundbank://')

    family.launch()
    for _ in range(400):
        if family.game and family.game["over"]:
            return
        family.play_on()
        check_response(family)
    pytest.fail(f"stuck at: {family.text}")


@pytest.mark.parametrize("locale", LOCALES)
def test_every_wording_has_known_sounds_and_placeholders(locale):
    def wordings(lines):
        return " ".join([lines] if isinstance(lines, str) else lines)

    for key, lines in LOCALES[locale].items():
        assert set(re.findall(r"\[(\w+?)\d?\]", wordings(lines))) <= RECIPES.keys()
        allowed = re.findall(r"\{\w+\}", wordings(LOCALES["en-US"][key]).lower())
        assert set(re.findall(r"\{\w+\}", wordings(lines).lower())) <= set(allowed)
