"""Any command, at any moment, in any order."""

import itertools
import json
import random
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

from assets.lines import every_part
from benchmarks.echo import seconds
from game_core.state import flaw
from simulation.alexa import SimulatedEcho, intent
from simulation.family import SimulatedFamily
from simulation.wooden_table import WoodenTable
from skill import questions
from skill.alexa.ssml import CLIPS
from skill.command import SLOTS, Command, Via, from_slots
from skill.intents import Intent
from skill.wordings import Line, Role, Sound, Wordings, echo_wordings, offline_wordings

SEEDS = 30
SPOKEN = [name for name in Intent if not name.is_event]
EVENTS = [Intent.SILENCE, Intent.UNCLEAR, Intent.TABLE_TALK, Intent.TRACTOR_NOISE, Intent.AT_LIMIT]
INSTRUCTION = re.compile(r"(Lay|Add|Park|Stand|Look at|Roll|Tell|Push) ")


def any_slots(rng):
    return {
        slot: rng.choice([*sorted(ids), "?"]) for slot, ids in SLOTS.items() if rng.random() < 0.8
    }


def check_response(family):
    both = family.ssml + family.reprompt
    assert both.count("<audio") == both.count('src="soundbank://') <= 5
    assert not re.search(r"<break[^>]*> <break|[{}\[\]]|None|hit a bump", both)
    assert len(json.dumps([family.response, family.attributes])) < 24_000
    assert "directives" not in family.response
    for ssml, most in [(family.ssml, 240), (family.reprompt, 90)][: 2 - family.ended]:
        speech = ElementTree.fromstring(ssml)
        assert {element.tag for element in speech} <= {"audio", "break", "voice"}
        assert all(0 < int(pause.get("time")[:-2]) <= 10_000 for pause in speech.iter("break"))
        assert len(ssml) <= 8000 and 0 < seconds(ssml) < most
        assert family.ended or ssml.endswith("?</speak>")
    if not family.ended:
        asked = re.split("<break[^>]*>", family.reprompt)[-1]
        assert 0 < len(re.sub("<[^>]*>", "", asked).split()) <= 18


@pytest.mark.parametrize("seed", range(9))
def test_no_walk_on_an_echo_breaks_a_limit_or_cannot_be_finished(saves, seed):
    rng = random.Random(seed)
    family = SimulatedEcho.at(saves, ["en-US", "en-GB", "en-AU"][seed % 3], seed)
    family.launch()
    table = WoodenTable()
    for _ in range(300):
        chance = rng.random()
        if family.ended or chance < 0.02:
            family.time_out(minutes=rng.choice([0, 1, 60]))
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
        table.obey(family.text)
        assert family.ended or table.matches(family.game), family.text
    family.time_out(hours=1)  # Or "last ride" may still hold.
    family.launch()
    assert family.finish() or family.game["over"]


def check_reply(reply):
    """Each order to move a figure gets its tune before anything else is ordered or asked."""
    lines = [part for part in reply.parts if isinstance(part, Line) and not part.name]
    said = Counter((line.speaker, line.text) for line in lines if line.cue.key != "to_check")
    assert [text for text, count in said.items() if count > 1] == [], reply.text
    for part, after in itertools.pairwise((*reply.parts, None)):
        if isinstance(part, Line) and part.text.startswith(
            ("Move ", "Put ", "Grown-ups, please put")
        ):
            assert after and after.cue.role is Role.HANDS and reply.hands, reply.text
    others = [text for _, text in said if INSTRUCTION.match(text)]
    assert len(others) <= 1, reply.text


def check_step(before, family):
    """Between two states. A yes excuses only what its own check had asked."""
    state, meant = family.state, family.reply.understood.intent
    confirmed = meant is Intent.YES and before.question is questions.CHECK
    meant = before.sitting.overlay.command.intent if confirmed else meant
    was, game = before.play.game, state.play.game
    if game:
        assert flaw(game.rules, game.table) is None
    if before.play.worth_keeping and was.table.rolls and not (confirmed and meant is Intent.FORGET):
        kept = [play.game for play in (state.play, state.shelved) if play and play.game]
        assert was.seed in [one.seed for one in kept], "a game was lost"
        if game is None or game.seed != was.seed:
            assert confirmed or was.over or before.question is questions.GO_ON, "left with no yes"
    next_game = meant in (Intent.LAUNCH, Intent.RESUME) and not before.play.unfinished
    next_game |= before.question is questions.GO_ON and meant is Intent.NO  # It has the same seed.
    if was and game and game.seed == was.seed and meant is not Intent.UNDO and not next_game:
        driven_home = sum(game.table.rides) > sum(was.table.rides)
        left = confirmed and meant in (Intent.SIT_OUT, Intent.DRIVER, Intent.NUMBER)
        assert was.over or driven_home or left or not game.over, "a game ended with no yes"
        assert was.table.driven <= game.table.driven
        assert was.winner in (None, game.winner)


def wander(family, rng):
    chance = rng.random()
    if chance < 0.02 or (family.asking is None and chance < 0.4):
        family.launch()
    elif family.asking is None:
        family.say("let's play")
    elif chance < 0.5:
        family.play_on()
    elif chance < 0.6:
        family.say(rng.choice(["yes", "yes", "no"]))
    else:
        family.send(from_slots(rng.choice(SPOKEN + EVENTS), any_slots(rng), rng.choice([*Via])))


def any_family(saves, seed):
    names, noises = ("Mia", "Tom", "Ava")[: seed % 4], seed % 3 == 0
    family = SimulatedFamily(saves, seed=seed, names=names, has_microphone=noises)
    family.launch()
    return family


@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_walk_makes_an_impossible_table_changes_a_win_or_loses_a_game(saves, seed):
    family, rng = any_family(saves, seed), random.Random(seed)
    for _ in range(400):
        before = family.state
        wander(family, rng)
        check_reply(family.reply)
        check_step(before, family)
    family.launch()
    assert family.finish() or family.game["over"]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_table_that_only_obeys_what_is_said_matches_the_game(saves, seed):
    """Every other family is out of the room whenever the game answers a silence."""
    family, rng, table = any_family(saves, seed), random.Random(-seed), WoodenTable()
    for _ in range(400):
        wander(family, rng)
        if seed % 2 and family.reply.understood.intent is Intent.SILENCE:
            continue
        table.obey(family.text)
        assert table.matches(family.game), family.text


def test_responding_changes_nothing_that_it_is_given(offline):
    family = offline(players=2)
    for _ in range(40):
        state, before = family.state, repr(family.state)
        family.send(Command(Intent.HELP))
        family.play_on()
        assert repr(state) == before


def test_every_sound_is_known_to_an_echo():
    parts = every_part(echo_wordings("en-GB"))
    assert {part.name for part in parts if isinstance(part, Sound)} == CLIPS.keys()


@pytest.mark.parametrize("variant", ["en-GB", "echo", "tapping"])
def test_a_variant_rewords_only_known_lines_with_the_same_values(variant):
    def values(wordings):
        return set(re.findall(r"\{\w+\}", str(wordings).lower()))

    for key, wordings in Wordings(variant).wordings.items():
        assert wordings != offline_wordings().wordings[key]
        assert values(wordings) == values(offline_wordings().wordings[key])
