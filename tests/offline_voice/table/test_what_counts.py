"""The floor's own decisions, with a listener that hears just what the test says."""

import contextlib
import logging
from dataclasses import replace

import numpy as np
import pytest

from offline_voice.hearing.heard import Heard, Why
from offline_voice.hearing.limits import Limits
from offline_voice.screens.board.board import Board
from offline_voice.sound.audio import FRAME, FRAME_SECONDS, SPEAKING_RATE
from offline_voice.sound.echo.residue import Cleaned
from offline_voice.sound.echo.tape import Tape
from offline_voice.table.floor import FloorState
from offline_voice.table.host import Afterwards
from offline_voice.table.inputs import Inputs
from offline_voice.table.view import AudioStatus
from offline_voice.understanding.meaning import understand
from simulation.family import SimulatedFamily
from simulation.voice_game import VoiceGame, wait_until_rendered
from skill import Command, Die, Intent, Role, Rules, Via


class Ear:
    hears_voice, next, fresh_starts, overheard = False, None, 0, 0

    def __init__(self, limits):
        self.limits = limits

    def expect(self, question, names, teaching):
        self.expected = (question, names)

    def start_afresh(self):
        self.fresh_starts += 1

    def overhear(self, frame):
        self.overheard += len(frame) == FRAME

    def hear(self, audio, residual_echo):
        heard, self.next = self.next, None
        return heard

    def is_talk(self, audio):
        return False


class PerfectCanceller:
    no_echo, is_sure_of_delay, works, delay = False, True, True, 0.0

    def __init__(self):
        self.played = Tape()

    def clean(self, frame):
        for audio, _ in frame.played:
            self.played.add(audio)
        return Cleaned(frame.audio)


class Hum:
    level = 0.0

    def frame(self, played):
        return (self.level * np.sin(np.arange(FRAME) * np.pi / 32)).astype(np.float32)


@pytest.fixture
def seated(saves, caplog):
    caplog.set_level(logging.INFO)
    with contextlib.ExitStack() as stack:

        def seat(*typed, give_up=600, **options):
            family, embedder = (
                SimulatedFamily(saves, **{"players": 1, **options}),
                Ear(Limits(give_up=give_up)),
            )
            table = VoiceGame(None, family, Hum(), PerfectCanceller(), embedder)
            stack.enter_context(contextlib.closing(table))
            table.embedder = embedder
            table.type(*typed)
            return table

        yield seat


@pytest.fixture
def fate(caplog):
    def hear(table, words, **more):
        """Why it was dropped, as `--explain` says, or None."""
        command = understand(words, *table.embedder.expected, Via.HEARD)
        table.embedder.next = replace(Heard(words, command, began_ago=0.3, ended_ago=0.1), **more)
        caplog.clear()
        table.step()
        [line] = caplog.messages
        why = next((why for why in Why if why in line), None)
        assert line.startswith(f'Heard "{words}"') and ("Taken" in line) == (why is None)
        return why

    return hear


def run_into(table, test, seconds=0.5):
    table.run(30, lambda: table.sounded and test(table.sounded[-1]))
    table.run(seconds)


@pytest.mark.parametrize(("over_echo", "why"), [(3, Why.OWN_VOICE), (4, None)])
def test_a_word_that_the_game_is_saying_must_stand_out(seated, fate, over_echo, why):
    table = seated()
    table.run_until_silent()
    assert table.family.text.endswith("roll the dice?")
    assert fate(table, "roll the dice", over_echo=over_echo) is why


def test_a_word_that_it_is_not_saying_need_not(seated, fate):
    table = seated()
    table.run_until_silent()
    assert fate(table, "help", over_echo=3) is None


@pytest.mark.parametrize(
    ("late", "seconds", "own"), [(0, 1, True), (0, 1.6, False), (1, 1.2, True)]
)
def test_its_own_words_are_remembered_for_a_second_after_they_arrive(
    seated, fate, late, seconds, own
):
    table = seated()
    table.canceller.delay = late
    table.run_until_silent()
    table.run(seconds)
    assert fate(table, "roll", over_echo=3) is (Why.OWN_VOICE if own else None)


def test_another_word_need_not_stand_out_but_the_animal_that_sounds_must(seated, fate):
    table = seated("roll", seed=2)
    run_into(table, lambda part: getattr(part, "name", "") == "sheep", 0.3)
    assert fate(table, "sheep", over_echo=3) is Why.OWN_VOICE
    assert fate(table, "pig", over_echo=3) is None


@pytest.mark.parametrize(
    ("words", "why"),
    [("pig", Why.ECHO), ("i got the pig", Why.ECHO), ("move the pig", Why.ECHO), ("sheep", None)],
)
def test_the_figure_that_is_being_named_is_an_echo(seated, fate, words, why):
    table = seated("where is the pig", die=Die.REAL)
    table.run(1)
    assert fate(table, words) is why


def in_the_tune(seated, *typed, **options):
    table = seated(*typed, **options)
    run_into(table, lambda part: part.cue.role is Role.HANDS)
    return table


def tune_seconds(table):
    return sum(part.cue.role is Role.HANDS for part in table.sounded) * FRAME_SECONDS


MOVED = {"names": ("Mia", "Tom"), "players": 2}


@pytest.mark.parametrize("words", ["pig", "sheep", "i rolled the farmer"])
def test_with_the_wooden_die_no_figure_that_begins_in_the_tune_is_a_roll(seated, fate, words):
    table = in_the_tune(seated, "Mia", "pig", die=Die.REAL, **MOVED)
    assert (fate(table, words), table.floor.audio_status) == (Why.ECHO, AudioStatus.HANDS)
    run_into(table, lambda part: part.cue.key == "pass_die")
    assert (fate(table, words, began_ago=1), table.floor.audio_status) == (
        Why.ECHO,
        AudioStatus.SPEAKING,
    )
    table.run_until_silent()
    table.run(0.5)
    assert fate(table, words) is None
    assert sum(table.family.positions.values()) == 2


def test_a_correction_does_not_wait_for_the_tune(seated, fate):
    table = in_the_tune(seated, "Mia", "pig", die=Die.REAL, **MOVED)
    assert fate(table, "no it was the sheep") is None
    assert table.family.text == "Was it really the sheep?"


def test_a_roll_waits_for_the_tune_and_for_the_next_childs_name(seated, fate):
    table = in_the_tune(seated, "Mia", "I rolled the pig", **MOVED)
    assert fate(table, "roll") is fate(table, "roll the dice") is None
    assert table.run(10).intent is Intent.ROLL
    assert (tune_seconds(table), table.sounded[-1].name) == (pytest.approx(4, abs=0.2), "Tom")


def test_a_roll_in_the_last_tune_does_not_cost_the_celebration(seated, fate):
    table = in_the_tune(seated, "pig", "the pig is in the trailer", "done", rules=Rules.RACE)
    assert fate(table, "roll") is None
    assert table.run(30).intent is Intent.ROLL
    assert table.sounded[-1].name == "ending"


def test_a_wait_gets_through_while_a_roll_is_waiting(seated, fate):
    table = in_the_tune(seated, "Mia", "I rolled the pig", **MOVED)
    assert fate(table, "roll") is fate(table, "hang on") is None
    assert (table.family.means, table.run(15)) == ("wait", None)


@pytest.mark.parametrize(
    ("words", "seconds"), [("hang on", 4), ("we need more time", 8), ("louder", 4)]
)
def test_a_request_in_the_tune_gives_the_hands_their_time_again(seated, fate, words, seconds):
    table = in_the_tune(seated, "Mia", "pig", die=Die.REAL, **MOVED)
    assert fate(table, words) is None
    table.run(4)
    assert fate(table, "pig") is Why.ECHO
    table.run_until_silent()
    assert tune_seconds(table) == pytest.approx(seconds, abs=0.2)
    assert "Pass the dice! Tom, roll" in table.family.text


def test_coaching_leaves_the_tune_and_the_hand_over_alone(seated, fate):
    table = in_the_tune(seated, "Mia", "pig", die=Die.REAL, **MOVED)
    reply = table.family.reply
    assert fate(table, "move the sheep") is Why.ECHO
    table.type("good boy")
    assert fate(table, "sheep") is Why.ECHO
    table.run_until_silent()
    assert table.sounded[-1] == reply.parts[-1]


def test_a_sisters_roll_in_the_boarding_tune_does_not_hasten_the_end_of_the_ride(seated, fate):
    table = in_the_tune(
        seated, "Mia", "the pig is next to the tractor", "I rolled the pig", **MOVED
    )
    assert fate(table, "roll") is Why.TOO_EARLY


@pytest.mark.parametrize("before", [(), ("the pig is next to the tractor",)])
@pytest.mark.parametrize("words", ["done", "all done"])
def test_done_ends_the_tune_and_nothing_else(seated, fate, before, words):
    table = in_the_tune(seated, "Mia", *before, "I rolled the pig", **MOVED)
    reply = table.family.reply
    assert fate(table, words) is table.run_until_silent() is None
    assert (tune_seconds(table) < 1, table.sounded[-1]) == (True, reply.parts[-1])
    assert table.family.reply is reply
    table.run(5)
    fate(table, words)
    assert (table.family.game["rides"]["pig"], table.family.asking) == (0, reply.question.asking)


def test_a_typed_command_never_waits(seated):
    table = in_the_tune(seated, "Mia", "I rolled the pig", **MOVED)
    table.type("roll")
    assert table.family.asking == "figure"


def test_a_try_ends_a_ride_only_once_its_story_is_over(seated, fate):
    table = seated("the pig is in the trailer", "drive")
    attempt = {"command": Command(Intent.ATTEMPT)}
    run_into(table, lambda part: part.cue.key == "scene_out" and part.name == "putter")
    assert fate(table, "splash", **attempt) is Why.TOO_EARLY
    assert fate(table, "finished") is fate(table, "roll the dice") is Why.TOO_EARLY
    table.run_until_silent()
    table.run(0.5)
    assert fate(table, "splash", **attempt) is None
    assert table.family.game["rides"]["pig"] == 1


def test_the_board_keeps_the_turn_with_the_mover_and_offers_nothing_in_the_tune(seated):
    table, board = seated("Mia", "roll", **MOVED), Board(Inputs())
    table.family.host._views.append(board)
    table.type("help", table.family.game["die"])
    state = board.state_after("")
    assert (state["current"], state["offers"], state["asked"]) == (0, [], "")
    assert not board.tap(state["step"], "roll")
    run_into(table, lambda part: part.cue.role is Role.QUESTION, 0.1)
    state = board.state_after("")
    assert (state["current"], state["offers"], state["asked"][:3]) == (1, ["roll"], "Tom")


def test_at_a_clue_it_is_an_answer_all_the_same(seated, fate):
    table = seated("roll", "where is the sheep", seed=2)
    table.run(1)
    assert fate(table, "sheep") is None


@pytest.mark.parametrize(
    ("words", "before", "during"),
    [("roll", None, None), ("go", Why.TOO_EARLY, None), ("pardon", Why.TOO_EARLY, Why.TOO_EARLY)],
)
def test_what_may_come_before_the_question_during_it_and_after(seated, fate, words, before, during):
    table = seated("what are the rules")
    table.run(1)
    assert fate(table, words) is before
    table.type("undo", "help")
    run_into(table, lambda part: part.cue.role is Role.QUESTION)
    assert fate(table, words) is during
    table.type("undo", "help")
    table.run_until_silent()
    table.run(0.4)
    assert fate(table, words) is None


def test_a_word_is_judged_by_when_it_was_said(seated, fate):
    table = seated("help")
    run_into(table, lambda part: part.cue.role is Role.QUESTION)
    assert fate(table, "go", began_ago=1.5, ended_ago=1) is Why.TOO_EARLY
    table.run_until_silent()
    table.run(0.5)
    assert fate(table, "pardon", began_ago=0.8) is Why.TOO_EARLY


def test_the_question_of_the_reply_before_is_not_this_ones(seated, fate):
    table = seated("roll", seed=2)
    table.run_until_silent()
    table.type("sheep")
    assert fate(table, "go", began_ago=1) is Why.TOO_EARLY


def test_what_the_listener_dropped_is_explained_and_not_taken(seated, fate):
    table = seated()
    table.run_until_silent()
    assert fate(table, "roll", dropped=Why.DOUBTFUL) is Why.DOUBTFUL
    assert table.family.asking == "roll"


@pytest.mark.parametrize("works", [True, False])
def test_it_listens_afresh_once_its_sound_has_arrived_or_can_be_taken_out(seated, works):
    table = seated(names=("Mia",))
    table.canceller.works, table.canceller.delay = works, 1.0
    assert table.embedder.expected == (table.family.reply.question, ("Mia",))
    table.run(30, lambda: table.floor.audio_status is not AudioStatus.SPEAKING)
    silent_at = table.now
    assert table.floor.audio_status is AudioStatus.SILENT
    assert table.floor.state is (FloorState.INTERRUPTIBLE if works else FloorState.SPEAKING)
    table.run_until_silent()
    assert table.now - silent_at == pytest.approx(1, abs=2.5 * FRAME_SECONDS)
    assert (table.embedder.fresh_starts, bool(table.embedder.overheard)) == (1, not works)
    assert table.floor.audio_status is AudioStatus.LISTENING
    table.sound.microphone.working = False
    assert table.floor.audio_status is AudioStatus.SILENT


def test_with_no_speaker_it_listens_at_once(seated):
    table = seated()
    table.canceller.delay = 1.0
    table.run(0.5)
    table.sound.speaker.working = False
    table.step()
    assert table.floor.state is FloorState.LISTENING


def test_talk_puts_off_a_nudge_but_not_the_goodbye_and_an_answer_puts_off_both(seated):
    table = seated(give_up=20)
    table.run_until_silent()
    assert table.run(9.8) is None
    assert table.run(0.4).intent is Intent.SILENCE
    assert table.family.exchanges[-1].heard is None
    table.embedder.hears_voice = True
    table.run_until_silent()
    assert table.run(9.5) is None
    assert table.run(1).intent is Intent.LONG_SILENCE
    assert not table.sound.microphone.working
    table.type("let's play")
    table.run_until_silent()
    assert (table.run(19.5), table.sound.microphone.working) == (None, True)


@pytest.mark.parametrize("doubtful", [True, False])
def test_doubtful_sounds_do_not_keep_it_awake(seated, fate, doubtful):
    table = seated(give_up=8)
    table.run_until_silent()
    table.run(6)
    fate(table, "roll", command=Command(Intent.ROLL, doubtful=doubtful))
    table.run_until_silent()
    assert (table.family.asking, bool(table.run(3))) == ("figure", doubtful)
    assert table.family.reply.is_goodbye == doubtful


def test_a_waiting_game_keeps_listening_and_never_says_goodbye(seated, fate):
    table = seated(afterwards=Afterwards.WAIT, give_up=1)
    assert table.run_until_silent() is table.run(15) is None
    assert fate(table, "let's play") is None
    assert table.family.asking == "roll"


def test_words_count_in_the_contest_only_while_the_noise_is_short(seated, fate):
    table = seated(players=2, has_microphone=True)
    table.run_until_silent()
    assert (table.floor.state, table.floor.audio_status) == (
        FloorState.JUDGING,
        AudioStatus.LISTENING,
    )
    table.room.level = 0.1
    table.run(0.5)
    assert fate(table, "vroom") is Why.TRACTOR_NOISE
    table.run(2)
    assert fate(table, "blue") is Why.TRACTOR_NOISE
    table.room.level = 0
    assert (table.run(1).number > 250, table.family.exchanges[-1].heard) == (True, "(engine noise)")
    table.run_until_silent()
    assert (table.run(7).number, table.family.exchanges[-1].heard) == (0, None)
    table.type("undo")
    table.run_until_silent()
    table.run(0.5)
    assert fate(table, "blue") is None
    assert table.family.game["turn"] == 1


def test_the_last_words_reach_a_late_speaker(seated, monkeypatch):
    table, waits = seated("stop"), []
    table.canceller.delay = 1.0
    wait_until_rendered(table.playback)

    def sleep(seconds):
        waits.append(seconds)
        table.playback.take(round(seconds * SPEAKING_RATE))

    monkeypatch.setattr("time.sleep", sleep)
    table.floor.finish_speaking()
    assert (table.playback.has_more_to_say, len(waits) > 20, waits[-1]) == (False, True, 1.2)
