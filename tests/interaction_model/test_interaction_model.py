"""The phrases suit Alexa, the offline game and the dialogue, and the manifest suits children."""

import json
import re
import struct
from collections import Counter

import pytest

from interaction_model import FOLDER, examples, intents_module, samples, slot_values
from interaction_model.alexa_model import FILE, render
from offline_voice.hearing.grammar import filled
from offline_voice.understanding.matcher import matcher
from offline_voice.understanding.spelling import normalise
from skill import offline_wordings
from skill.command import SLOTS, Command
from skill.dialogue.routes import ANSWERS, REQUESTS
from skill.intents import Intent
from skill.questions import BY_NAME

ALEXA_MODEL = json.loads(render())["interactionModel"]["languageModel"]
MOST_MODEL_BYTES = 1_500_000  # Amazon sets this limit.
WORD_OR_SLOT = r"([a-z'-]+|\{[a-z_]+\})"


def every_phrase():
    """Each sample with its slots filled in every way, as pairs of an intent's name and a phrase."""
    slot_words = {
        slot: [words.lower() for words in values] for slot, values in slot_values().items()
    }
    return [
        (name, phrase)
        for name, its_samples in samples().items()
        for sample in its_samples
        for phrase in filled(sample, slot_words)
    ]


PHRASES = every_phrase()


def test_alexas_model_is_built_from_the_source():
    built = FILE.read_text(encoding="utf-8")
    assert built == render(), "run: python -m interaction_model.build"
    assert ALEXA_MODEL["invocationName"] == "tractor ride"
    assert "peppa" not in built
    assert '"1 step from the tractor"' in built


@pytest.mark.parametrize("intent", ALEXA_MODEL["intents"], ids=lambda intent: intent["name"])
def test_samples_are_what_alexa_accepts(intent):
    type_by_slot = {slot["name"]: slot["type"] for slot in intent["slots"]}
    defined_types = {slot_type["name"] for slot_type in ALEXA_MODEL["types"]}
    assert set(type_by_slot.values()) <= defined_types

    is_built_in = intent["name"].startswith("AMAZON.")
    if is_built_in:
        assert not type_by_slot
    else:
        assert len(intent["samples"]) >= 3

    for sample in intent["samples"]:
        assert re.fullmatch(f"{WORD_OR_SLOT}( {WORD_OR_SLOT})*", sample)
        slots_used = set(re.findall(r"\{(\w+)\}", sample))
        assert slots_used <= type_by_slot.keys()


def test_no_phrase_is_listed_twice():
    counts = Counter(phrase for _, phrase in PHRASES)
    repeated = [phrase for phrase, count in counts.items() if count > 1]
    assert repeated == []


def test_every_sample_reaches_its_own_intent():
    def best_intent(phrase):
        return matcher(()).matches(normalise(phrase))[0].intent

    misread = [(name, phrase) for name, phrase in PHRASES if best_intent(phrase) != name]
    assert misread == []


def test_alexa_gets_each_example_once_and_its_model_is_under_amazons_limit():
    counts = Counter(sample for intent in ALEXA_MODEL["intents"] for sample in intent["samples"])
    for_alexa = [text for texts in examples().values() for text in texts if "peppa" not in text]
    assert for_alexa
    for text in for_alexa:
        assert counts[text] == 1, text
    assert len(render()) < MOST_MODEL_BYTES


def test_the_skill_knows_exactly_these_intents_and_slot_values():
    spoken_intents = {intent for intent in Intent if not intent.is_event}
    assert samples().keys() == spoken_intents
    assert examples().keys() <= samples().keys()
    for slot, ids in SLOTS.items():
        assert set(slot_values()[slot].values()) == ids, slot


@pytest.mark.parametrize("question", BY_NAME.values(), ids=BY_NAME)
def test_all_that_a_question_listens_for_or_offers_gets_a_reply(question):
    listened_for = [Command(intent) for intent in Intent if question[intent].chance]
    for command in [*listened_for, *question.offers.values()]:
        meant = question.read(command).intent
        has_a_handler = (question, meant) in ANSWERS or meant in REQUESTS
        has_a_remark = question[meant].remark in offline_wordings().by_key
        assert has_a_handler or has_a_remark, meant


def test_the_built_in_speech_model_knows_every_word(model):
    words = {word for _, phrase in PHRASES for word in phrase.split()}
    unknown = [word for word in sorted(words) if model.vosk_model_find_word(word) < 0]
    assert unknown == [], "see docs/model.md#new-words"


def png_size(file):
    """The width and the height in pixels, from the PNG's header."""
    return struct.unpack(">II", file.read_bytes()[16:24])


def test_the_manifest_is_child_directed_and_has_working_examples_and_its_icons():
    manifest = json.loads((FOLDER / "skill.json").read_text(encoding="utf-8"))["manifest"]
    privacy = manifest["privacyAndCompliance"]
    assert privacy["isChildDirected"]
    assert not privacy["usesPersonalInfo"]
    assert not privacy["allowsPurchases"]
    assert not privacy["containsAds"]

    for listing in manifest["publishingInformation"]["locales"].values():
        _opening, *requests = listing["examplePhrases"]
        for request in requests:
            words = normalise(re.sub("^Alexa, ask tractor ride( to)?", "", request))
            assert matcher(()).matches(words)
        for key, pixels in (("smallIconUri", 108), ("largeIconUri", 512)):
            icon = FOLDER / "icons" / listing[key].removeprefix("file://assets/")
            assert png_size(icon) == (pixels, pixels)


def test_the_skills_intents_are_built_from_the_source():
    built = intents_module.FILE.read_text(encoding="utf-8")
    assert built == intents_module.render(), "run: python -m interaction_model.build"
