"""Turn-taking at a simulated table, with time told by frames and not by a clock."""

import contextlib

import numpy as np
import pytest

from offline_voice.hearing.contest import score
from offline_voice.sound.audio import FRAME, HEARING_RATE, SPEAKING_RATE
from offline_voice.sound.system import UNKNOWN_DELAY
from offline_voice.table.floor import FloorState
from simulation.family import SimulatedFamily
from simulation.room import BLOCK, Acoustics, SimulatedRoom, reverberant
from simulation.speech import in_a_quiet_room
from simulation.voice_game import VoiceGame
from skill import Die, Intent, Line, Role

AS_LOUD, HARD = Acoustics(), Acoustics(louder_db=10, late_ms=250, drift_ppm=50, distorted=True)
HEADPHONES = Acoustics(louder_db=-200)


def living_room(seed=0):
    tail = np.random.default_rng(seed).normal(size=6000) * np.exp(-np.arange(6000) / 900)
    return reverberant(tail)


@pytest.fixture
def seated(model, saves):
    """A table at which the game has said its greeting, and then taken the typed words."""
    with contextlib.ExitStack() as stack:

        def seat(setting=AS_LOUD, *typed, greeted=True, **options):
            family = SimulatedFamily(saves, **{"players": 1, **options})
            table = VoiceGame(model, family, SimulatedRoom(setting, living_room()))
            stack.enter_context(contextlib.closing(table))
            assert not greeted or table.run_until_silent() is None
            table.type(*typed)
            return table

        yield seat


def said(table):
    return " ".join(dict.fromkeys(p.text for p in table.sounded if isinstance(p, Line)))


def shout(table, audio, after):
    assert table.run(after) is None
    assert table.floor.state in (FloorState.SPEAKING, FloorState.INTERRUPTIBLE)
    table.room.speak(audio)
    return table.run_until_silent() or table.run(2)


@pytest.mark.parametrize("setting", [AS_LOUD, HARD, HEADPHONES, Acoustics(late_ms=900)])
def test_an_answer_cuts_the_clue_short(seated, speech, setting):
    table = seated(setting, "help")
    table.run_until_silent()
    table.type("roll", "cow")
    figure, clue = table.family.game["die"], table.family.reply
    heard = shout(table, speech(f"The {figure}!"), after=0.8 + setting.late_ms / 1000)
    assert heard.means == f"figure:{figure}"
    assert table.sounded[-1] != clue.parts[-1] or setting.late_ms > 500


def test_what_is_cut_short_fades(seated):
    table = seated(HEADPHONES, "what are the rules")
    table.run(1)
    table.playback.wind_up()
    fading = table.playback.take(SPEAKING_RATE // 10)[0]
    assert (fading[:100].any(), fading[SPEAKING_RATE // 25 :].any()) == (True, False)


def test_an_instruction_is_finished_and_the_command_waits_its_turn(seated, speech):
    table = seated(AS_LOUD, *["I rolled the sheep"] * 5)
    boarded = table.family.reply
    heard = shout(table, speech("Drive!"), after=0.2)
    assert heard.intent is Intent.DRIVE
    assert said(table).endswith("Put the sheep in the trailer.")
    instruction = [part for part in boarded.parts if part.cue.role is Role.INSTRUCTION]
    whole = len(table.playback._voice.render(instruction[-1])) // BLOCK
    assert table.sounded.count(instruction[-1]) >= whole


@pytest.mark.parametrize(
    ("typed", "instruction"),
    [
        (("I rolled the pig",), "Move the pig one step."),
        (("I rolled the pig",) * 2, "Move the pig!"),
        (("the pig is in the trailer", "done"), "Put the pig back on the start."),
        (("I rolled the pig", "start again", "yes"), "Put everyone back on the start."),
    ],
)
@pytest.mark.parametrize("microphone", [True, False])
def test_a_tap_waits_for_an_instruction_as_a_word_does(seated, typed, instruction, microphone):
    table = seated(HEADPHONES, *typed)
    family, table.sound.microphone.working = table.family, microphone
    [line] = [part for part in family.reply.parts if getattr(part, "text", "") == instruction]
    family.send(family.scene.offers["roll"])
    family.send(family.scene.offers["roll"])
    began = table.now
    assert family.asking == "roll"
    assert table.run(10).intent is Intent.ROLL
    assert table.now - began >= len(table.playback._voice.render(line)) / SPEAKING_RATE
    assert not microphone or instruction in said(table)


def test_a_tap_cuts_all_else_short_at_once(seated):
    family = seated(HEADPHONES, "what are the rules").family
    family.send(family.scene.offers["roll"])
    assert family.asking == "figure"


def test_with_a_screen_a_ride_ends_only_after_its_story(seated):
    table = seated(HEADPHONES, "the pig is in the trailer", "drive", on_screen=True)
    assert table.run_until_silent() is table.run(4.5) is None
    assert table.run(1).intent is Intent.DONE


def test_a_child_can_answer_the_clue_under_a_check(seated, speech):
    table = seated(AS_LOUD, "roll")
    table.family.say("stop")
    table.run_until_silent()
    table.room.speak(in_a_quiet_room(speech(f"{table.family.game['die']}!"), hiss=0))
    assert table.run(3).intent is Intent.FIGURE
    assert table.family.asking == "roll"


@pytest.mark.parametrize(("words", "intent"), [("Stop!", "STOP"), ("Wait a minute!", "WAIT")])
def test_stop_and_wait_get_through_a_long_explanation(seated, speech, words, intent):
    table = seated(AS_LOUD, "what are the rules")
    assert shout(table, speech(words), after=1).intent is Intent[intent]
    assert "everyone wins" not in said(table)


@pytest.mark.parametrize(
    ("typed", "words", "options"),
    [
        (("what are the rules",), "Go, go, go!", {}),
        (("what are the rules",), "Has anyone seen my keys?", {}),
        (("roll", "cow"), "Hooray!", {}),
        (("pig",) * 3, "The pig!", {"die": Die.REAL}),
        (("I rolled the pig",) * 5 + ("drive",), "Drive the tractor!", {}),
        (("the pig is in the trailer", "done", "start again", "where is everyone"), "Yes!", {}),
    ],
)
def test_cheering_echoing_and_table_talk_interrupt_nothing(seated, speech, typed, words, options):
    table = seated(AS_LOUD, *typed, **options)
    assert shout(table, speech(words), after=0.3) is None
    assert table.sounded[-1] == table.family.reply.parts[-1]


def test_the_rest_of_a_roll_is_no_guess_while_a_late_speaker_is_still_silent(seated, speech):
    table = seated(Acoustics(late_ms=1500), "help")
    table.run_until_silent()
    table.type("roll")
    assert shout(table, speech("Dice!"), after=0.1) is None


def test_until_cancelling_works_it_takes_turns(seated, speech):
    assert shout(seated(greeted=False), speech("Roll!"), after=0.2) is None


def own_sounds_heard(table, turns, meanwhile=lambda: None):
    heard = []
    for _ in range(turns):
        table.family.play_on()
        heard.append(table.run(0.7) or meanwhile() or table.run_until_silent() or table.run(2))
    return list(filter(None, heard))


@pytest.mark.parametrize("setting", [HARD, Acoustics(late_ms=900), Acoustics(10, 1500, -80)])
def test_it_measures_the_delay_and_never_answers_itself(seated, setting):
    table = seated(setting)
    assert own_sounds_heard(table, 12) == []
    assert table.canceller.works
    assert table.canceller.delay == pytest.approx(setting.late_ms / 1000, abs=0.04)


def test_when_cancelling_cannot_work_it_waits_for_a_late_speaker(seated, speech):
    table = seated(Acoustics(10, 1200))
    clean = table.room.frame
    table.room.frame = lambda played: clean(
        played * np.random.default_rng(len(table.sounded)).uniform(0, 2)
    )
    assert own_sounds_heard(table, 7) == []
    assert not table.canceller.works
    table.room.speak(speech(table.family.game["die"]))
    assert table.run(2).intent is Intent.FIGURE


@pytest.mark.parametrize(
    ("before", "mishap"),
    [
        (AS_LOUD, lambda room: room.drop_out(0.3)),
        (AS_LOUD, lambda room: setattr(room, "gain", room.gain * 3)),
        (AS_LOUD, lambda room: setattr(room, "gain", room.gain * 0.8)),
        (AS_LOUD, lambda room: room.move_speaker(np.pad(living_room(1), (25, 0)))),
        (HEADPHONES, lambda room: setattr(room, "gain", 0.3)),
    ],
    ids=["dropout", "louder", "a little quieter", "moved speaker", "headphones unplugged"],
)
def test_it_recovers_without_answering_itself(seated, before, mishap):
    table = seated(before)
    assert (
        own_sounds_heard(table, 2) == own_sounds_heard(table, 1, lambda: mishap(table.room)) == []
    )
    assert own_sounds_heard(table, 4) == []
    assert (table.canceller.works, table.canceller.no_echo) == (True, False)


def seconds_to_each_reply(table, count):
    for _ in range(count):
        table.run_until_silent()
        began = table.now
        assert table.run(700)
        yield round(table.now - began)


@pytest.mark.parametrize(
    ("typed", "waits"),
    [
        (("help",), [10, 10, 580]),
        (("roll",), [10, 10, 10, 10]),
        ((*["I rolled the pig"] * 5, "drive"), [45, 45]),
    ],
)
def test_two_nudges_then_quiet_waiting_then_goodbye(seated, typed, waits):
    table = seated(HEADPHONES, *typed)
    assert list(seconds_to_each_reply(table, len(waits))) == waits
    assert (table.family.asking is None) == (sum(waits) == 600)


@pytest.mark.parametrize("words", ["pause", "wait"])
def test_a_pause_or_a_wait_is_not_nudged(seated, words):
    assert seated(HEADPHONES, words).run(60) is None


def test_a_nudge_waits_for_table_talk_to_end(seated, speech):
    table = seated()
    table.room.speak(in_a_quiet_room(7, speech("Has anyone seen my keys today?")))
    assert next(seconds_to_each_reply(table, 1)) >= 19


def tone(seconds, pitch, chugs=0):
    time = np.arange(int(seconds * HEARING_RATE)) / HEARING_RATE
    beat = 1 + 0.9 * np.sin(2 * np.pi * chugs * time)
    return (0.1 * np.sin(2 * np.pi * pitch * time) * beat).astype(np.float32)


def test_longer_deeper_and_chugging_noises_score_higher_and_louder_ones_do_not():
    noises = [tone(1, 1500), tone(2, 1500), tone(2, 150), tone(2, 150, 8), tone(3, 150, 8)]
    scores = [score(noise) for noise in noises]
    assert scores == sorted(set(scores))
    assert score(noises[3] * 4) == scores[3]


def have_a_go(table, *sounds):
    table.run_until_silent()
    if sounds:
        table.room.speak(in_a_quiet_room(*sounds, hiss=0))
    assert table.run(20)


@pytest.mark.parametrize("best", range(3))
def test_the_best_tractor_starts(seated, best):
    table = seated(players=3, has_microphone=True)
    goes = [[tone(3, 120, 9)], [tone(2.2, 900)], []]
    for child in range(3):
        have_a_go(table, *goes[(child - best) % 3])
    assert (table.family.asking, table.family.game["turn"]) == ("roll", best)


def test_a_microphone_with_an_offset_and_hum_spoils_neither_contest_nor_interrupting(
    seated, speech
):
    table = seated(players=2, has_microphone=True)
    clean, hum = table.room.frame, 0.1 + 0.02 * np.sin(2 * np.pi * np.arange(FRAME) / 256)
    table.room.frame = lambda played: (clean(played) + hum).astype(np.float32)
    table.type("what are the rules")
    have_a_go(table)
    have_a_go(table, tone(2, 400, 9))
    assert table.family.game["turn"] == 1
    table.run_until_silent()
    table.type("what are the rules")
    assert shout(table, speech("Stop!"), after=1).intent is Intent.STOP
    assert "everyone wins" not in said(table)


def test_a_clink_is_no_go_and_a_grown_up_can_name_the_starter(seated, speech):
    table = seated(players=2, has_microphone=True)
    have_a_go(table, tone(0.05, 3000), 1.5, speech("Blue!"))
    assert table.family.game["turn"] == 1


def test_talk_is_no_go_in_the_contest(seated, speech):
    table = seated(players=2, has_microphone=True)
    began = table.now
    have_a_go(table, speech("Hang on, let me get the box."), 1.5, speech("Vroom vroom!"))
    assert table.family.reply.understood.number > 50
    assert table.now - began > 4.5


def test_a_soft_voice_is_heard_straight_after_a_loud_speaker(seated, speech):
    table = seated(Acoustics(louder_db=20), "help")
    table.run_until_silent()
    table.room.speak(in_a_quiet_room(speech("Where is the pig?"), hiss=0))
    assert table.run(4).means == "where"


def test_after_a_rest_with_the_microphone_off_it_measures_the_delay_again(seated):
    table = seated(AS_LOUD, "help", on_screen=True)
    table.run_until_silent()
    table.type("stop the game")
    assert table.sound.microphone.is_closed
    table.run(10)
    table.family.tap(Intent.RESUME)
    table.run(0.5)
    assert table.sound.delay <= UNKNOWN_DELAY  # And not as long as the rest.
    assert table.run_until_silent() is None
    assert table.canceller.delay == pytest.approx(AS_LOUD.late_ms / 1000, abs=0.04)


def test_after_a_change_of_microphone_an_answer_is_not_taken_for_an_interruption(seated, speech):
    table = seated(AS_LOUD, players=None)
    table.run(1)
    table.sound.choose("microphone", "another")
    table.run(2.5)
    table.room.speak(speech("Two!"))
    assert table.run(4).means == "number:2"
