import json
import re
import struct
from collections import Counter

import pytest

from interaction_model import FOLDER, LOCALES, language_model
from interaction_model.build import render
from offline_voice.matcher import matcher, phrases
from skill.dialogue.routes import HANDLERS
from skill.options import LocalIntent

INTENTS = language_model()["intents"]


@pytest.mark.parametrize("locale", LOCALES)
def test_each_locale_is_built_from_the_source(locale):
    built = (FOLDER / f"{locale}.json").read_text(encoding="utf-8")
    assert built == render(), "run: python -m interaction_model.build"
    assert language_model(locale)["invocationName"] == "tractor ride"


@pytest.mark.parametrize("intent", INTENTS, ids=lambda intent: intent["name"])
def test_samples_are_what_alexa_accepts(intent):
    slots = {slot["name"]: slot["type"] for slot in intent["slots"]}
    assert set(slots.values()) <= {slot["name"] for slot in language_model()["types"]}
    built_in = intent["name"].startswith("AMAZON.")
    assert not slots if built_in else len(intent["samples"]) >= 3
    for sample in intent["samples"]:
        assert re.fullmatch(r"([a-z'-]+|\{[a-z]+\})( ([a-z'-]+|\{[a-z]+\}))*", sample)
        assert set(re.findall(r"\{(\w+)\}", sample)) <= slots.keys()
        assert sample.count("{") <= 1  # The offline matcher fills one slot.


def test_no_phrase_is_listed_twice():
    counts = Counter(phrase.text for phrase in phrases())
    assert [text for text, count in counts.items() if count > 1] == []


def test_every_sample_reaches_its_own_intent():
    assert [p.text for p in phrases() if matcher().match(p.text) != p.meaning] == []


def test_the_skill_handles_exactly_these_intents_and_the_local_ones():
    names = {intent["name"] for intent in INTENTS}
    assert names == HANDLERS.keys() - set(LocalIntent)
    assert names >= {"AMAZON.StopIntent", "AMAZON.CancelIntent", "AMAZON.HelpIntent"}


def test_the_built_in_model_knows_every_word(model):
    words = {word for phrase in phrases() for word in phrase.text.split()}
    assert [word for word in sorted(words) if model.vosk_model_find_word(word) < 0] == []


def test_the_manifest_is_child_directed_and_has_its_icons():
    manifest = json.loads((FOLDER / "skill.json").read_text(encoding="utf-8"))["manifest"]
    privacy = manifest["privacyAndCompliance"]
    assert privacy["isChildDirected"]
    assert not (privacy["usesPersonalInfo"] or privacy["allowsPurchases"] or privacy["containsAds"])
    listings = manifest["publishingInformation"]["locales"]
    assert tuple(listings) == LOCALES
    for listing in listings.values():
        for example in listing["examplePhrases"][1:]:
            assert matcher().match(re.sub("^Alexa, ask tractor ride( to)?", "", example))
        for key, size in (("smallIconUri", 108), ("largeIconUri", 512)):
            png = (FOLDER / "icons" / listing[key].removeprefix("file://assets/")).read_bytes()
            assert struct.unpack(">II", png[16:24]) == (size, size)
