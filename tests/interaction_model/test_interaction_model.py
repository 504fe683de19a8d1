import json
import re
import struct
from collections import Counter

import pytest

from interaction_model import FOLDER, examples, samples, slot_values
from interaction_model.alexa_model import FILE, render
from offline_voice.hearing.grammar import filled
from offline_voice.understanding.matcher import matcher
from offline_voice.understanding.spelling import plain
from skill import offline_wordings
from skill.command import SLOTS, Command
from skill.dialogue.routes import ANSWERS, REQUESTS
from skill.intents import Intent
from skill.questions import BY_NAME

MODEL = json.loads(render())["interactionModel"]["languageModel"]
INTENTS = MODEL["intents"]
WORDINGS = {kind: [said.lower() for said in values] for kind, values in slot_values().items()}
PHRASES = [
    (name, phrase)
    for name, templates in samples().items()
    for sample in templates
    for phrase in filled(sample, WORDINGS)
]


def test_the_model_is_built_from_the_source():
    built = FILE.read_text(encoding="utf-8")
    assert built == render(), "run: python -m interaction_model.build"
    assert MODEL["invocationName"] == "tractor ride"
    assert "peppa" not in built and '"1 step from the tractor"' in built


@pytest.mark.parametrize("intent", INTENTS, ids=lambda intent: intent["name"])
def test_samples_are_what_alexa_accepts(intent):
    slots = {slot["name"]: slot["type"] for slot in intent["slots"]}
    assert set(slots.values()) <= {slot["name"] for slot in MODEL["types"]}
    built_in = intent["name"].startswith("AMAZON.")
    assert not slots if built_in else len(intent["samples"]) >= 3
    for sample in intent["samples"]:
        assert re.fullmatch(r"([a-z'-]+|\{[a-z_]+\})( ([a-z'-]+|\{[a-z_]+\}))*", sample)
        assert set(re.findall(r"\{(\w+)\}", sample)) <= slots.keys()


def test_no_phrase_is_listed_twice():
    counts = Counter(phrase for _, phrase in PHRASES)
    assert [text for text, count in counts.items() if count > 1] == []


def test_every_sample_reaches_its_own_intent():
    def best(phrase):
        return matcher(()).matches(plain(phrase))[0].intent

    assert [(name, phrase) for name, phrase in PHRASES if best(phrase) != name] == []


def test_alexa_gets_each_example_once_and_its_model_is_under_amazons_limit():
    counts = Counter(sample for intent in INTENTS for sample in intent["samples"])
    assert {
        counts[text] for texts in examples().values() for text in texts if "peppa" not in text
    } == {1}
    assert len(render()) < 1_500_000


def test_the_skill_knows_exactly_these_intents_and_slot_values():
    assert samples().keys() == {intent for intent in Intent if not intent.is_event}
    assert examples().keys() <= samples().keys()
    assert all(set(slot_values()[slot].values()) == ids for slot, ids in SLOTS.items())


@pytest.mark.parametrize("question", BY_NAME.values(), ids=BY_NAME)
def test_all_that_a_question_listens_for_or_offers_gets_a_reply(question):
    heard = [Command(intent) for intent in Intent if question[intent].chance]
    for command in map(question.read, [*heard, *question.offers.values()]):
        remark = question[command.intent].remark
        handled = (question, command.intent) in ANSWERS or command.intent in REQUESTS
        assert handled or remark in offline_wordings().wordings


def test_the_built_in_model_knows_every_word(model):
    words = {word for _, phrase in PHRASES for word in phrase.split()}
    assert [word for word in sorted(words) if model.vosk_model_find_word(word) < 0] == []


def test_the_manifest_is_child_directed_and_has_its_icons():
    manifest = json.loads((FOLDER / "skill.json").read_text(encoding="utf-8"))["manifest"]
    privacy = manifest["privacyAndCompliance"]
    assert privacy["isChildDirected"]
    assert not (privacy["usesPersonalInfo"] or privacy["allowsPurchases"] or privacy["containsAds"])
    listings = manifest["publishingInformation"]["locales"]
    for listing in listings.values():
        for example in listing["examplePhrases"][1:]:
            words = plain(re.sub("^Alexa, ask tractor ride( to)?", "", example))
            assert matcher(()).matches(words)
        for key, size in (("smallIconUri", 108), ("largeIconUri", 512)):
            png = (FOLDER / "icons" / listing[key].removeprefix("file://assets/")).read_bytes()
            assert struct.unpack(">II", png[16:24]) == (size, size)
