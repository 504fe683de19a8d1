"""These tests give any command at any moment, and check what must hold whatever the order."""

import itertools
import json
import random
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

from assets.lines import every_part
from benchmarks.echo import speaking_seconds
from game_core.state import flaw
from simulation.alexa import SimulatedEcho, intent
from simulation.family import SimulatedFamily
from simulation.wooden_table import WoodenTable
from skill import questions
from skill.alexa.ssml import CLIPS
from skill.command import SLOTS, Command, Via, from_slots
from skill.intents import Intent
from skill.wordings import Line, Role, Sound, Wordings, echo_wordings, offline_wordings

ECHO_WALKS = 9
ECHO_WALK_STEPS = 300
OFFLINE_WALKS = 30
OFFLINE_WALK_STEPS = 400

LOCALES = ["en-US", "en-GB", "en-AU"]
SPOKEN_INTENTS = [name for name in Intent if not name.is_event]
EVENTS = [Intent.SILENCE, Intent.UNCLEAR, Intent.TABLE_TALK, Intent.TRACTOR_NOISE, Intent.AT_LIMIT]

# Amazon sets these limits on a response.
MOST_AUDIO_CLIPS = 5
MOST_RESPONSE_BYTES = 24_000
MOST_SSML_CHARACTERS = 8000
LONGEST_BREAK_MS = 10_000
LONGEST_SPEECH_SECONDS = 240
LONGEST_REPROMPT_SECONDS = 90

MOST_WORDS_IN_A_QUESTION = 18
MOVE_INSTRUCTIONS = ("Move ", "Put ", "Grown-ups, please put")
OTHER_INSTRUCTION = re.compile(r"(Lay|Add|Park|Stand|Look at|Roll|Tell|Push) ")


def random_slots(rng):
    """Fills most of the slots, each with one of its values or with one that it doesn't know."""
    slots = {}
    for slot, values in SLOTS.items():
        if rng.random() < 0.8:
            slots[slot] = rng.choice([*sorted(values), "?"])
    return slots


def send_a_random_intent(echo, names, rng):
    name = rng.choice(names)
    echo.request(intent(name, **random_slots(rng)))


def take_a_random_step_on_an_echo(echo, rng):
    """Opens a new session, plays on, says yes, or sends any intent at all."""
    draw = rng.random()
    if echo.ended or draw < 0.02:
        echo.time_out(minutes=rng.choice([0, 1, 60]))
        if rng.random() < 0.5:
            echo.launch()
        else:
            send_a_random_intent(echo, SPOKEN_INTENTS, rng)
    elif draw < 0.45:
        echo.play_on()
    elif draw < 0.55:
        echo.say("yes")
    else:
        send_a_random_intent(echo, [*SPOKEN_INTENTS, "UnheardOfIntent"], rng)


def check_ssml(ssml, longest_seconds):
    """Checks that an Echo can say this SSML."""
    speech = ElementTree.fromstring(ssml)
    assert {element.tag for element in speech} <= {"audio", "break", "voice"}
    for pause in speech.iter("break"):
        pause_ms = int(pause.get("time").removesuffix("ms"))
        assert 0 < pause_ms <= LONGEST_BREAK_MS
    assert len(ssml) <= MOST_SSML_CHARACTERS
    assert 0 < speaking_seconds(ssml) < longest_seconds


def check_response(echo):
    """Checks that the response is within Amazon's limits, and ends on a short question."""
    all_ssml = echo.ssml + echo.reprompt
    clips = all_ssml.count("<audio")
    assert clips == all_ssml.count('src="soundbank://')
    assert clips <= MOST_AUDIO_CLIPS
    assert not re.search(r"<break[^>]*> <break", all_ssml)
    assert not re.search(r"[{}\[\]]|None", all_ssml), "a placeholder was not filled in"
    assert "hit a bump" not in all_ssml, "the skill raised an exception"
    assert len(json.dumps([echo.response, echo.attributes])) < MOST_RESPONSE_BYTES
    assert "directives" not in echo.response
    check_ssml(echo.ssml, LONGEST_SPEECH_SECONDS)
    if echo.ended:
        return

    check_ssml(echo.reprompt, LONGEST_REPROMPT_SECONDS)
    assert echo.ssml.endswith("?</speak>")
    assert echo.reprompt.endswith("?</speak>")
    after_the_last_break = re.split("<break[^>]*>", echo.reprompt)[-1]
    question_words = re.sub("<[^>]*>", "", after_the_last_break).split()
    assert 0 < len(question_words) <= MOST_WORDS_IN_A_QUESTION


@pytest.mark.parametrize("seed", range(ECHO_WALKS))
def test_no_walk_on_an_echo_breaks_a_limit_or_cannot_be_finished(saves, seed):
    rng = random.Random(seed)
    echo = SimulatedEcho.at(saves, LOCALES[seed % len(LOCALES)], seed)
    echo.launch()
    wooden_table = WoodenTable()
    for _ in range(ECHO_WALK_STEPS):
        take_a_random_step_on_an_echo(echo, rng)
        check_response(echo)
        wooden_table.obey(echo.text)
        if not echo.ended:
            assert wooden_table.matches(echo.game), echo.text

    echo.time_out(hours=1)  # A new sitting drops any "last ride", which would end in a goodbye.
    echo.launch()
    echo.finish()
    assert echo.game["over"]


def launch_a_family(saves, seed):
    """Launches the offline game. The seed picks how many names it has, and if it can hear."""
    names = ("Mia", "Tom", "Ava")[: seed % 4]
    has_microphone = seed % 3 == 0
    family = SimulatedFamily(saves, seed=seed, names=names, has_microphone=has_microphone)
    family.launch()
    return family


def take_a_random_step(family, rng):
    """Launches or wakes the game, plays on, says yes or no, or sends any command at all."""
    draw = rng.random()
    is_resting = family.asking is None
    if draw < 0.02 or (is_resting and draw < 0.4):
        family.launch()
    elif is_resting:
        family.say("let's play")
    elif draw < 0.5:
        family.play_on()
    elif draw < 0.6:
        family.say(rng.choice(["yes", "yes", "no"]))
    else:
        name = rng.choice(SPOKEN_INTENTS + EVENTS)
        slots = random_slots(rng)
        via = rng.choice(list(Via))
        family.send(from_slots(name, slots, via))


def check_wording(reply):
    """Checks that no line comes twice, and that at most one is an instruction other than a move."""
    lines = [part for part in reply.parts if isinstance(part, Line) and not part.name]
    counts = Counter((line.speaker, line.text) for line in lines if line.cue.key != "to_check")
    repeated = [line for line, count in counts.items() if count > 1]
    assert repeated == [], reply.text
    other_instructions = [text for _, text in counts if OTHER_INSTRUCTION.match(text)]
    assert len(other_instructions) <= 1, reply.text


def check_time_for_hands(reply):
    """Checks that each instruction to move a figure is followed at once by its tune."""
    for part, next_part in itertools.pairwise((*reply.parts, None)):
        if isinstance(part, Line) and part.text.startswith(MOVE_INSTRUCTIONS):
            assert next_part is not None, reply.text
            assert next_part.cue.role is Role.HANDS, reply.text
            assert reply.hands > 0, reply.text


def check_step(before, after, understood):
    """Checks the step between two states, which that understood intent has made."""
    confirmed = understood is Intent.YES and before.question is questions.CHECK
    # A yes excuses only what its own check had asked about.
    carried_out = before.sitting.overlay.command.intent if confirmed else understood
    if after.has_game:
        assert flaw(after.game.rules, after.table) is None
    check_that_no_game_is_lost(before, after, carried_out, confirmed)
    if goes_on_with_the_same_game(before, after, carried_out):
        check_that_the_game_goes_forward(before.game, after.game, carried_out, confirmed)


def check_that_no_game_is_lost(before, after, carried_out, confirmed):
    """Checks that a game with a roll in it is kept, and leaves the table only with consent.

    A game is known by its seed.
    """
    had_a_game_to_keep = before.play.worth_keeping and before.table.rolls > 0
    was_told_to_forget = confirmed and carried_out is Intent.FORGET
    if not had_a_game_to_keep or was_told_to_forget:
        return
    kept_seeds = [play.game.seed for play in (after.play, after.shelved) if play and play.game]
    assert before.game.seed in kept_seeds, "a game was lost"

    is_still_on_the_table = after.has_game and after.game.seed == before.game.seed
    may_be_left = confirmed or before.game.over or before.question is questions.GO_ON
    assert is_still_on_the_table or may_be_left, "a game was left with no yes"


def goes_on_with_the_same_game(before, after, carried_out):
    """Whether both states have the same game on the table, and the step was no undo."""
    if not (before.has_game and after.has_game) or carried_out is Intent.UNDO:
        return False
    # In these two cases a new game may have the old one's seed.
    begins_a_sitting = carried_out in (Intent.LAUNCH, Intent.RESUME)
    if begins_a_sitting and not before.play.unfinished:
        return False
    if before.question is questions.GO_ON and carried_out is Intent.NO:
        return False
    return after.game.seed == before.game.seed


def check_that_the_game_goes_forward(game_before, game, carried_out, confirmed):
    """Checks that only a ride or a confirmed leaving ends a game, and that no success is lost."""
    has_just_ended = game.over and not game_before.over
    a_ride_has_ended = sum(game.table.rides) > sum(game_before.table.rides)
    a_child_has_left = confirmed and carried_out in (Intent.SIT_OUT, Intent.DRIVER, Intent.NUMBER)
    if has_just_ended:
        assert a_ride_has_ended or a_child_has_left, "a game ended with no yes"
    assert game_before.table.driven <= game.table.driven
    if game_before.winner is not None:
        assert game.winner == game_before.winner


@pytest.mark.parametrize("seed", range(OFFLINE_WALKS))
def test_no_walk_makes_an_impossible_table_changes_a_win_or_loses_a_game(saves, seed):
    family = launch_a_family(saves, seed)
    rng = random.Random(seed)
    for _ in range(OFFLINE_WALK_STEPS):
        state_before = family.state
        take_a_random_step(family, rng)
        check_wording(family.reply)
        check_time_for_hands(family.reply)
        check_step(state_before, family.state, family.reply.understood.intent)

    family.launch()
    family.finish()
    assert family.game["over"]


@pytest.mark.parametrize("seed", range(OFFLINE_WALKS))
def test_a_table_that_only_obeys_what_is_said_matches_the_game(saves, seed):
    family = launch_a_family(saves, seed)
    rng = random.Random(-seed)
    wooden_table = WoodenTable()
    leaves_the_room_in_silences = seed % 2 == 1
    for _ in range(OFFLINE_WALK_STEPS):
        take_a_random_step(family, rng)
        answers_a_silence = family.reply.understood.intent is Intent.SILENCE
        if answers_a_silence and leaves_the_room_in_silences:
            continue
        wooden_table.obey(family.text)
        assert wooden_table.matches(family.game), family.text


def test_responding_changes_nothing_that_it_is_given(offline):
    family = offline(players=2)
    for _ in range(40):
        given_state = family.state
        snapshot = repr(given_state)
        family.send(Command(Intent.HELP))
        family.play_on()
        assert repr(given_state) == snapshot


def test_every_sound_is_known_to_an_echo():
    parts = every_part(echo_wordings("en-GB"))
    sounds = {part.name for part in parts if isinstance(part, Sound)}
    assert sounds == CLIPS.keys()


def placeholders(wordings):
    return set(re.findall(r"\{\w+\}", str(wordings).lower()))


@pytest.mark.parametrize("variant", ["en-GB", "echo", "tapping"])
def test_a_variant_rewords_only_known_lines_with_the_same_placeholders(variant):
    for key, reworded in Wordings(variant).by_key.items():
        usual = offline_wordings().by_key[key]
        assert reworded != usual
        assert placeholders(reworded) == placeholders(usual)
