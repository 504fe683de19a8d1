"""Silence and the contest, with time told by frames and not by a clock."""

import numpy as np
import pytest

from offline_voice.audio import FRAME, FRAME_SECONDS, HEARING_RATE, frames
from offline_voice.hearing.contest import score
from offline_voice.hearing.ears import Ears
from offline_voice.hearing.listener import Listener
from tests.support.family import Family
from tests.support.speech import in_a_quiet_room

HISS = frames(in_a_quiet_room(2))


class Table:
    def __init__(self, model, saves, players, *typed):
        self.ears = Ears(Listener(model))
        self.family = Family(saves, can_hear_noises=True, players=players)
        self.family.launch()
        self.family.type(*typed)

    def next_reply(self, *sounds):
        """Plays the sounds, and then silence. Returns the seconds until the game spoke."""
        self.ears.expect(self.family.reply)
        played = frames(in_a_quiet_room(*sounds))
        for count in range(round(700 / FRAME_SECONDS)):
            if heard := self.ears.hear(played[count] if count < len(played) else HISS[count % 80]):
                self.family.send(heard.command)
                return round(count * FRAME_SECONDS)
        return None


@pytest.mark.parametrize(("typed", "wait"), [((), 10), ((*["I rolled the pig"] * 5, "drive"), 45)])
def test_two_nudges_then_quiet_waiting_then_goodbye(model, saves, typed, wait):
    table = Table(model, saves, 1, *typed)
    before = table.family.game
    assert [table.next_reply() for _ in range(3)] == [wait, wait, 600 - 2 * wait]
    assert (table.family.asking, table.family.game) == (None, before)


def test_a_paused_game_is_not_nudged(model, saves):
    assert Table(model, saves, 1, "pause").next_reply() == 600


def test_a_nudge_waits_for_table_talk_to_end(model, saves, speech):
    assert Table(model, saves, 1).next_reply(7, speech("Has anyone seen my keys today?")) >= 19


def tone(seconds, pitch, chugs=0):
    time = np.arange(int(seconds * HEARING_RATE)) / HEARING_RATE
    beat = 1 + 0.9 * np.sin(2 * np.pi * chugs * time)
    return (0.1 * np.sin(2 * np.pi * pitch * time) * beat).astype(np.float32)


def test_longer_deeper_and_chugging_noises_score_higher_and_louder_ones_do_not():
    noises = [tone(1, 1500), tone(2, 1500), tone(2, 150), tone(2, 150, 8), tone(3, 150, 8)]
    scores = [score(noise) for noise in noises]
    assert scores == sorted(set(scores))
    assert score(noises[3] * 4) == scores[3]


@pytest.mark.parametrize("best", range(3))
def test_the_best_tractor_starts(model, saves, best):
    table = Table(model, saves, 3)
    for noise in np.roll(np.array([tone(3, 120, 9), tone(2.2, 900), 0], dtype=object), best):
        table.next_reply(noise)
    assert (table.family.asking, table.family.game["turn"]) == ("roll", best)


def test_a_clink_is_no_go_and_a_grown_up_can_name_the_starter(model, saves, speech):
    table = Table(model, saves, 2)
    table.next_reply(tone(0.05, 3000), 1.5, speech("Blue!"))
    assert table.family.game["turn"] == 1


def test_a_soft_voice_is_heard_straight_after_a_loud_speaker(model, saves, speech):
    table = Table(model, saves, 1)
    table.next_reply(speech("Roll the die!"))
    for frame in frames(tone(6, 200) * 5):
        table.ears.overhear(frame)
    table.next_reply(speech("Where is the pig?") / 3)
    assert table.family.text.startswith("The pig is on the start.")


def test_a_muted_microphone_is_reported_once(model, caplog):
    muted, quiet = Ears(Listener(model)), Ears(Listener(model))
    for _ in range(1000):
        muted.overhear(np.zeros(FRAME, np.float32))
        quiet.overhear(HISS[0])
    assert [record.message.count("Unmute") for record in caplog.records] == [1]


def test_talk_is_no_go_in_the_contest(model, saves, speech):
    table = Table(model, saves, 2)
    table.next_reply(speech("Hang on, let me get the box."), 1.5, speech("Vroom vroom!"))
    assert table.family.means.startswith("score:")
    assert 50 < table.family.reply.understood.number < 220
