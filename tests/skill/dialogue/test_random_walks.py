"""Any command, at any moment, in any order."""

import json
import random
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

from game_core.state import flaw
from skill.alexa.ssml import CLIPS
from skill.command import SLOTS, Command, Intent, Via, from_slots
from skill.words import Line, Sound, Words, echo_words, local_words
from tests.support.alexa import Household, intent
from tests.support.family import Family

SPOKEN = [name for name in Intent if not name.is_event]
EVENTS = [Intent.SILENCE, Intent.UNCLEAR, Intent.TABLE_TALK, Intent.TRACTOR_NOISE, Intent.AT_LIMIT]
INSTRUCTION = re.compile(r"(Move|Put|Lay|Add|Park|Stand|Look at|Say|Roll|Tell|Push) ")


def any_slots(rng):
    return {
        slot: rng.choice([*sorted(ids), "?"]) for slot, ids in SLOTS.items() if rng.random() < 0.8
    }


def check_response(family):
    speech = ElementTree.fromstring(family.ssml)
    assert {element.tag for element in speech} <= {"audio", "voice"}
    assert family.ssml.count("<audio") == family.ssml.count('src="soundbank://') <= 5
    assert 0 < len(family.ssml) <= 8000
    assert len(json.dumps([family.response, family.attributes])) < 24_000
    assert not re.search(r"[{}\[\]]|None|hit a bump", family.text)
    if not family.ended:
        reprompt = family.response["reprompt"]["outputSpeech"]["ssml"]
        assert 0 < len("".join(ElementTree.fromstring(reprompt).itertext()).split()) <= 18


@pytest.mark.parametrize("seed", range(9))
def test_no_walk_on_an_echo_breaks_a_limit_or_cannot_be_finished(saves, seed):
    rng = random.Random(seed)
    family = Household.at(saves, ["en-US", "en-GB", "en-AU"][seed % 3], seed)
    family.launch()
    for _ in range(300):
        chance = rng.random()
        if family.ended or chance < 0.02:
            family.time_out(minutes=rng.choice([1, 60]))
            if rng.random() < 0.5:
                family.launch()
            else:
                family.request(intent(rng.choice(SPOKEN), **any_slots(rng)))
        elif chance < 0.45:
            family.play_on()
        elif chance < 0.55:
            family.say("yes")
        else:
            family.request(intent(rng.choice([*SPOKEN, "UnheardOfIntent"]), **any_slots(rng)))
        check_response(family)
    family.launch()
    assert family.finish() or family.game["over"]


def check_reply(reply):
    said = [part.text for part in reply.parts if isinstance(part, Line) and not part.name]
    assert [text for text, count in Counter(said).items() if count > 1] == [], reply.text
    assert len([text for text in said if INSTRUCTION.match(text)]) <= 1, reply.text


def check_step(before, family):
    """Between two states of one game."""
    game, agreed = family.session.state.game, family.reply.understood.intent is Intent.YES
    if game:
        assert flaw(game.rules, game.table) is None
    undoing = family.reply.understood.intent is Intent.UNDO or agreed
    if before and before.begun and not before.over:
        kept = family.session.state.worth_keeping
        assert agreed or kept.game.seed == before.seed, "a game was lost"
        driven_home = sum(kept.game.table.rides) > sum(before.table.rides)
        assert agreed or driven_home or not kept.game.over, "a game ended with no yes"
    if before and game and game.begun and game.seed == before.seed and not undoing:
        assert before.table.driven <= game.table.driven
        assert before.winner in (None, game.winner)


@pytest.mark.parametrize("seed", range(30))
def test_no_walk_makes_an_impossible_table_changes_a_win_or_loses_a_game(saves, seed):
    rng = random.Random(seed)
    names = ("Mia", "Tom", "Ava")[: seed % 4]
    family = Family(saves, seed=seed, names=names, can_hear_noises=seed % 3 == 0)
    family.launch()
    for _ in range(400):
        before, chance = family.session.state.game, rng.random()
        if family.asking is None:
            family.launch()
            continue
        if chance < 0.5:
            family.play_on()
        elif chance < 0.55:
            family.say("yes")
        else:
            family.send(from_slots(rng.choice(SPOKEN + EVENTS), any_slots(rng), rng.choice([*Via])))
        check_reply(family.reply)
        check_step(before, family)
    family.launch()
    assert family.finish() or family.game["over"]


def test_responding_changes_nothing_that_it_is_given(offline):
    family = offline(players=2)
    for _ in range(40):
        state, before = family.session.state, repr(family.session.state)
        family.send(Command(Intent.HELP))
        family.play_on()
        assert repr(state) == before


def test_every_sound_is_known_to_an_echo():
    parts = echo_words("en-GB").every_part()
    assert {part.name for part in parts if isinstance(part, Sound)} == CLIPS.keys()


@pytest.mark.parametrize("variant", ["en-GB", "echo", "tapping"])
def test_a_variant_rewords_only_known_lines_with_the_same_values(variant):
    def values(wordings):
        return set(re.findall(r"\{\w+\}", str(wordings).lower()))

    for key, wordings in Words(variant).wordings.items():
        assert wordings != local_words().wordings[key]
        assert values(wordings) == values(local_words().wordings[key])
